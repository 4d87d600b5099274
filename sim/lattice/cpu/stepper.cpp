#include "sim/lattice/cpu/stepper.hpp"

#include "sim/lattice/cpu/patches.hpp"
#include "sim/lattice/cpu/special_cells.hpp"
#include "sim/lattice/cpu/stream_into.hpp"

#include <utility>

namespace eddyline::cpu {
namespace {

/// The populations that leave the last three rows that were asked for.
template <class Real> class LeavingRows {
public:
  LeavingRows(const StoredCells<Real>& field, int ny) : field_(&field), ny_(ny) {}

  /// y may be one row outside the grid.
  const Real* at(int y) {
    Real* const stored = field_->row(wrap(y, ny_));
    const int pitch = field_->pitch;
    if (field_->values == kDirections) {
      return stored;
    }
    thread_local std::vector<Real> ring;
    ring.resize(std::max<std::size_t>(ring.size(), (3 * kDirections * pitch) + 2));
    const int slot = (y + 1) % 3;
    Real* const row = ring.data() + 1 + (slot * kDirections * pitch);
    if (std::exchange(held_[slot], y) != y) {
      find_leaving<Real>({stored, pitch}, {row, pitch}, pitch, field_->relaxation);
    }
    return row;
  }

private:
  const StoredCells<Real>* field_;
  int ny_;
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
  const bool mostly_idle = 2 * cells({geometry.idle()}) > geometry.grid().cells();
  if (mostly_idle) {
    plan = plan_tiles(geometry, kPassDepth, part, {}, patches);
  } else if (cells(plan.strips) < 4 * cells(plan.general)) {
    plan = {};
    for (const Rows band : geometry.slab().bands(part)) {
      add_patches(geometry.grid(), band, kWidest, threads, plan.general);
    }
  }
  return plan;
}

} // namespace

template <class Real> void Stepper<Real>::fused(const Pass<Real>& pass) const {
  const Lattice<Real>& lattice = pass.lattice;
  const StoredCells<Real>& field = lattice.field;
  const int nx = lattice.boundaries.nx;
  const int ny = lattice.boundaries.ny;
#pragma omp parallel num_threads(geometry_->grid().cells() >= kThreadedCells ? thread_count() : 1)
  {
    const FlushDenormals flush;
    LeavingRows<Real> rows(field, ny);
#pragma omp for schedule(static)
    for (int y = lattice.own.y0; y < lattice.own.y1; ++y) {
      const Run<Real> target{pass.target.row(y), field.pitch};
      step_row<Real>(
          {{rows.at(y - 1), rows.at(y), rows.at(y + 1)}, field.pitch, target, true, pitch_for(nx)},
          field.relaxation);
      const auto redo = [&](int x, CellCode /*code*/) {
        pass.target.collide_into(x, y, stream_into(lattice, x, y, pass.values[0], lattice.outflow));
      };
      with_fma([&] {
        for_special_cells(*geometry_, lattice.boundaries, 0, nx, y, true, redo,
                          [&](int x) { clear_cell(target, x, field.values); });
      });
    }
  }
}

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
