// The cells in and beside the moving bodies. At each step those bodies are drawn into a WallMap,
// over the fixed ones. The usual rules at walls then apply.
#pragma once

#include "sim/lattice/loads.hpp"
#include "sim/lattice/moving_parts.hpp"
#include "sim/lattice/scalar_step.hpp"

namespace eddyline {

struct DrawMovingBodies {
  MovingParts moving;
  const BoxChunk* chunks;
  int frame;
  Box room;
  WallMap fixed;
  CellCode* codes;
  WallCell* records;
  int capacity;
  int *used, *next_used; ///< It clears the count of the other map.

  EDDY_INLINE void operator()(int place, int index) const {
    if (place == 0 && index == 0) {
      *next_used = 0;
    }
    if (Cell cell{}; moving.find_own_cell(chunks[index], place, 0, cell)) {
      codes[fixed.codes_from(cell.x, cell.y) - fixed.codes] = code_of(chunks[index].part, cell);
    }
  }

  [[nodiscard]] EDDY_INLINE CellCode code_of(int owner, Cell cell) const {
    const CellCode under = fixed.code(cell.x, cell.y);
    bool solid = under == kSolidCell;
    bool near = false;
    moving.for_parts_at(owner, cell, [&](int part) {
      const NearDistance distance = moving.distance(part, frame, cell);
      const float here = distance.at(0, 0);
      solid = solid || (here < 0 && in_room(distance, cell, kRest, 0) < 0);
      near = near || here < kLongestLink;
    });
    if (solid || !near) {
      return solid ? kSolidCell : under;
    }
    const WallCell* old = fixed.wall(under, cell.x, cell.y);
    WallCell wall = old != nullptr ? *old : WallCell{cell.x, cell.y, {}, {}};
    bool cuts = false;
    moving.for_parts_at(owner, cell, [&](int part) { cuts = cut(wall, part) || cuts; });
    const int record = cuts ? AtomicRef<int>(*used).fetch_add(1, kRelaxed) : capacity;
    if (record >= capacity) {
      return cuts ? kSolidCell : under;
    }
    records[record] = wall;
    return CellCode(kFirstMovingCell + record);
  }

  static constexpr float kLongestLink = 1.5F;

  /// The distance to what lies in the room of a part, at a share of the way along link q.
  [[nodiscard]] EDDY_INLINE float in_room(const NearDistance& distance, Cell cell, int q,
                                          float share) const {
    const float dx = share * float(cx(q));
    const float dy = share * float(cy(q));
    return greater(
        greater(greater(float(room.low.x - cell.x) - dx, float(cell.x - room.high.x) + dx),
                greater(float(room.low.y - cell.y) - dy, float(cell.y - room.high.y) + dy)),
        distance.at(dx, dy));
  }

  /// Returns whether the part is the nearest wall along some link.
  EDDY_INLINE bool cut(WallCell& wall, int part) const {
    const Cell cell{wall.x, wall.y};
    const NearDistance distance = moving.distance(part, frame, cell);
    const float here = in_room(distance, cell, kRest, 0);
    bool any = false;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (here < (cx(q) * cy(q) != 0 ? kLongestLink : 1.1F) &&
          moving.grid.reaches(cell.x + cx(q), cell.y + cy(q))) {
        const auto length =
            static_cast<int>(WallCell::kWholeLink * first_zero(here, [&](float share) {
                               return in_room(distance, cell, q, share);
                             }));
        if (length >= 0 && (!wall.cut(q) || length < wall.distance[q - 1])) {
          wall.distance[q - 1] = std::uint16_t(std::max(length, 1));
          wall.body[q - 1] = std::uint16_t(moving.parts[part].slot);
          any = true;
        }
      }
    }
    return any;
  }

  /// The share of a link that lies before the wall, or -1. A thin edge may lie between two fluid
  /// cells. Rounding may put a solid cell just outside the body as its neighbour sees it.
  template <class Along> EDDY_INLINE static float first_zero(float here, const Along& along) {
    constexpr float kRounding = 1e-3F;
    const float half_way = along(0.5F);
    const float there = half_way < 0 ? half_way : along(1);
    if (there >= 0) {
      return there < kRounding ? 1 : -1;
    }
    const float before = half_way < 0 ? here : half_way;
    return (half_way < 0 ? 0 : 0.5F) + (0.5F * before * quick_inverse(before - there));
  }
};

/// Steps the cells near the moving bodies, and draws those for the step after.
template <class Real, bool Carries> struct StepNearMovingBodies {
  LoadSums<Real> sums; ///< Its lattice has the moving bodies of this step.
  Lattice<Real> fixed;
  StoredCells<Real> target;
  double* next_outflow;
  const BoxChunk* chunks;
  int drawn_chunks;
  /// It steps every cell in the boxes, which grow by this many cells. With -1, it steps only the
  /// cells that the moving bodies change.
  int more;
  DrawMovingBodies draw;

  EDDY_INLINE void operator()(int place, int index) const {
    // A launch waits for its slowest thread, so two sets of threads share the work of a cell.
    const bool paired = index < 2 * drawn_chunks;
    const bool draws = paired && index % 2 == 1;
    const int number = paired ? index / 2 : index - drawn_chunks;
    const BoxChunk& chunk = (draws ? draw.chunks : chunks)[number];
    const int rim = draws ? 0 : std::max(more, 0);
    if (draws) {
      draw(place, number);
    }
    Cell cell{};
    if (!draw.moving.find_cell(chunk, place, rim, cell)) {
      return;
    }
    const CellCode code = sums.lattice.walls.code(cell.x, cell.y);
    const bool changed = code != fixed.walls.code(cell.x, cell.y);
    if ((changed && code == kSolidCell) == draws && (changed || more >= 0) &&
        draw.moving.owns(chunk.part, cell, rim)) {
      draws ? fill(chunk.part, cell) : step(cell, code, changed);
    }
  }

  EDDY_INLINE void step(Cell cell, CellCode code, bool changed) const {
    const Lattice<Real>& lattice = sums.lattice;
    const auto [x, y] = cell;
    if constexpr (Carries) {
      carry_all(changed ? lattice : fixed, sums.values, target, cell);
    }
    Populations<Real> f{};
    if (code != kSolidCell) {
      f = stream_into(lattice, x, y, sums.values, more >= 0 ? next_outflow : nullptr);
    }
    if (code >= kFirstMovingCell) {
      const OneFluid cells;
      AddBodyLoads<Real, OneFluid>{sums, cells}.add_links(
          {lattice.walls.wall(code, x, y), {double(x), double(y)}, lattice.field.leaving(x, y), f});
    }
    target.collide_into(x, y, f, target.relaxation_at(x, y));
  }

  /// A cell in a body is kept ready to be uncovered. It has the body's velocity and temperature,
  /// and all else from the fluid outside the nearest wall.
  EDDY_INLINE void fill(int owner, Cell cell) const {
    const Lattice<Real>& lattice = sums.lattice;
    const StoredCells<Real>& field = lattice.field;
    const Boundaries<Real>& b = lattice.boundaries;
    const auto [x, y] = cell;
    int part = owner;
    float depth = DistanceTable::kBand;
    draw.moving.for_parts_at(owner, cell, [&](int each) {
      const float here = draw.moving.distance(each, draw.frame - 1, cell).at(0, 0);
      part = here < depth || (here == depth && each < part) ? each : part;
      depth = lesser(here, depth);
    });
    const Vec2 out = depth > -1 ? draw.moving.distance(part, draw.frame - 1, cell).slope() : Vec2{};

    Real weights = 0;
    const int of_flow = values_of(field.relaxation.collision);
    std::array<Real, kDirections> stored{};
    std::array<Real, kScalars> scalars{};
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const auto along = Real(dot(link_of(q), out));
      const Cell next{wrap_once(x + cx(q), b.nx), wrap_once(y + cy(q), b.ny)};
      if (along > 0 && draw.moving.grid.reaches(x + cx(q), y + cy(q)) &&
          !lattice.walls.solid(next.x, next.y)) {
        const Real share = weight<Real>(q) * along;
        stored = each_direction<Real>([&](int value) {
          return value < of_flow ? stored[value] + (share * field.at(value, next.x, next.y)) : 0;
        });
        scalars = {scalars[kHeat] + (share * value_of(kHeat, next)),
                   scalars[kDye] + (share * value_of(kDye, next))};
        weights += share;
      }
    }
    const bool alone = !(weights > Real(1e-4));
    const Real per_weight = alone ? 0 : 1 / weights;
    EDDY_UNROLL
    for (int scalar = 0; scalar < kScalars; ++scalar) {
      if (Carries && field.scalars.has(scalar)) {
        const ScalarRule<Real>& rule = lattice.transport.bodies[draw.moving.parts[part].slot];
        const Real beside = alone ? value_of(scalar, cell) : scalars[scalar] * per_weight;
        target.set_scalar(scalar, x, y,
                          {scalar == kHeat && rule.contact == Contact::held
                               ? sums.values.table[rule.column]
                               : beside});
      }
    }
    Moments<Real> flow =
        b.body_flow(b.bodies[draw.moving.parts[part].slot], Real(x), Real(y), sums.values);
    with_storage(field.relaxation, [&]<class M>(M) {
      Stored<M, Real> mean{};
      EDDY_UNROLL
      for (int value = 0; value < M::kValues; ++value) {
        mean[value] = stored[value] * per_weight;
      }
      const Relaxation<Real> forces = target.relaxation_at(x, y);
      flow.density = M::flow(alone ? field.template load<M>(x, y) : mean, forces).density;
      target.store(x, y, M::with_flow(mean, flow, forces));
    });
  }

  [[nodiscard]] EDDY_INLINE Real value_of(int scalar, Cell cell) const {
    const StoredCells<Real>& field = sums.lattice.field;
    return Carries && field.scalars.has(scalar) ? field.at(field.first_of(scalar), cell.x, cell.y)
                                                : 0;
  }
};

template <class Real, bool Carries>
inline constexpr int kCostOf<StepNearMovingBodies<Real, Carries>> = 4;

} // namespace eddyline
