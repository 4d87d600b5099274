// What a Simulation asks of the hardware: operations on whole arrays, in lattice units.
// With several ranks, all make each call together, except those that speak of own rows.
#pragma once

#include "sim/bodies/pockets.hpp"
#include "sim/bodies/slab.hpp"
#include "sim/fields/totals.hpp"
#include "sim/model/boundary.hpp"
#include "sim/model/collision.hpp"
#include "sim/scene/scene.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace eddyline {

class Geometry;
struct AnyLattice;

enum class Scheme : std::uint8_t { tiled, fused, split };

/// A number of steps that every device's tiled pass divides.
inline constexpr int kWholePasses = 8;

/// The pressure of fluid at rest, as an excess density. Forces include it, but the cells do not
/// hold it.
struct StillDensity {
  double at_origin = 0;
  Vec2 slope;

  [[nodiscard]] constexpr double at(Vec2 cell) const { return at_origin + dot(slope, cell); }
};

struct LatticeSettings {
  Collision collision = Collision::regularized;
  double tau = 1;
  EddyViscosity eddy;
  bool viscous_rules = false; ///< See Boundaries.
  Vec2 force;
  StillDensity still;
  /// A power of two that no excess density passes. It scales the sums in fixed point.
  double magnitude = 1;
  double blend = 1; ///< The ramp's, for the step that comes next.
  std::array<EdgeRule<double>, kSides> edges{};
  std::vector<BodyMotion<double>> bodies; ///< By slot.
  std::vector<InletLinks<double>> inlets; ///< By edge_index.
  Vec2 fresh_velocity;                    ///< Of cells that stop being solid.
};

/// How far each ramped value has come, as a function of the step number alone.
struct Ramp {
  std::int64_t start = 0, length = 0;

  [[nodiscard]] double blend(std::int64_t step) const {
    if (step >= start + length) {
      return 1;
    }
    const double s = static_cast<double>(step - start) / static_cast<double>(length);
    return s * s * (3 - (2 * s));
  }
};

struct InitialFlow {
  int inlet = -1;          ///< The side whose stream fills the domain, if any.
  bool profiled = false;   ///< The stream has that inlet's profile.
  Vec2 drift;              ///< A uniform velocity.
  double taylor_green = 0; ///< Peak speed of one period of Taylor and Green's vortices.
  double shear = 0, shear_wavelength = 1; ///< The speed each side of two wavy shear layers.
  Vec2 eddy_center;
  double eddy_radius = 1, eddy_speed = 0;
};

/// Every `stride`-th cell of a rectangle, for the screen.
struct ViewWindow {
  int x0 = 0, y0 = 0, stride = 1, width = 0, height = 0;
  Quantity quantity = Quantity::speed;
};

/// Both are zero in a solid, so that interpolating the two and dividing ignores solids.
struct ViewSample {
  float value, fluid;
};

enum class Memory : std::uint8_t { host, device };

/// The fluid's push on a body. The moment is counter-clockwise, about its pivot.
struct Load {
  double fx = 0, fy = 0, moment = 0;
};

/// One sample after another.
struct FlowSamples {
  std::vector<Load> loads;           ///< By slot.
  std::vector<Moments<double>> flow; ///< By cell.
};

/// Running means of a cell's flow, and the summed squares of its velocity's departures from them.
struct CellAverage {
  float density, ux, uy, squares;
};

/// The arrays that together are a flow's state.
enum class StateArray : std::uint8_t {
  populations, ///< For each row, nine runs of nx values in the lattice's precision.
  outflow,     ///< One row: a double for each edge cell. Other ranks' cells are read as zero.
  watched,     ///< For every few rows, the velocities that `change` is measured from.
  averages,    ///< For each row, nx of CellAverage.
};

class Backend {
public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend(Backend&&) = delete;
  Backend& operator=(const Backend&) = delete;
  Backend& operator=(Backend&&) = delete;
  virtual ~Backend() = default;

  virtual void configure(const LatticeSettings& settings) = 0;
  /// `geometry` must outlive the back end.
  virtual void update_walls(const Geometry& geometry, std::span<const int> tiles) = 0;
  virtual void initialise(const InitialFlow& flow) = 0;
  /// Converts the flow to a time step `ratio` times as long. Call it before `configure`.
  virtual void rescale(double ratio) = 0;
  virtual void set_pockets(const SealedPockets& pockets) = 0;
  /// Gives each of those pockets the mass that it has at rest.
  virtual void restore_pockets() = 0;
  /// Changes the velocity at a place, by a pair of eddies with no divergence.
  virtual void stir(Vec2 center, double radius, Vec2 change) = 0;
  /// Lets each outlet take its present outflow for the usual one.
  virtual void match_outflow() = 0;
  /// For kernels of other folders, on the same device. Valid until the next call that changes
  /// anything.
  [[nodiscard]] virtual AnyLattice view() const = 0;

  /// Takes `count` steps on from step number `first`. It may return before they are done.
  virtual void advance(std::int64_t first, int count, Scheme scheme, const Ramp& ramp) = 0;
  virtual void finish() = 0;
  /// Sends the neighbouring ranks their halos. All but `write_rows` and `rescale` do so themselves.
  virtual void exchange_halos() = 0;

  // Measurements. `blend` is the ramp's, for the step that comes next.
  /// The window lies in this rank's own rows.
  virtual void sample(const ViewWindow& window, double blend, ViewSample* out, Memory where) = 0;
  /// Zero in a solid.
  virtual std::vector<Moments<double>> flow_at(std::span<const Cell> cells) = 0;
  /// By slot.
  virtual std::vector<Load> loads(double blend) = 0;
  /// The same two without a wait for each. Neither may be called between opening and taking.
  virtual void open_samples(std::span<const Cell> cells, int capacity) = 0;
  virtual void queue_sample(double blend) = 0;
  virtual FlowSamples take_samples() = 0;
  /// Also remembers the flow, for the next call's `change`.
  virtual Totals totals(double blend) = 0;
  /// Mass per step, positive outwards.
  virtual EdgeFluxes edge_fluxes(double blend) = 0;

  /// Adds the flow to the averages as their `count`-th sample, from 1. 0 frees them.
  virtual void average(std::int64_t count) = 0;

  [[nodiscard]] virtual std::size_t row_bytes(StateArray array) const = 0;
  [[nodiscard]] virtual int row_count(StateArray array) const = 0;
  /// Those that this rank may read and write.
  [[nodiscard]] virtual Rows own_rows(StateArray array) const = 0;
  virtual void read_rows(StateArray array, int first, std::span<std::byte> rows) = 0;
  virtual void write_rows(StateArray array, int first, std::span<const std::byte> rows) = 0;

  /// Keeps a copy of the flow on the device. False if there is no room.
  virtual bool keep_snapshot() = 0;
  virtual void restore_snapshot() = 0;

  /// Everything held on the device.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

} // namespace eddyline
