// The cells in and beside the moving bodies. At each step those bodies are drawn into a WallMap,
// over the fixed ones. The usual rules at walls then apply.
#pragma once

#include "sim/lattice/loads.hpp"
#include "sim/lattice/moving_parts.hpp"
#include "sim/lattice/scalar_step.hpp"

namespace eddyline {

struct DrawMovingBodies {
  MovingParts moving;
  int rows; ///< Of its launch.
  int frame;
  Box room;
  WallMap fixed;
  CellCode* codes;
  WallCell* records;
  int capacity;
  int *used, *next_used; ///< It clears the count of the other map.

  EDDY_INLINE void operator()(int place, int row) const {
    if (place == 0 && row == 0) {
      *next_used = 0;
    }
    moving.for_cells(moving.tight, place, row, rows, [&](Cell cell) {
      codes[fixed.codes_from(cell.x, cell.y) - fixed.codes] = code_of(cell);
    });
  }

  [[nodiscard]] EDDY_INLINE CellCode code_of(Cell cell) const {
    const CellCode under = fixed.code(cell.x, cell.y);
    bool solid = under == kSolidCell;
    bool near = false;
    moving.for_parts_at(cell, 0, [&](int part) {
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
    moving.for_parts_at(cell, 0, [&](int part) { cuts = cut(wall, part) || cuts; });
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
    if (here >= kLongestLink) {
      return false;
    }
    const auto along_links = [&](float share) {
      return each_direction<float>([&](int q) { return in_room(distance, cell, q, share); });
    };
    const Populations<float> half_way = along_links(0.5F);
    const Populations<float> beyond = along_links(1);
    bool any = false;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if ((cx(q) * cy(q) != 0 || here < 1.1F) &&
          moving.grid.reaches(cell.x + cx(q), cell.y + cy(q))) {
        const auto length =
            static_cast<int>(WallCell::kWholeLink * first_zero(here, half_way[q], beyond[q]));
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
  EDDY_INLINE static float first_zero(float here, float half_way, float beyond) {
    constexpr float kRounding = 1e-3F;
    const float there = half_way < 0 ? half_way : beyond;
    if (there >= 0) {
      return there < kRounding ? 1 : -1;
    }
    const float before = half_way < 0 ? here : half_way;
    return (half_way < 0 ? 0 : 0.5F) + (0.5F * before * quick_inverse(before - there));
  }
};

/// The jobs of one step near the moving bodies. A launch waits for its slowest thread, so each job
/// has threads of its own. The slowest come first.
enum MovingJob : std::uint8_t { kStepWalls, kDrawNext, kFillSolids, kStepRest, kMovingJobs };

/// Steps the cells near the moving bodies, and draws those for the step after.
template <class Real, bool Carries> struct StepNearMovingBodies {
  LoadSums<Real> sums; ///< Its lattice has the moving bodies of this step.
  Lattice<Real> fixed;
  StoredCells<Real> target;
  double* next_outflow;
  std::array<int, kMovingJobs + 1> first_row; ///< By job.
  int spread;                                 ///< One thread in so many has a wall cell.
  /// If this is above 0, the cells that are further than this from every box stay as they are.
  int reach;
  DrawMovingBodies draw;

  EDDY_INLINE void operator()(int place, int row) const {
    const MovingParts& moving = draw.moving;
    const WallMap& walls = sums.lattice.walls;
    if (row >= first_row[kDrawNext] && row < first_row[kFillSolids]) {
      draw(place, row - first_row[kDrawNext]);
    } else if (row >= first_row[kFillSolids] && row < first_row[kStepRest]) {
      moving.for_cells(moving.tight, place, row - first_row[kFillSolids], draw.rows,
                       [&](Cell cell) {
                         if (walls.solid(cell.x, cell.y) && !fixed.walls.solid(cell.x, cell.y)) {
                           fill(cell);
                         }
                       });
    } else { // The rules of a step are long, so both jobs share one copy of them.
      const bool at_walls = row < first_row[kDrawNext];
      const int end = at_walls ? 1 : *moving.wide.count;
      EDDY_KEEP_LOOP
      for (int i = at_walls ? 0 : row - first_row[kStepRest]; i < end;
           i += at_walls ? 1 : first_row[kMovingJobs] - first_row[kStepRest]) {
        Cell cell{};
        if (at_walls ? find_wall((row * kTileCells) + place, cell) : find_rest(i, place, cell)) {
          step(cell, walls.code(cell.x, cell.y), at_walls);
        }
      }
    }
  }

  EDDY_INLINE bool find_wall(int thread, Cell& cell) const {
    const WallMap& walls = sums.lattice.walls;
    const int record = thread / spread;
    if (record * spread != thread || record >= walls.moving_records) {
      return false;
    }
    cell = {walls.moving[record].x, walls.moving[record].y};
    return walls.in_use(walls.moving[record]);
  }

  EDDY_INLINE bool find_rest(int listed, int place, Cell& cell) const {
    const MovingParts& moving = draw.moving;
    if (!moving.find_cell(moving.wide, listed, place, cell) ||
        sums.lattice.walls.code(cell.x, cell.y) != fixed.walls.code(cell.x, cell.y)) {
      return false;
    }
    bool wanted = reach == 0;
    if (!wanted) {
      moving.for_parts_at(cell, reach, [&](int /*part*/) { wanted = true; });
    }
    return wanted;
  }

  EDDY_INLINE void step(Cell cell, CellCode code, bool changed) const {
    const Lattice<Real>& lattice = sums.lattice;
    const auto [x, y] = cell;
    if constexpr (Carries) {
      carry_all(changed ? lattice : fixed, sums.values, target, cell);
    }
    Populations<Real> f{};
    if (code != kSolidCell) {
      f = stream_into(lattice, x, y, sums.values, next_outflow);
    }
    if (changed) {
      const OneFluid cells;
      AddBodyLoads<Real, OneFluid>{sums, cells}.add_links(
          {lattice.walls.wall(code, x, y), {double(x), double(y)}, lattice.field.leaving(x, y), f});
    }
    target.collide_into(x, y, f, target.relaxation_at(x, y));
  }

  /// A cell in a body is kept ready to be uncovered. It has the body's velocity and temperature,
  /// and all else from the fluid outside the nearest wall.
  EDDY_INLINE void fill(Cell cell) const {
    const Lattice<Real>& lattice = sums.lattice;
    const StoredCells<Real>& field = lattice.field;
    const Boundaries<Real>& b = lattice.boundaries;
    const auto [x, y] = cell;
    int part = -1;
    float depth = 0;
    draw.moving.for_parts_at(cell, 0, [&](int each) {
      if (const float here = draw.moving.distance(each, draw.frame - 1, cell).at(0, 0);
          part < 0 || here < depth) {
        part = each;
        depth = here;
      }
    });

    Real weights = 0;
    std::array<Real, kDirections> stored{};
    std::array<Real, kScalars> scalars{};
    if (depth > -1) {
      const Vec2 out = draw.moving.distance(part, draw.frame - 1, cell).slope();
      with_storage(field.relaxation, [&]<class M>(M) {
        EDDY_UNROLL
        for (int q = 1; q < kDirections; ++q) { // With no branch, a GPU reads all eight at once.
          const Cell next{wrap_once(x + cx(q), b.nx), wrap_once(y + cy(q), b.ny)};
          const bool solid = lattice.walls.solid(next.x, next.y);
          const Stored<M, Real> there = field.template load<M>(next.x, next.y);
          const Real share = weight<Real>(q) * Real(dot(link_of(q), out));
          const bool counts = share > 0 && !solid && draw.moving.grid.reaches(x + cx(q), y + cy(q));
          const auto add = [&](Real& sum, Real value) { sum += counts ? share * value : 0; };
          EDDY_UNROLL
          for (int value = 0; value < M::kValues; ++value) {
            add(stored[value], there[value]);
          }
          add(scalars[kHeat], value_of(kHeat, next));
          add(scalars[kDye], value_of(kDye, next));
          add(weights, 1);
        }
      });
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
inline constexpr int kCostOf<FromRow<StepNearMovingBodies<Real, Carries>>> = 4;

} // namespace eddyline
