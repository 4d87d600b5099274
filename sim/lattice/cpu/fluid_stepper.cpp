// Each thread walks up a piece of the grid, with three rows for each step of the pass in its cache.
#include "sim/device/cpu/device.hpp"
#include "sim/lattice/cpu/special_cells.hpp"
#include "sim/lattice/fluid_kernels.hpp"

namespace eddyline::cpu {
namespace {

constexpr int kWidestPiece = 256, kTallestPiece = 256;
/// With room for the halo, and for the last vector of a row.
constexpr int kFluidPitch = kWidestPiece + 48;
using SentRow = std::array<float, std::size_t{TwoFluids::kSentValues} * kFluidPitch>;

// The arguments of these two are copies, so that the compiler knows that no store changes them.

[[gnu::noinline]] void send_cells(const Run<float> cells, float* sent, int count,
                                  const Mixture mixture) {
  with_widest_vectors([=](auto) {
    EDDY_VECTORS
    for (std::ptrdiff_t x = 0; x < count; ++x) {
      put_apart<kFluidPitch>(sent + x,
                             TwoFluids::leaving(cells.get<TwoFluids::kValues>(x), mixture));
    }
  });
}

[[gnu::noinline]] void step_plain_fluids(const SentRows<kFluidPitch> rows, float* cells, int count,
                                         const Mixture mixture) {
  with_widest_vectors([=](auto) {
    const int whole = divide_up(count, 16) * 16;
    EDDY_VECTORS
    for (std::ptrdiff_t x = 0; x < whole; ++x) {
      put_apart<kFluidPitch>(
          cells + x, TwoFluids::collide(TwoFluids::streamed(rows.shifted(x), mixture), mixture));
    }
  });
}

class FluidWalk {
public:
  FluidWalk(const FluidPass& pass, const Geometry& geometry, const CellRange& piece)
      : pass_(&pass), geometry_(&geometry), piece_(piece) {}

  void run() {
    const int depth = pass_->depth;
    for (int y = piece_.y0 - depth; y < piece_.y1 + depth; ++y) {
      for (int step = 0; step <= depth; ++step) {
        if (const CellRange needed = needed_after(step); needed.contains(needed.x0, y - step)) {
          step == 0 ? load(needed, y) : advance(needed, step, y - step);
        }
      }
    }
  }

private:
  struct Memory {
    std::array<std::array<SentRow, 3>, kMostFluidDepth> sent;
    SentRow cells;
  };
  static Memory& memory() {
    thread_local const auto own = std::make_unique<Memory>();
    return *own;
  }

  [[nodiscard]] CellRange needed_after(int step) const {
    const Boundaries<float>& b = pass_->lattice.boundaries;
    const CellRange halo = piece_.grown(pass_->depth - step);
    return halo.within({b.periodic_x() ? halo.x0 : 0, b.periodic_y() ? halo.y0 : 0,
                        b.periodic_x() ? halo.x1 : b.nx, b.periodic_y() ? halo.y1 : b.ny});
  }
  [[nodiscard]] float* sent(int step, int x, int y) const {
    return &memory_->sent[step][wrap(y, 3)][x - piece_.x0 + (2 * kMostFluidDepth)];
  }

  /// Calls `visit(x, its column in the grid, count)` for each run that does not wrap round.
  template <class Visit> void for_runs(const CellRange& needed, const Visit& visit) const {
    const int nx = pass_->lattice.boundaries.nx;
    for (int x = needed.x0; x < needed.x1;) {
      const int count = std::min(needed.x1 - x, nx - wrap(x, nx));
      visit(x, wrap(x, nx), count);
      x += count;
    }
  }

  void load(const CellRange& needed, int y) const {
    const StoredCells<float>& field = pass_->lattice.field;
    for_runs(needed, [&](int x, int column, int count) {
      send_cells({field.row(wrap(y, pass_->lattice.boundaries.ny)) + column, field.pitch},
                 sent(0, x, y), count, pass_->fluids.mixture);
    });
  }

  void advance(const CellRange& needed, int step, int y) const {
    const Lattice<float>& lattice = pass_->lattice;
    const Mixture& mixture = pass_->fluids.mixture;
    const int row = wrap(y, lattice.boundaries.ny);
    const SentRows<kFluidPitch> rows{sent(step - 1, needed.x0, y - 1), sent(step - 1, needed.x0, y),
                                     sent(step - 1, needed.x0, y + 1)};
    const Run<float> cells{memory_->cells.data(), kFluidPitch};
    step_plain_fluids(rows, cells.data, needed.width(), mixture);
    for_runs(needed, [&](int x, int column, int count) {
      const int shift = x - needed.x0 - column;
      for_special_cells(
          *geometry_, lattice.boundaries, column, column + count, row,
          !lattice.boundaries.periodic_x(),
          [&](int at, CellCode /*code*/) {
            step_special(step, {at, row}, rows.shifted(at + shift), cells.data + at + shift);
          },
          [&](int at) { clear_cells(cells, at + shift, 1, TwoFluids::kValues); });
    });
    if (step < pass_->depth) {
      send_cells(cells, sent(step, needed.x0, y), needed.width(), mixture);
      return;
    }
    for (int value = 0; value < TwoFluids::kValues; ++value) {
      std::copy_n(cells.data + (std::ptrdiff_t{value} * kFluidPitch), needed.width(),
                  &pass_->target.at(value, needed.x0, y));
    }
  }

  [[gnu::noinline]] void step_special(int step, Cell cell, const SentRows<kFluidPitch>& around,
                                      float* out) const {
    with_fma([&] {
      const Fluids& fluids = pass_->fluids;
      const TwoFluidLinks links =
          follow_links(pass_->lattice, fluids, pass_->values[step - 1], cell, around);
      put_apart<kFluidPitch>(out,
                             TwoFluids::collide(links.streamed(fluids.mixture), fluids.mixture));
    });
  }

  const FluidPass* pass_;
  const Geometry* geometry_;
  CellRange piece_;
  Memory* memory_ = &memory();
};

class RowStepper final : public FluidStepper {
public:
  explicit RowStepper(const Geometry& geometry) : geometry_(&geometry) {}

  [[nodiscard]] int depth() const override { return kMostFluidDepth; }
  void walls_changed() override {}

  void step(const FluidPass& pass) override {
    const Grid& grid = geometry_->grid();
    const int threads = threads_for(8 * grid.nx, grid.ny);
    const int columns = divide_up(grid.nx, kWidestPiece);
    int rows = divide_up(grid.ny, kTallestPiece);
    while (columns * rows % threads != 0 && grid.ny / (rows + 1) >= 4 * pass.depth) {
      ++rows;
    }
    const auto cut = [](int cells, int i, int parts) {
      return static_cast<int>(std::int64_t{cells} * i / parts);
    };
#pragma omp parallel num_threads(threads)
    {
      const FlushDenormals flush;
#pragma omp for schedule(dynamic)
      for (int i = 0; i < columns * rows; ++i) {
        FluidWalk(pass, *geometry_,
                  {cut(grid.nx, i % columns, columns), cut(grid.ny, i / columns, rows),
                   cut(grid.nx, (i % columns) + 1, columns), cut(grid.ny, (i / columns) + 1, rows)})
            .run();
      }
    }
  }

private:
  const Geometry* geometry_;
};

} // namespace
} // namespace eddyline::cpu

namespace eddyline {

std::unique_ptr<FluidStepper> make_fluid_stepper(const CpuDevice& /*device*/,
                                                 const Geometry& geometry) {
  return std::make_unique<cpu::RowStepper>(geometry);
}

} // namespace eddyline
