// Runs the seam kernels over a band. A GPU takes one cell in each thread. A CPU takes runs of plain
// cells in vectors, and leaves only the other cells to the kernel itself.
#pragma once

#include "sim/lattice/layout.hpp"
#include "sim/lattice/seam_kernels.hpp"

namespace eddyline {
namespace seams {

inline constexpr int kRun = kLevelHalo;

inline bool is_plain(const WallMap& walls, int x0, int count, int y) {
  CellCode any = kPlainCell;
  for (int i = 0; i < count; ++i) {
    any |= walls.code(x0 + i, y);
  }
  return any == kPlainCell;
}

/// A row of cells after a fit along y: the values, and the slopes of the velocity along y.
template <class Real, int Count> struct Columns {
  std::array<Real, Count> density{}, ux{}, uy{}, ux_rise{}, uy_rise{};

  void add(int i, const AxisFit<Real>& in_y, int j, const Moments<Real>& m) {
    density[i] = std::fma(in_y.value[j], m.density, density[i]);
    ux[i] = std::fma(in_y.value[j], m.ux, ux[i]);
    uy[i] = std::fma(in_y.value[j], m.uy, uy[i]);
    ux_rise[i] = std::fma(in_y.slope[j], m.ux, ux_rise[i]);
    uy_rise[i] = std::fma(in_y.slope[j], m.uy, uy_rise[i]);
  }

  /// The fit along x through four columns.
  [[nodiscard]] SeamSample<Real> at(int first, const AxisFit<Real>& in_x, Real per_cell) const {
    const auto sum = [&](const std::array<Real, 4>& weights, const std::array<Real, Count>& of) {
      return std::fma(weights[0], of[first], weights[1] * of[first + 1]) +
             std::fma(weights[3], of[first + 3], weights[2] * of[first + 2]);
    };
    return {sum(in_x.value, density),
            sum(in_x.value, ux),
            sum(in_x.value, uy),
            (sum(in_x.slope, ux) - sum(in_x.value, uy_rise)) * (per_cell / 2),
            (sum(in_x.slope, uy) + sum(in_x.value, ux_rise)) * per_cell,
            Footing::clear};
  }
};

template <class Real> bool take_run(const SampleCoarsely<Real>& kernel, int x, int count, int y) {
  const FlowView<Real>& flow = kernel.flow;
  const ReadCoarsely& read = kernel.read;
  const Grid grid = grid_of(flow.boundaries);
  const Cell base{(2 * x) - read.offset.x, (2 * y) - read.offset.y};
  const int columns = (2 * count) + 2;
  if (!flow.own.contains(base.y) || grid.ny < 4 || base.x < 1 || base.x - 1 + columns > grid.nx) {
    return false;
  }
  const AxisFit<Real> in_y(base.y, Real(0.5), grid.ny, grid.periodic_y);
  Columns<Real, (2 * kRun) + 2> fitted;
  for (int j = 0; j < 4; ++j) {
    const int row = in_y.cell(j);
    if (!is_plain(flow.walls, base.x - 1, columns, row)) {
      return false;
    }
    flow.stored.with_reader([&](const auto& stored) {
      for (int i = 0; i < columns; ++i) {
        fitted.add(i, in_y, j, stored(base.x - 1 + i, row));
      }
    });
  }
  const AxisFit<Real> middle(1, Real(0.5), 4, false);
  SeamSample<Real>* samples = kernel.out + read.cells.index(x, y);
  for (int i = 0; i < count; ++i) {
    samples[i] = fitted.at(2 * i, middle, 2);
  }
  return true;
}

template <class Real> bool take_run(const SetFinely<Real>& kernel, int x, int count, int y) {
  const auto& [lattice, values, write] = kernel;
  const Cell place{x + write.offset.x - 1, y + write.offset.y - 1};
  const int first = (place.x >> 1) - 1;
  const int columns = ((place.x + count - 1) >> 1) + 3 - first;
  const Grid& parent = write.parent;
  if (write.mode >= WriteFinely::Mode::add || !lattice.own.contains(y) || parent.ny < 4 ||
      first < 0 || first + columns > parent.nx || !is_plain(lattice.walls, x, count, y) ||
      lattice.boundaries.touches_any(x, y) || lattice.boundaries.touches_any(x + count - 1, y)) {
    return false;
  }
  const std::array<AxisFit<Real>, 2> quarters{
      {{1, Real(0.25), 4, false}, {1, Real(0.75), 4, false}}};
  const AxisFit<Real> in_y(place.y >> 1, Real(0.25) + (Real(0.5) * Real(place.y & 1)), parent.ny,
                           parent.periodic_y);
  Columns<Real, (kRun / 2) + 4> fitted;
  for (int j = 0; j < 4; ++j) {
    const auto* row = static_cast<const SeamSample<Real>*>(write.samples) +
                      write.sampled.index(first, in_y.cell(j));
    for (int i = 0; i < columns; ++i) {
      if (row[i].footing != Footing::clear) {
        return false;
      }
      fitted.add(i, in_y, j, {row[i].density, row[i].ux, row[i].uy});
    }
  }
  if (lattice.field.lift.acts()) {
    return false;
  }
  std::array<std::array<Real, kRun + 2>, 5> flow{};
  for (int half = 0; half < 2; ++half) {
    for (int i = 0; i <= kRun / 2; ++i) {
      const SeamSample<Real> s = fitted.at(i, quarters[half], Real(0.5));
      const int k = (2 * i) + half;
      std::tie(flow[0][k], flow[1][k], flow[2][k], flow[3][k], flow[4][k]) =
          std::tie(s.density, s.ux, s.uy, s.stretch, s.shear);
    }
  }
  std::array<std::array<Real, kRun>, kDirections> lines{};
  const Relaxation<Real> relaxation = lattice.field.relaxation;
  const int skipped = place.x & 1;
  with_model(relaxation, [&]<class M>(M model) {
    for (int i = 0; i < kRun; ++i) {
      const int k = i + skipped;
      const Stored<M, Real> cell = cell_of_flow(
          model, relaxation, {flow[0][k], flow[1][k], flow[2][k]}, flow[3][k], flow[4][k]);
      EDDY_UNROLL
      for (int value = 0; value < M::kValues; ++value) {
        lines[value][i] = cell[value];
      }
    }
  });
  for (int value = 0; value < values_of(relaxation.collision); ++value) {
    Real* to = &lattice.field.at(value, x, y);
    count == kRun ? std::copy_n(lines[value].begin(), kRun, to)
                  : std::copy_n(lines[value].begin(), count, to);
  }
  return true;
}

template <class Kernel> struct ByRow {
  Kernel kernel;
  Band cells;

  void operator()(int /*column*/, int row) const {
    for (const CellRange& run : cells.runs(cells.outer().y0 + row)) {
      for (int x = run.x0; x < run.x1; x += kRun) {
        const int count = std::min(kRun, run.x1 - x);
        bool taken = false;
        if constexpr (requires { take_run(kernel, x, count, run.y0); }) {
          taken = take_run(kernel, x, count, run.y0);
        }
        for (int i = 0; i < count && !taken; ++i) {
          kernel(cells.index(x + i, run.y0), {x + i, run.y0});
        }
      }
    }
  }
};

template <class Kernel> struct ByCell {
  Kernel kernel;
  Band cells;

  EDDY_INLINE void operator()(int index) const { kernel(index, cells.at(index)); }
};

/// Calls `kernel(index, cell)` for each cell of a band.
template <class DeviceType, class Kernel>
void for_band(const DeviceType& device, const char* name, const Band& cells, const Kernel& kernel) {
  if constexpr (DeviceType::kIsHost) {
    device.for_each(name, 1, cells.outer().height(), ByRow<Kernel>{kernel, cells});
  } else {
    for_each_index(device, name, cells.count(), ByCell<Kernel>{kernel, cells});
  }
}

} // namespace seams

template <class Kernel> inline constexpr int kCostOf<seams::ByRow<Kernel>> = 256;

} // namespace eddyline
