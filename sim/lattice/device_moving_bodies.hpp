// The MovingBodies of either device. Each device compiles it once.
#pragma once

#include "sim/lattice/motion_tables.hpp"
#include "sim/lattice/moving_bodies.hpp"
#include "sim/lattice/moving_cells.hpp"
#include "sim/lattice/moving_contacts.hpp"

namespace eddyline {

/// `Ranges` is void, or steps whole ranges of cells faster than a kernel does cell by cell.
template <class DeviceType, class Real, class Ranges = void>
class DeviceMovingBodies final : public MovingBodies<Real> {
public:
  DeviceMovingBodies(const DeviceType& device, const Geometry& geometry)
      : device_(&device), geometry_(&geometry) {}

  void prepare(const MotionSettings& settings, const Grid& grid, std::size_t values,
               int slots) override {
    spare_.assign(settings, grid, slots);
    scratch_.reserve(values);
  }

  void commit(double magnitude) override {
    std::swap(tables_, spare_);
    magnitude_ = kMoveSteps * 32 * magnitude;
    for (const MotionSettings::Part& part : tables_.settings.parts) {
      const Triple impulse = part.state.impulse * (1 / magnitude_);
      tables_.sent_impulses[load_index(part.slot)] = {
          std::llround(impulse.x / FixedLoad::kForceUnit),
          std::llround(impulse.y / FixedLoad::kForceUnit),
          std::llround(impulse.turn / FixedLoad::kMomentUnit), 0};
    }
    tables_.impulses.upload(tables_.sent_impulses);
    tables_.placed.clear();
  }

  void place(const WallMap& fixed, BodyMotion<Real>* bodies, std::int64_t step) override {
    bodies_ = bodies;
    device_->for_each("place the bodies", unit_count(), 1, PlaceUnits<Real>{units()});
    find_tiles();
    for (int map = 0; map < 2; ++map) {
      device_->queue_copy(codes_of(map), fixed.codes, codes_.bytes() / 2);
    }
    used_.clear();
    device_->for_each("draw the bodies", kTileCells, rows_for(false),
                      drawing(fixed, static_cast<int>(step % kMoveSteps)));
  }

  [[nodiscard]] bool leaves_room_for_tiles() const override {
    if constexpr (kStepsRanges) {
      return !Ranges::round(parts()).empty();
    }
    // A launch that steps this many cells more takes little longer, on any grid.
    constexpr int kFewTiles = 256;
    return tables_.most_wide < std::max(3 * tables_.grid.tiles() / 5, kFewTiles);
  }

  void keep(const Lattice<Real>& lattice) override {
    const StoredCells<Real>& field = lattice.field;
    device_->queue_copy(scratch_.data(), field.data,
                        sizeof(Real) * field.values * field.pitch * field.rows.count);
  }

  void follow(const Pass<Real>& pass, std::int64_t step, int steps, bool in_place) override {
    const Phase phase(*device_, "moving bodies");
    Real* from = in_place ? scratch_.data() : pass.lattice.field.data;
    Real* const result = in_place ? pass.lattice.field.data : pass.target.data;
    [[maybe_unused]] std::vector<CellRange> ranges;
    if constexpr (kStepsRanges) {
      ranges = steps > 1 ? Ranges::round(parts()) : ranges;
    }
    Pass<Real> one = pass;
    for (int i = 0; i < steps; ++i) {
      const bool last = i + 1 == steps;
      const int more = steps > 1 ? (2 * (steps - 1)) - i : -1;
      one.lattice.field.data = from;
      from = one.target.data =
          last ? result : (i % 2 == 0 ? scratch_.data() : pass.lattice.field.data);
      one.target_outflow = last ? pass.target_outflow : pass.lattice.outflow;
      one.values[0] = pass.values[i];
      if constexpr (kStepsRanges) {
        Ranges::step(*geometry_, one, ranges, more);
      }
      const bool steps_rest = !kStepsRanges && steps > 1;
      one.target_outflow = steps_rest ? one.target_outflow : nullptr;
      step_near(one, static_cast<int>((step + i) % kMoveSteps), steps_rest, last ? more : 0);
    }
  }

  void change_velocities(const Lattice<Real>& lattice, std::int64_t step) override {
    const MotionSettings& settings = tables_.settings;
    const Triple* from = tables_.paths_at(step / kMoveSteps);
    const Relaxation<Real>& forces = lattice.field.relaxation;
    const Fall fall{settings.gravity(double(step)),
                    Vec2{double(forces.half_force_x), double(forces.half_force_y)} * 2};
    device_->for_each("move the bodies", unit_count(), 1,
                      AdvanceUnits<Real>{units(), from, from + unit_count(), fall, settings.room});
    find_tiles();
    if (std::ranges::any_of(settings.units, [](const MotionSettings::Unit& unit) {
          return dot(unit.body.free, unit.body.free) > 0;
        })) {
      device_->for_each(
          "find contacts", kTileCells, rows_for(false),
          FindContacts<Real>{units(), rows_for(false), lattice.walls, lattice.boundaries});
      device_->for_each("resolve contacts", unit_count(), 1,
                        ResolveContacts<Real>{units(), settings.hold});
    }
  }

  [[nodiscard]] Lattice<Real> drawn_into(Lattice<Real> lattice) const override {
    lattice.walls.codes = codes_of(map_);
    lattice.walls.moving = records_of(map_);
    lattice.walls.moving_records = tables_.capacity;
    lattice.boundaries.any_moving = true;
    return lattice;
  }

  void sample(const LoadSums<Real>& sums, std::int64_t step) const override {
    device_->for_each("sample the bodies", parts().count, 1,
                      SampleParts<Real>{units(), static_cast<int>(step % kMoveSteps), sums.out,
                                        sums.per_magnitude, sums.share.cell,
                                        -sums.still.slope.x / 3});
  }

  [[nodiscard]] std::map<int, MovingState> states() const override {
    const std::vector<MovingState> all = tables_.states.download(parts().count);
    const std::vector<FixedLoad> impulses = tables_.impulses.download(tables_.impulses.size());
    std::map<int, MovingState> by_slot;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const int slot = tables_.settings.parts[i].slot;
      (by_slot[slot] = all[i]).impulse =
          AdvanceUnits<Real>::from_fixed(impulses[load_index(slot)], magnitude_);
    }
    return by_slot;
  }

  [[nodiscard]] std::size_t bytes() const override {
    return scratch_.bytes() + codes_.bytes() +
           (2 * (tables_.tile_parts.bytes() + tables_.nodes.bytes() + tables_.records.bytes()));
  }

private:
  static constexpr bool kStepsRanges = !std::is_void_v<Ranges>;

  [[nodiscard]] int unit_count() const { return static_cast<int>(tables_.settings.units.size()); }
  [[nodiscard]] MovingParts parts() const {
    return {tables_.grid,         static_cast<int>(tables_.settings.parts.size()),
            tables_.parts.data(), tables_.placed.data(),
            tables_.tiles(false), tables_.tiles(true)};
  }
  [[nodiscard]] MovingUnits<Real> units() const {
    return {parts(),
            tables_.units.data(),
            tables_.states.data(),
            tables_.impulses.data(),
            magnitude_,
            tables_.contacts.data(),
            bodies_};
  }
  [[nodiscard]] CellCode* codes_of(int map) const {
    return codes_.data() + (map * codes_.size() / 2);
  }
  [[nodiscard]] WallCell* records_of(int map) const {
    return tables_.records.data() + (std::ptrdiff_t{map} * tables_.capacity);
  }
  /// The rows of a launch over a list of tiles. Only a CPU knows how long the list is.
  [[nodiscard]] int rows_for(bool wide) const {
    constexpr int kMostRows = 1024;
    if constexpr (DeviceType::kIsHost) {
      return std::max(*tables_.tiles(wide).count, 1);
    }
    return std::min(wide ? tables_.most_wide : tables_.most_tight, kMostRows);
  }

  /// It draws into the map that is not in use, which then becomes the one in use.
  DrawMovingBodies drawing(const WallMap& fixed, int frame) {
    map_ = 1 - map_;
    return {parts(),
            rows_for(false),
            frame,
            tables_.settings.room,
            fixed,
            codes_of(map_),
            records_of(map_),
            tables_.capacity,
            used_.data() + map_,
            used_.data() + (1 - map_)};
  }

  void step_near(const Pass<Real>& pass, int frame, bool steps_rest, int reach) {
    const LoadSums<Real> sums{
        drawn_into(pass.lattice),          pass.values[0], {}, {}, 1 / magnitude_,
        {tables_.impulses.data(), nullptr}};
    const DrawMovingBodies draw = drawing(pass.lattice.walls, frame + 1);
    // A warp takes the branches of all its cells, so few cells are quicker with few in each warp.
    const int spread = !DeviceType::kIsHost && tables_.capacity <= 4 * kTileCells ? 8 : 1;
    const int walls = divide_up(spread * tables_.capacity, kTileCells);
    const int before_rest = walls + (2 * draw.rows);
    const std::array first_row{0, walls, walls + draw.rows, before_rest,
                               before_rest + (steps_rest ? rows_for(true) : 0)};
    const auto launch = [&]<bool Carries>() {
      using Step = StepNearMovingBodies<Real, Carries>;
      const Step step{sums,      pass.lattice, pass.target, pass.target_outflow,
                      first_row, spread,       reach,       draw};
      // A CPU's threads share the rows of a launch evenly only if all have the same job.
      constexpr int kTogether = DeviceType::kIsHost ? 1 : kMovingJobs;
      for (int job = 0; job < kMovingJobs; job += kTogether) {
        device_->for_each("step near moving bodies", kTileCells,
                          first_row[job + kTogether] - first_row[job],
                          FromRow<Step>{first_row[job], step});
      }
    };
    pass.target.scalars.any() ? launch.template operator()<true>()
                              : launch.template operator()<false>();
  }

  void find_tiles() {
    for_each_index(*device_, "find the bodies' tiles", tables_.grid.tiles(),
                   FindTilesOfParts{parts()});
  }

  const DeviceType* device_;
  const Geometry* geometry_;
  MotionTables tables_{*device_}, spare_{*device_};
  double magnitude_ = 1; ///< Of the impulses. A double holds each of their sums exactly.
  BodyMotion<Real>* bodies_ = nullptr;
  Buffer<Real> scratch_{*device_};
  /// Two maps take turns: a step reads one, and draws the other.
  Buffer<CellCode> codes_{*device_,
                          std::size_t{2} * pitch_for(geometry_->grid().nx) * geometry_->grid().ny};
  Buffer<int> used_{*device_, 2};
  int map_ = 0;
};

} // namespace eddyline
