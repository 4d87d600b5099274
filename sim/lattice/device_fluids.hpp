// The members of FluidKernels. Each device compiles them once.
#pragma once

#include "sim/lattice/fluid_kernels.hpp"
#include "sim/lattice/fluid_outlets.hpp"
#include "sim/lattice/fluid_sums.hpp"
#include "sim/lattice/split.hpp"

namespace eddyline {

/// It takes every cell by the general rule.
struct StreamFluids {
  FluidPass pass;

  EDDY_INLINE void operator()(int x, int y) const {
    if (!pass.lattice.walls.solid(x, y)) {
      const StoredSent around(pass.lattice, pass.fluids.mixture, x, y);
      pass.target.store(
          x, y,
          follow_links(pass.lattice, pass.fluids, pass.values[0], {x, y}, around.view())
              .streamed(pass.fluids.mixture));
    }
  }
};

struct CollideFluids {
  Lattice<float> lattice;
  Mixture mixture;

  EDDY_INLINE void operator()(int x, int y) const {
    if (!lattice.walls.solid(x, y)) {
      lattice.field.store(x, y, TwoFluids::collide(lattice.field.load<TwoFluids>(x, y), mixture));
    }
  }
};

/// The sums of the phases and of the surfaces' weights, in fixed point, so that their order cannot
/// matter.
struct PhaseSums {
  static constexpr float kPerUnit = 0x1p23F;
  static constexpr int kRows = 32; ///< That one call takes.
  Lattice<float> lattice;
  long long* sums;

  EDDY_INLINE static float weight_of(float phase) {
    return share_of(phase) * (1 - share_of(phase));
  }
  template <class Visit> EDDY_INLINE void for_phases(int x, int band, const Visit& visit) const {
    for (int y = band * kRows; y < std::min((band + 1) * kRows, lattice.boundaries.ny); ++y) {
      if (!lattice.walls.solid(x, y)) {
        visit(lattice.field.at(TwoFluids::kPhase, x, y));
      }
    }
  }
  EDDY_INLINE void operator()(int x, int band) const {
    int amount = 0;
    int weights = 0;
    for_phases(x, band, [&](float phase) {
      amount += int(lesser(greater(phase, -1.F), 2.F) * kPerUnit); // The flow may have blown up.
      weights += int(weight_of(phase) * kPerUnit);
    });
    if (amount != 0) {
      add_rounded(sums[0], amount);
    }
    if (weights != 0) {
      add_rounded(sums[1], weights);
    }
  }
};

/// Moves all surfaces by the same distance. It also clears the sums for the next time.
struct RestoreAmount {
  PhaseSums found;
  long long* next_sums;
  double amount;

  EDDY_INLINE void operator()(int x, int band) const {
    if (x == 0 && band == 0) {
      next_sums[0] = next_sums[1] = 0;
    }
    const auto lacking = float((amount * double(PhaseSums::kPerUnit)) - double(found.sums[0]));
    const float share =
        lesser(greater(lacking * quick_inverse(float(found.sums[1] + 1)), -0.1F), 0.1F);
    found.for_phases(x, band, [&](float& phase) {
      if (const float change = rounded_phase(share * PhaseSums::weight_of(phase)); change != 0) {
        phase += change;
      }
    });
  }
};

struct FillWithFluid {
  StoredCells<float> field;
  float phase;

  EDDY_INLINE void operator()(int x, int y) const {
    field.store(x, y, TwoFluids::arrived({}, 0, surface_with(phase), {}));
  }
};

/// The painted fluid keeps the pressure and the velocity that were there.
struct PaintFluidTiles {
  Lattice<float> lattice;
  float phase;
  const PaintedTile* tiles;

  EDDY_INLINE void operator()(int place, int index) const {
    const CellRange range =
        Grid{lattice.boundaries.nx, lattice.boundaries.ny}.cells_of(tiles[index].tile);
    const int x = range.x0 + (place % kTileSide);
    const int y = range.y0 + (place / kTileSide);
    if (const float share = float(tiles[index].shares[place]) / 255; share > 0) {
      const TwoFluids::Values cell = lattice.field.load<TwoFluids>(x, y);
      const Surface s =
          surface_with((share * phase) + ((1 - share) * share_of(cell[TwoFluids::kPhase])));
      lattice.field.store(
          x, y,
          TwoFluids::Values{cell[0], cell[1], cell[2], cell[3], cell[4], s.phase, s.distance});
    }
  }
};

template <class DeviceType>
FluidKernels<DeviceType>::FluidKernels(const DeviceType& device, const Geometry& geometry)
    : device_(&device), stepper_(make_fluid_stepper(device, geometry)), tables_(device),
      spare_tables_(device), reducer_(device) {}

template <class DeviceType> void FluidKernels<DeviceType>::prepare(const FluidSettings& settings) {
  spare_tables_.mixture = settings.mixture;
  spare_tables_.timed = settings.timed;
  spare_tables_.amount = settings.amount;
  spare_tables_.ports.assign(settings.ports);
  spare_tables_.bodies.assign(settings.bodies);
  spare_tables_.ambient.assign(settings.ambient);
}

template <class DeviceType> void FluidKernels<DeviceType>::commit() {
  std::swap(tables_, spare_tables_);
}

template <class DeviceType> Fluids FluidKernels<DeviceType>::fluids_at(std::int64_t step) const {
  return {tables_.mixture(double(step - (step % kWholePasses)) + (kWholePasses / 2.0)),
          {tables_.ports.data(), tables_.bodies.data(), tables_.ambient.data()}};
}

template <class DeviceType>
int FluidKernels<DeviceType>::advance(const Pass<float>& pass, Scheme scheme, std::int64_t step,
                                      std::int64_t most) {
  const int period = tables_.timed ? kWholePasses : kRestoreSteps;
  const auto depth = static_cast<int>(std::min<std::int64_t>(
      {scheme == Scheme::tiled ? stepper_->depth() : 1, most, period - (step % period)}));
  const FluidPass whole{pass, fluids_at(step), depth};
  if (!tables_.amount && step % kRestoreSteps == 0) {
    follow_outflow(whole);
  }
  if (scheme == Scheme::split) {
    for_own_cells(*device_, "stream", pass.lattice, StreamFluids{whole});
    for_own_cells(*device_, "update", pass.lattice, SplitUpdate<float>{pass});
    for_own_cells(*device_, "collide", pass.lattice,
                  CollideFluids{pass.lattice, whole.fluids.mixture});
  } else {
    stepper_->step(whole);
  }
  if (tables_.amount && (step + depth) % kRestoreSteps == 0) {
    Lattice<float> stepped = pass.lattice;
    stepped.field = scheme == Scheme::split ? stepped.field : pass.target;
    restore_amount(stepped, *tables_.amount);
  }
  return depth;
}

template <class DeviceType>
void FluidKernels<DeviceType>::restore_amount(const Lattice<float>& lattice, double amount) {
  const int bands = divide_up(lattice.boundaries.ny, PhaseSums::kRows);
  const PhaseSums sums{lattice, sums_.data() + turn_};
  turn_ = 2 - turn_;
  device_->for_each("sum the phase", lattice.boundaries.nx, bands, sums);
  device_->for_each("restore the amount", lattice.boundaries.nx, bands,
                    RestoreAmount{sums, sums_.data() + turn_, amount});
}

template <class DeviceType> void FluidKernels<DeviceType>::follow_outflow(const FluidPass& pass) {
  const Boundaries<float>& b = pass.lattice.boundaries;
  if (std::ranges::none_of(b.edges, &EdgeRule<float>::has_means)) {
    return;
  }
  const OutletSums sums{pass.lattice, pass.values[0], pass.fluids, sums_.data() + turn_};
  turn_ = 2 - turn_;
  device_->for_each("sum the outflow", std::max(b.nx, b.ny), kSides, sums);
  device_->for_each("follow the outflow", std::max(b.nx, b.ny), kSides,
                    FollowOutflow{sums, sums_.data() + turn_});
}

template <class DeviceType>
void FluidKernels<DeviceType>::paint(const Lattice<float>& lattice, const PaintFluid& paint) const {
  const float phase = paint.second != lattice.field.scalars.first_is_heavier ? 1 : 0;
  if (paint.tiles) {
    device_->for_each("paint a fluid", kTileCells, static_cast<int>(paint.tiles->size()),
                      PaintFluidTiles{lattice, phase, paint.tiles->data()});
  } else {
    for_own_cells(*device_, "fill with a fluid", lattice, FillWithFluid{lattice.field, phase});
  }
}

template <class DeviceType>
void FluidKernels<DeviceType>::add_loads(const AddSamples<float>& sample, std::int64_t step) const {
  device_->for_each("forces and flow rates", sample.count(), 1,
                    AddSamples<float, BothFluids>{
                        sample.sums, sample.shown, sample.wall_records, {fluids_at(step)}});
}

template <class DeviceType>
std::function<EdgeFluxes()>
FluidKernels<DeviceType>::start_edge_fluxes(const AddEdgeFluxes<float>& add,
                                            std::int64_t step) const {
  const Boundaries<float>& b = add.lattice.boundaries;
  return reducer_.template start<EdgeFluxes>(
      "edge fluxes", std::max(b.nx, b.ny), kSides,
      AddEdgeFluxes<float, BothFluids>{add.lattice, add.values, add.shown, {fluids_at(step)}});
}

template <class DeviceType>
FluidTotals FluidKernels<DeviceType>::totals(const Lattice<float>& lattice,
                                             std::int64_t step) const {
  return reducer_.template reduce<FluidTotals>("totals of two fluids", lattice.boundaries.nx,
                                               lattice.boundaries.ny,
                                               AddFluidTotals{lattice, fluids_at(step).mixture});
}

} // namespace eddyline
