#pragma once

#include "sim/lattice/fluid_step.hpp"
#include "sim/lattice/port_flows.hpp"

namespace eddyline {

/// A device's own loops for the `fused` and the `tiled` steps of two fluids.
class FluidStepper : public Interface {
public:
  /// The steps that a tiled pass takes best.
  [[nodiscard]] virtual int depth() const = 0;
  virtual void walls_changed() = 0;
  virtual void step(const FluidPass& pass) = 0;
};
std::unique_ptr<FluidStepper> make_fluid_stepper(const CpuDevice&, const Geometry&);
std::unique_ptr<FluidStepper> make_fluid_stepper(const CudaDevice&, const Geometry&);

/// What a block does with two fluids, on either device. They need FP32 and one rank. It is compiled
/// apart from the block: see device_fluids.hpp.
template <class DeviceType> class FluidKernels {
public:
  FluidKernels(const DeviceType& device, const Geometry& geometry);

  // As in a Block.
  void prepare(const FluidSettings& settings);
  void commit();
  void walls_changed() { stepper_->walls_changed(); }

  /// Steps from the pass's lattice into its target or, if the scheme is `split`, back into the
  /// lattice. Returns the number of steps that it has taken.
  int advance(const Pass<float>& pass, Scheme scheme, std::int64_t step, std::int64_t most);
  void paint(const Lattice<float>& lattice, const PaintFluid& paint) const;

  void add_loads(const AddSamples<float>& sample, std::int64_t step) const;
  [[nodiscard]] std::function<EdgeFluxes()> start_edge_fluxes(const AddEdgeFluxes<float>& add,
                                                              std::int64_t step) const;
  [[nodiscard]] FluidTotals totals(const Lattice<float>& lattice, std::int64_t step) const;

private:
  struct Tables {
    explicit Tables(const Device& device) : ports(device), bodies(device), ambient(device) {}

    std::function<Mixture(double)> mixture;
    bool timed = false;
    std::optional<double> amount;
    Buffer<FluidRule> ports, bodies;
    Buffer<Ambient> ambient;
  };

  void restore_amount(const Lattice<float>& lattice, double amount);
  void follow_outflow(const FluidPass& pass);
  [[nodiscard]] Fluids fluids_at(std::int64_t step) const;

  const DeviceType* device_;
  Buffer<long long> sums_{*device_, 4}; ///< Two pairs of sums, which take turns.
  int turn_ = 0;
  std::unique_ptr<FluidStepper> stepper_;
  Tables tables_, spare_tables_;
  mutable typename DeviceType::Reducer reducer_;
};

} // namespace eddyline
