#pragma once

#include "sim/bodies/edge_map.hpp"
#include "sim/bodies/geometry.hpp"
#include "sim/lattice/boundary_table.hpp"
#include "sim/lattice/flow_edits.hpp"
#include "sim/lattice/flow_view.hpp"
#include "sim/lattice/fluid_settings.hpp"
#include "sim/lattice/layout.hpp"
#include "sim/lattice/motion_settings.hpp"

#include <map>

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

/// The wall cells whose forces a block counts, where there are several levels.
struct LoadShare {
  CellRange counted;
  std::array<CellRange, kMostBoxes> covered{}; ///< A finer level counts these.
  double cell = 1;    ///< The size of a cell, in the unit of length of the loads.
  CellRange domain{}; ///< A wall that runs on into the open air counts only along these cells.

  [[nodiscard]] constexpr bool counts(int x, int y) const {
    bool counts = counted.contains(x, y);
    for (const CellRange& range : covered) {
      counts = counts && !range.contains(x, y);
    }
    return counts;
  }
};

/// What acts on all the fluid alike. Each function takes a time, counted in steps.
struct BulkForcing {
  /// It is asked for the middle of each kWholePasses steps, and then holds for those.
  std::function<Vec2(double)> force = [](double) { return Vec2{}; };
  /// The velocity of the open air. All the fluid follows its changes at once.
  std::function<Vec2(double)> stream = force;
  bool timed = false; ///< One of those two changes with time.
  std::function<StillDensity(double)> still = [](double) { return StillDensity{}; };

  /// The force on the fluid in a step.
  [[nodiscard]] Vec2 force_in(std::int64_t step) const {
    const auto first = static_cast<double>(step - (step % kWholePasses));
    return force(first + (kWholePasses / 2.0)) +
           ((stream(first + kWholePasses) - stream(first)) / kWholePasses);
  }
  /// The velocity that those forces have given the open air by a time.
  [[nodiscard]] Vec2 stream_at(double time) const {
    const double first = std::floor(time / kWholePasses) * kWholePasses;
    return stream(first) +
           ((stream(first + kWholePasses) - stream(first)) * ((time - first) / kWholePasses));
  }
};

/// In open air an inlet is far away, so its heat and its dye are given to the halo that lies
/// upstream of the domain.
struct FedCells {
  CellRange cells{};
  std::array<int, kScalars> columns{}; ///< In `StepValues::table`. 0 feeds nothing.
};

/// Together with the geometry, this decides how a block steps.
struct BlockSettings {
  std::int64_t step = 0; ///< The number of the next step.
  Collision collision = Collision::regularized;
  double tau = 1;
  EddyViscosity eddy;
  bool viscous_rules = false; ///< See Boundaries.
  BulkForcing bulk;
  /// A power of two that is larger than every excess density. It scales the sums in fixed point.
  double magnitude = 1;
  BoundaryTable boundaries;
  Vec2 uncovered_velocity; ///< The velocity that cells get when they stop being solid.
  /// The cells that `view` shows, and that the Poisson solves cover. They start at a whole tile.
  CellRange shown{};
  /// For each side at which those cells end inside the block: whether the stream comes in there.
  std::array<bool, kSides> upstream{};
  LoadShare loads{};

  ScalarSet scalars{};
  Vec2 lift{}; ///< The force for each kelvin.
  FedCells fed{};
  FluidSettings fluids{};
  MotionSettings motion{};
};

/// A new geometry, and the tiles in which it differs from the old one.
struct WallChange {
  const Geometry* geometry;
  std::span<const int> tiles;
};

/// The force of the fluid on a body. The moment is counter-clockwise, about the body's pivot.
struct Load {
  double fx = 0, fy = 0, moment = 0;
  double pressure_x = 0; ///< The part of `fx` that is due to the pressure.

  constexpr void add(const Load& other) {
    *this = {fx + other.fx, fy + other.fy, moment + other.moment, pressure_x + other.pressure_x};
  }
};

/// An array of loads has one for each edge of the domain, and then one for each slot.
constexpr int load_index(int slot) { return kSides + slot; }

/// Loads are summed as fixed-point integers, so that the order of the sum cannot matter. Their
/// units are these constants times `BlockSettings::magnitude`.
struct FixedLoad {
  static constexpr double kForceUnit = 0x1p-46, kMomentUnit = 0x1p-36;
  long long fx, fy, moment, pressure_x;
};

/// What passes through a port. It is summed in fixed point too.
struct FixedFlow {
  static constexpr double kLengthUnit = 0x1p-30;
  long long inflow, pressure; ///< In the units of a force. The pressure is summed along the length.
  long long length;
};

/// The heat that a port or a body gives the fluid. The first two are in units of
/// `FixedSums::kelvins`.
struct FixedHeat {
  static constexpr double kFlowUnit = 0x1p-40, kUnit = 0x1p-28;
  long long flow;
  long long temperature, area; ///< Summed over the cells of a body that conducts.
  long long length;            ///< Of the wall.
};

/// Where the sums of one sample go, in the device's memory.
struct FixedSums {
  FixedLoad* loads; ///< By `load_index`.
  FixedFlow* flows; ///< By port.
  /// If it is not negative, a port for each slot starts here. Its pressure is the mass that a wall
  /// cell loses.
  int leak_port = -1;
  FixedHeat *port_heat = nullptr,
            *body_heat = nullptr; ///< By port and by slot, if they are wanted.
  double kelvins = 1;
  PoseSample* poses = nullptr; ///< By slot, if they are wanted.
};

/// Sums over the fluid cells. The extremes also cover the bodies that conduct.
struct ScalarTotals {
  double heat = 0;
  double dye = 0, dye_rest = 0; ///< In ExactParts, so that any number of ranks gives one amount.
  double coldest = 1e300, hottest = -1e300;
  double broken = 0; ///< The cells that are not finite.

  EDDY_INLINE void merge(const ScalarTotals& other) {
    *this = {heat + other.heat,
             dye + other.dye,
             dye_rest + other.dye_rest,
             std::min(coldest, other.coldest),
             std::max(hottest, other.hottest),
             broken + other.broken};
  }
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
/// date, so the calls may come in any order. With several ranks, all make each call that is not
/// const together.
class Block : public Interface {
public:
  /// Allocates what new settings and walls need. It changes nothing else.
  virtual void prepare(const BlockSettings& settings, std::optional<WallChange> walls) = 0;
  /// Takes what was just prepared, and multiplies every speed by `ratio`. It cannot fail. Returns
  /// whether the open air has changed its velocity, and all the fluid with it.
  virtual bool commit(double ratio) = 0;
  /// Whether some fluid is cut off from all the open edges among these.
  virtual bool has_sealed_pockets(const EdgeMap& edges) = 0;
  virtual void edit(const FlowEdit& edit) = 0;
  /// Changes only `BodyMotion::seepage`, for each slot.
  virtual void set_seepage(std::span<const double> seepage) = 0;
  /// It may return before the device has finished.
  virtual void advance(int steps, Scheme scheme) = 0;

  /// Valid until the next call that is not const.
  [[nodiscard]] virtual AnyFlowView view() const = 0;
  /// The same with the walls of the Geometry. A moving body then shows as fluid with its velocity.
  [[nodiscard]] virtual AnyFlowView fixed_view() const = 0;
  /// By slot. It waits for the device.
  [[nodiscard]] virtual std::map<int, MovingState> moving_states() const = 0;
  [[nodiscard]] virtual BlockState state() const = 0;
  /// Writes one SeamSample for each cell that is asked for, in the device's memory.
  virtual void read(const SeamRead& read, void* out) const = 0;
  /// Everything that the block holds on the device.
  [[nodiscard]] virtual std::size_t bytes() const = 0;

  // These look at what the next step would do. The pointers are to the device's memory.
  /// Adds this rank's part of each load and flow to `sums`, and returns the magnitude of their
  /// units.
  virtual double add_loads(const FixedSums& sums) const = 0;
  /// Writes the mass that each of this rank's cells would gain, over `speed`, row by row.
  virtual void find_mass_gain(double speed, double* out) const = 0;
  /// Writes, row by row, the populations that leave these cells, or those that stream into them.
  virtual void find_populations(const CellRange& cells, bool arriving,
                                Populations<double>* out) const = 0;
  /// Queues the sums for this rank's part of the edges. The function that it returns waits for
  /// them.
  [[nodiscard]] virtual std::function<EdgeFluxes()> start_edge_fluxes() const = 0;
  /// For this rank's part of the shown cells. No dye may be far above `most_dye`.
  [[nodiscard]] virtual ScalarTotals scalar_totals(double most_dye) const = 0;
  /// Only with two fluids.
  [[nodiscard]] virtual FluidTotals fluid_totals() const = 0;
};

std::unique_ptr<Block> make_block_on(const CpuDevice&, const Geometry&, Precision);
std::unique_ptr<Block> make_block_on(const CudaDevice&, const Geometry&, Precision);

/// The block has no walls and no cells until its first commit. `geometry` must outlive it, and must
/// become the new geometry after each WallChange.
inline std::unique_ptr<Block> make_block(const Device& device, const Geometry& geometry,
                                         Precision precision) {
  return with_concrete(device, [&](auto& on) { return make_block_on(on, geometry, precision); });
}

} // namespace eddyline
