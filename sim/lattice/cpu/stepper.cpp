#include "sim/lattice/cpu/stepper.hpp"

#include "sim/lattice/cpu/patches.hpp"
#include "sim/lattice/cpu/scalar_row.hpp"
#include "sim/lattice/cpu/special_cells.hpp"
#include "sim/lattice/cpu/stream_into.hpp"
#include "sim/lattice/scalar_step.hpp"

#include <utility>

namespace eddyline::cpu {
namespace {

/// The populations that leave the last three rows that were asked for.
template <class Real> class LeavingRows {
public:
  LeavingRows(const StoredCells<Real>& field, int ny, int x0, int x1)
      : field_(&field), ny_(ny), x0_(std::max(x0, 0)), x1_(std::min(x1, field.pitch)) {}

  /// y may be one row outside the grid.
  const Real* at(int y) {
    Real* const stored = field_->row(wrap(y, ny_));
    const int pitch = field_->pitch;
    if (values_of(field_->relaxation.collision) == kDirections) {
      return stored;
    }
    thread_local std::vector<Real> ring;
    ring.resize(std::max<std::size_t>(ring.size(), (3 * kDirections * pitch) + 2));
    const int slot = (y + 1) % 3;
    Real* const row = ring.data() + 1 + (slot * kDirections * pitch);
    if (std::exchange(held_[slot], y) != y) {
      find_leaving<Real>({stored + x0_, pitch}, {row + x0_, pitch}, x1_ - x0_, field_->relaxation,
                         buoyancy_of(*field_, x0_, wrap(y, ny_)));
    }
    return row;
  }

private:
  const StoredCells<Real>* field_;
  int ny_, x0_, x1_;
  std::array<int, 3> held_{-2, -2, -2};
};

/// Patches of whole tiles, of even size, and enough of them to give each thread an equal share.
void add_patches(const Grid& grid, Rows band, int widest, int threads,
                 std::vector<CellRange>& patches) {
  constexpr int kTallest = 512;
  constexpr int kShortest = 32;
  const int columns = divide_up(grid.tiles_x(), widest / kTileSide);
  int rows = divide_up(band.count(), kTallest);
  while (columns * rows % threads != 0 && columns * rows < 8 * threads &&
         band.count() / (rows + 1) >= kShortest) {
    ++rows;
  }
  const auto x_at = [&](int i) {
    return std::min(static_cast<int>(std::int64_t{grid.tiles_x()} * i / columns) * kTileSide,
                    grid.nx);
  };
  const auto y_at = [&](int j) {
    return band.y0 + static_cast<int>(std::int64_t{band.count()} * j / rows);
  };
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i) {
      patches.push_back({x_at(i), y_at(j), x_at(i + 1), y_at(j + 1)});
    }
  }
}

/// Strips leave thin edge patches that are mostly halo, so they are used only if they cover 80 %.

template <class Real> TilePlan plan_for(const Geometry& geometry, Part part, int threads) {
  constexpr int kWidest = kWidestPatch<Real>;
  const auto cells = [](const std::vector<CellRange>& ranges) {
    std::int64_t count = 0;
    for (const CellRange& range : ranges) {
      count += std::int64_t{range.width()} * range.height();
    }
    return count;
  };
  const Pieces patches{kWidest, [](int) { return 128; }};

  TilePlan plan = plan_tiles(geometry, kPassDepth, part,
                             {kStripWidth<Real>, [](int) { return 1024; }, threads}, patches);
  if (2 * cells({geometry.idle()}) > geometry.grid().cells()) {
    plan = plan_tiles(geometry, kPassDepth, part, {}, patches);
  } else if (cells(plan.strips) < 4 * cells(plan.general)) {
    plan = {};
    for (const Rows band : geometry.slab().bands(part)) {
      add_patches(geometry.grid(), band, kWidest, threads, plan.general);
    }
  }
  return plan;
}

/// `leaving` has the populations of the row below, the same row and the row above.
template <class Real>
void carry_stored_row(const Pass<Real>& pass, const Geometry& geometry, int scalar,
                      const CellRange& row, const std::array<const Real*, 3>& leaving) {
  const int y = row.y0;
  const Lattice<Real>& lattice = pass.lattice;
  const StoredCells<Real>& field = lattice.field;
  const Boundaries<Real>& b = lattice.boundaries;
  const auto held = [&](int dy) {
    return &field.at(field.first_of(scalar), 0, wrap(y + dy, b.ny));
  };
  const Vicinity<Real> around{leaving, {held(-1), held(0), held(1)}, field.pitch, field.pitch};
  const Run<Real> target{&pass.target.at(field.first_of(scalar), 0, y), field.pitch};
  const int first = std::max(row.x0, 1);
  carry_row<Real>(around.shifted(first), {target.data + first, field.pitch},
                  std::min(row.x1, b.nx - 1) - first, lattice.transport.diffusivity[scalar]);
  const auto redo = [&](int x, CellCode /*code*/ = kSolidCell) {
    const auto by = [&](const Vicinity<Real>& own) {
      target.put(x, carry_any(lattice, pass.values[0], scalar, {x, y}, own));
    };
    x == 0 || x == b.nx - 1 ? by(StoredVicinity<Real>(lattice, scalar, {x, y}).view())
                            : by(around.shifted(x));
  };
  with_fma([&] { for_special_cells(geometry, b, row.x0, row.x1, y, true, redo, redo); });
}

} // namespace

template <class Real>
void step_range(const Geometry& geometry, const Pass<Real>& pass, const CellRange& cells,
                double* next_outflow) {
  const Lattice<Real>& lattice = pass.lattice;
  const StoredCells<Real>& field = lattice.field;
  const int x0 = cells.x0;
  // The padding fills the last vector.
  const int end = cells.x1 == lattice.boundaries.nx ? pitch_for(cells.x1) : cells.x1;
#pragma omp parallel num_threads(threads_for(cells.width(), cells.height()))
  {
    const FlushDenormals flush;
    LeavingRows<Real> rows(field, lattice.boundaries.ny, x0 - 1, end + 1);
#pragma omp for schedule(static)
    for (int y = cells.y0; y < cells.y1; ++y) {
      const Run<Real> target{pass.target.row(y), field.pitch};
      const std::array leaving{rows.at(y - 1), rows.at(y), rows.at(y + 1)};
      for (int scalar = 0; scalar < kScalars; ++scalar) {
        if (field.scalars.has(scalar)) {
          carry_stored_row(pass, geometry, scalar, {x0, y, cells.x1, y + 1}, leaving);
        }
      }
      step_row<Real>({{leaving[0] + x0, leaving[1] + x0, leaving[2] + x0},
                      field.pitch,
                      {target.data + x0, field.pitch},
                      true,
                      end - x0},
                     field.relaxation, buoyancy_of(pass.target, x0, y));
      const auto redo = [&](int x, CellCode /*code*/) {
        pass.target.collide_into(x, y, stream_into(lattice, x, y, pass.values[0], next_outflow),
                                 pass.target.relaxation_at(x, y));
      };
      with_fma([&] {
        for_special_cells(geometry, lattice.boundaries, x0, cells.x1, y, true, redo,
                          [&](int x) { clear_cells(target, x, 1, field.first_of(kHeat)); });
      });
    }
  }
}
template void step_range(const Geometry&, const Pass<float>&, const CellRange&, double*);
template void step_range(const Geometry&, const Pass<double>&, const CellRange&, double*);

template <class Real> void Stepper<Real>::tiled(const Pass<Real>& pass, Part part) {
  const int threads = geometry_->grid().cells() >= kThreadedCells ? thread_count() : 1;
  std::optional<TilePlan>& kept = plans_[static_cast<int>(part)];
  const TilePlan& plan = kept ? *kept : kept.emplace(plan_for<Real>(*geometry_, part, threads));
#pragma omp parallel if (threads > 1 && !(plan.strips.empty() && plan.general.empty()))
  {
    const FlushDenormals flush;
#pragma omp for schedule(dynamic) nowait
    for (const CellRange& strip : plan.strips) {
      walk_strip(pass, strip);
    }

#pragma omp for schedule(dynamic)
    for (const CellRange& patch : plan.general) {
      walk_patch(pass, *geometry_, patch);
    }
  }
}

template class Stepper<float>;
template class Stepper<double>;

} // namespace eddyline::cpu
