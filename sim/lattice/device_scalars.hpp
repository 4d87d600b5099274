// The members of ScalarKernels. Each device compiles them once.
#pragma once

#include "sim/lattice/scalar_edits.hpp"
#include "sim/lattice/scalar_kernels.hpp"
#include "sim/lattice/scalar_sums.hpp"
#include "sim/lattice/seam_rows.hpp"
#include "sim/lattice/split.hpp"

namespace eddyline {

/// Steps the scalars into the target and, if asked, the flow as well.
template <class Real, bool WithFlow> struct CarryingStep {
  Pass<Real> pass;

  EDDY_INLINE void operator()(int x, int y) const {
    const Lattice<Real>& lattice = pass.lattice;
    carry_all(lattice, pass.values[0], pass.target, {x, y});
    if constexpr (WithFlow) {
      const Populations<Real> f = lattice.walls.solid(x, y)
                                      ? Populations<Real>{}
                                      : stream_into(lattice, x, y, pass.values[0], lattice.outflow);
      pass.target.collide_into(x, y, f, pass.target.relaxation_at(x, y));
    }
  }
};

template <class DeviceType, class Real>
void ScalarKernels<DeviceType, Real>::split(const Pass<Real>& pass) const {
  for_own_cells(*device_, "carry", pass.lattice, CarryingStep<Real, false>{pass});
  split_step(*device_, pass);
}

template <class DeviceType, class Real>
void ScalarKernels<DeviceType, Real>::fused(const Pass<Real>& pass) const {
  for_own_cells(*device_, "fused step with scalars", pass.lattice, CarryingStep<Real, true>{pass});
}

template <class DeviceType, class Real>
void ScalarKernels<DeviceType, Real>::read(const Lattice<Real>& lattice, const ReadScalar& read,
                                           void* out) const {
  static_assert(sizeof(ScalarSample<Real>) <= sizeof(SeamSample<Real>));
  seams::for_band(*device_, "read a scalar for a seam", read.cells,
                  SampleScalar<Real>{lattice, read.scalar, read.offset.has_value(),
                                     read.offset.value_or(Cell{}),
                                     static_cast<ScalarSample<Real>*>(out)});
}

template <class DeviceType, class Real>
void ScalarKernels<DeviceType, Real>::edit(const Lattice<Real>& lattice,
                                           const StepValues<Real>& values, const FedCells& fed,
                                           const ScalarEdit& edit) const {
  if (const auto* paint = std::get_if<PaintScalar>(&edit)) {
    device_->for_each(
        "paint a scalar", kTileCells, static_cast<int>(paint->tiles.size()),
        PaintTiles<Real>{lattice, paint->scalar, Real(paint->value), paint->tiles.data()});
  } else if (const auto* ripple = std::get_if<RippleHeat>(&edit)) {
    for_own_cells(*device_, "ripple the heat", lattice, AddRipple<Real>{lattice, *ripple});
  } else if (const auto* scale = std::get_if<ScaleDye>(&edit)) {
    for_own_cells(*device_, "scale the dye", lattice,
                  MultiplyDye<Real>{lattice.field, scale->factor});
  } else if (const auto& seam = std::get<WriteScalar>(edit);
             const auto* cells = std::get_if<WriteCells>(&seam.write)) {
    seams::for_band(*device_, "write a scalar from a seam", cells->cells,
                    SetScalar<Real>{lattice, seam.scalar,
                                    static_cast<const ScalarSample<Real>*>(cells->samples),
                                    cells->every_cell});
  } else {
    const auto& finely = std::get<WriteFinely>(seam.write);
    seams::for_band(*device_, "write a scalar from the coarser level", finely.cells,
                    SetScalarFinely<Real>{lattice, values, fed, seam.scalar, finely});
  }
}

template <class DeviceType, class Real>
void ScalarKernels<DeviceType, Real>::add_heat(const AddSamples<Real>& sample) const {
  const AddHeatFlows<Real> flows{sample};
  device_->for_each("flows of heat", flows.count(), 1, flows);
  if (const Lattice<Real>& lattice = sample.sums.lattice; lattice.walls.owners != nullptr) {
    device_->for_each("temperatures of bodies", divide_up(lattice.boundaries.nx, kTileSide),
                      lattice.own.count(),
                      FromRow<AddBodyTemperatures<Real>>{lattice.own.y0, {sample.sums}});
  }
}

template <class DeviceType, class Real>
ScalarTotals ScalarKernels<DeviceType, Real>::totals(const Lattice<Real>& shown,
                                                     double most_dye) const {
  const Boundaries<Real>& b = shown.boundaries;
  const double unit = std::exp2(std::ceil(std::log2(most_dye)));
  const AddScalarTotals<Real> add{shown, ExactParts(std::uint64_t(b.nx) * b.ny), 1 / unit};
  ScalarTotals totals =
      reducer_.template reduce<ScalarTotals>("totals of scalars", b.nx, shown.own.count(),
                                             FromRow<AddScalarTotals<Real>>{shown.own.y0, add});
  totals.dye *= unit;
  totals.dye_rest *= unit;
  return totals;
}

} // namespace eddyline
