#pragma once

#include "sim/core/error.hpp"
#include "sim/lattice/moving_units.hpp"

namespace eddyline {

/// After its first step, a tiled pass still needs this many cells round each box.
inline constexpr int kWidestRim = 2 * (kMoveSteps - 1);
static_assert(kMoveSteps == kWholePasses);

/// MotionSettings on a device.
struct MotionTables {
  explicit MotionTables(const Device& on) : device(&on) {}

  void assign(const MotionSettings& given, const Grid& cells, int slots) {
    assign_shapes(given);
    settings = given;
    grid = cells;
    std::vector<DeviceUnit> sent_units;
    std::vector<MovingPart> sent_parts;
    std::vector<MovingState> sent_states;
    const float* next_nodes = nodes.data();
    double perimeter = 0;
    for (const MotionSettings::Unit& unit : settings.units) {
      for (const auto& part : std::span(settings.parts).subspan(unit.first_part, unit.parts)) {
        const DistanceTable& shape = *part.shape;
        sent_parts.push_back({part.slot, static_cast<int>(sent_units.size()), next_nodes, shape.nx,
                              shape.ny, float(1 / shape.spacing), shape.middle - unit.body.pivot,
                              shape.half_size, shape.radius, part.area});
        sent_states.push_back(part.state);
        next_nodes += shape.nodes.size();
        perimeter += shape.perimeter + 8;
      }
      sent_units.push_back({unit.body, unit.first_part, unit.parts});
    }
    constexpr int kLongest = 45'000; // A slanting wall has up to 1.45 cells for each of its length.
    static_assert(1.45 * kLongest <= kMostMovingCells);
    if (perimeter > kLongest) {
      throw InputError("the outlines of the moving bodies may be at most 45,000 cells long in all");
    }
    units.assign(sent_units);
    parts.assign(sent_parts);
    states.assign(sent_states);
    placed.reserve(sent_parts.size());
    tile_parts.reserve(std::size_t{2} * grid.tiles() *
                       divide_up(int(sent_parts.size()), TilesOfParts::kWordBits));
    tile_lists.reserve(std::size_t{2} * (grid.tiles() + 1));
    contacts.reserve(sent_units.size());
    impulses.reserve(load_index(slots));
    sent_impulses.assign(load_index(slots), {});
    capacity = static_cast<int>(std::min(2 * perimeter, double{kMostMovingCells}));
    records.reserve(2 * std::size_t(capacity));
    path.resize((kPathMoves + 1) * sent_units.size());
    paths.reserve(path.size());
    first_move.reset();
    most_tight = most_tiles(0);
    most_wide = most_tiles(kWidestRim);
  }

  [[nodiscard]] TilesOfParts tiles(bool wide) const {
    int* count = tile_lists.data() + (wide ? tile_lists.size() / 2 : 0);
    return {wide ? kWidestRim : 0, tile_parts.data() + (wide ? tile_parts.size() / 2 : 0),
            count + 1, count};
  }

  /// Each unit's set place at a change of its velocity. Those for the next change follow.
  const Triple* paths_at(std::int64_t move) {
    const std::int64_t wanted = settings.timed ? move : 0;
    if (!first_move || wanted < *first_move || wanted >= *first_move + kPathMoves) {
      for (std::size_t i = 0; i < path.size(); ++i) {
        const std::int64_t at = wanted + std::int64_t(i / settings.units.size());
        path[i] = settings.units[i % settings.units.size()].path(double(at * kMoveSteps));
      }
      paths.upload(path);
      first_move = wanted;
    }
    return paths.data() + ((wanted - *first_move) * settings.units.size());
  }

  static constexpr int kPathMoves = 128;

  const Device* device;
  MotionSettings settings;
  Grid grid;
  Buffer<float> nodes{*device};
  Buffer<DeviceUnit> units{*device};
  Buffer<MovingPart> parts{*device};
  Buffer<MovingState> states{*device};
  Buffer<PlacedPart> placed{*device};
  Buffer<ContactSums> contacts{*device};
  Buffer<FixedLoad> impulses{*device};
  std::vector<FixedLoad> sent_impulses;
  Buffer<WallCell> records{*device}; ///< For each of two maps.
  int capacity = 0;
  Buffer<std::uint32_t> tile_parts{*device}; ///< For each of two TilesOfParts, as is the next.
  Buffer<int> tile_lists{*device};
  int most_tight = 0, most_wide = 0; ///< About the most tiles in their lists.
  std::vector<Triple> path;
  Buffer<Triple> paths{*device};
  std::optional<std::int64_t> first_move;

private:
  void assign_shapes(const MotionSettings& given) {
    constexpr auto kShape = &MotionSettings::Part::shape;
    if (!std::ranges::equal(settings.parts, given.parts, {}, kShape, kShape)) {
      settings.parts.clear();
      std::vector<float> all;
      for (const MotionSettings::Part& part : given.parts) {
        all.insert(all.end(), part.shape->nodes.begin(), part.shape->nodes.end());
      }
      nodes.assign(all);
    }
  }

  [[nodiscard]] int most_tiles(int more) const {
    double sum = 0;
    for (const MotionSettings::Part& part : settings.parts) {
      sum += std::pow(1 + (2 * (part.shape->radius + MovingPart::kMargin + more) / kTileSide), 2);
    }
    return static_cast<int>(std::min(std::ceil(sum), double(grid.tiles())));
  }
};

} // namespace eddyline
