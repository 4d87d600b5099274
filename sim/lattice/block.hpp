#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/lattice/boundary_table.hpp"
#include "sim/lattice/flow_edits.hpp"
#include "sim/lattice/flow_view.hpp"

namespace eddyline {

enum class Scheme : std::uint8_t { tiled, fused, split };
template <> inline constexpr auto kNames<Scheme> = words("tiled", "fused", "split");

/// This number of steps is a whole number of tiled passes on every device.
inline constexpr int kWholePasses = 8;

/// The pressure of fluid at rest, as an excess density. The forces include it, but the cells do not
/// hold it.
struct StillDensity {
  double at_origin = 0;
  Vec2 slope;

  [[nodiscard]] constexpr double at(Vec2 cell) const { return at_origin + dot(slope, cell); }
};

/// Together with the geometry, this decides how a block steps.
struct BlockSettings {
  std::int64_t step = 0; ///< The number of the next step.
  Collision collision = Collision::regularized;
  double tau = 1;
  EddyViscosity eddy;
  bool viscous_rules = false; ///< See Boundaries.
  Vec2 force;
  StillDensity still;
  /// A power of two that is larger than every excess density. It scales the sums in fixed point.
  double magnitude = 1;
  BoundaryTable boundaries;
  Vec2 uncovered_velocity; ///< The velocity that cells get when they stop being solid.
};

/// A new geometry, and the tiles in which it differs from the old one.
struct WallChange {
  const Geometry* geometry;
  std::span<const int> tiles;
};

/// The force of the fluid on a body. The moment is counter-clockwise, about the body's pivot.
struct Load {
  double fx = 0, fy = 0, moment = 0;
};

/// Loads are summed as fixed-point integers, so that the order of the sum cannot matter. Their
/// units are these constants times `BlockSettings::magnitude`.
struct FixedLoad {
  static constexpr double kForceUnit = 0x1p-46, kMomentUnit = 0x1p-36;
  long long fx, fy, moment;
};

/// Mass per step, positive outwards.
struct EdgeFluxes {
  std::array<double, kSides> out{};

  EDDY_INLINE void merge(const EdgeFluxes& other) {
    EDDY_UNROLL
    for (int side = 0; side < kSides; ++side) {
      out[side] += other.out[side];
    }
  }
};

/// One uniform rectangle of cells with its halo, in lattice units. Every call leaves the halo up to
/// date, so the calls may come in any order. With several ranks, all make each of the first three
/// calls, and `edge_fluxes`, together.
class Block : public Interface {
public:
  /// Takes new settings and walls, and converts the flow to a time step that is `time_step_ratio`
  /// times as long. If it throws, nothing has changed.
  virtual void change(const BlockSettings& settings, std::optional<WallChange> walls,
                      double time_step_ratio) = 0;
  virtual void edit(const FlowEdit& edit) = 0;
  /// It may return before the device has finished.
  virtual void advance(int steps, Scheme scheme) = 0;

  /// Valid until the next of those three calls.
  [[nodiscard]] virtual AnyFlowView view() const = 0;
  [[nodiscard]] virtual BlockState state() const = 0;
  /// Everything that the block holds on the device.
  [[nodiscard]] virtual std::size_t bytes() const = 0;

  // These three look at what the next step would do. The pointers are to the device's memory.
  /// Adds this rank's part of each slot's load to `sums`, and returns the magnitude of their units.
  virtual double add_loads(FixedLoad* sums) const = 0;
  /// Writes the mass that each of this rank's cells would gain, over `speed`, row by row.
  virtual void find_mass_gain(double speed, double* out) const = 0;
  [[nodiscard]] virtual EdgeFluxes edge_fluxes() const = 0;
};

std::unique_ptr<Block> make_block_on(const CpuDevice&, const Geometry&, Precision);
std::unique_ptr<Block> make_block_on(const CudaDevice&, const Geometry&, Precision);

/// The block starts with no walls and no flow. `geometry` must outlive it, and must become the new
/// geometry after each WallChange.
inline std::unique_ptr<Block> make_block(const Device& device, const Geometry& geometry,
                                         Precision precision) {
  return with_concrete(device, [&](auto& on) { return make_block_on(on, geometry, precision); });
}

} // namespace eddyline
