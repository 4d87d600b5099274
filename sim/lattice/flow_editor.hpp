#pragma once

#include "sim/lattice/fill.hpp"
#include "sim/lattice/seam_rows.hpp"

namespace eddyline {

/// Launches the kernels of those FlowEdits that need nothing of a block but its cells.
template <class DeviceType, class Real> struct FlowEditor {
  const DeviceType& device;
  Lattice<Real> lattice, shown;
  const StepValues<Real>& values;

  void operator()(const InitialFlow& flow) const {
    for_own_cells(device, "initial flow", lattice, Initialise<Real>{lattice, flow});
    match_outflow();
  }

  void operator()(const Stir& stir) const {
    const auto within = [](double at, int cells) { return int(std::clamp(at, 0.0, 1.0 * cells)); };
    const Boundaries<Real>& b = lattice.boundaries;
    const double reach = 3.5 * stir.radius;
    const auto [x, y] = stir.center;
    const int x0 = within(x - reach, b.nx);
    const Rows rows =
        Rows{within(y - reach, b.ny), within(y + reach + 1, b.ny)}.within(lattice.own);
    device.for_each("stir", within(x + reach + 1, b.nx) - x0, rows.count(),
                    AddEddies<Real>{lattice, {x0, rows.y0}, stir});
  }

  void operator()(const SmoothOver& patch) const {
    const auto [x0, y0, x1, y1] = patch.range;
    const int depth = patch.depth;
    const CellRange finer{x0 << depth, y0 << depth, x1 << depth, y1 << depth};
    const CellRange cells =
        finer.shifted(-patch.corner.x, -patch.corner.y)
            .within(CellRange{0, 0, lattice.boundaries.nx, lattice.boundaries.ny});
    if (!cells.empty()) {
      device.for_each("smooth over", cells.width(), cells.height(),
                      BlendInwards<Real>{lattice, {cells.x0, cells.y0}, patch});
    }
  }

  void operator()(const SubtractGradient& edit) const {
    for_own_cells(device, "subtract gradient", shown,
                  Correct<Real>{shown, true, Real(edit.speed), edit.potential});
  }

  void operator()(const SetPressure& edit) const {
    if (edit.pressure != nullptr) {
      for_own_cells(device, "set pressure", shown,
                    Correct<Real>{shown, false, Real(edit.speed), edit.pressure});
    }
    match_outflow();
  }

  void operator()(const WriteCells& write) const {
    seams::for_band(device, "write from a seam", write.cells,
                    seams::SetCells<Real>{
                        lattice, values, static_cast<const SeamSample<Real>*>(write.samples),
                        write.every_cell, write.ratio.has_value(), Real(write.ratio.value_or(1))});
  }

  void operator()(const WriteFinely& write) const {
    seams::for_band(device, "write from the coarser level", write.cells,
                    seams::SetFinely<Real>{lattice, values, write});
  }

  /// Sets each outlet's running mean to the present outflow.
  void match_outflow() const {
    device.for_each("match outflow", std::max(lattice.boundaries.nx, lattice.boundaries.ny), kSides,
                    MatchOutflow<Real>{lattice});
  }
};

} // namespace eddyline
