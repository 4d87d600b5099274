#pragma once

#include "sim/fields/markers.hpp"
#include "sim/fields/questions.hpp"
#include "sim/fields/sample_queue.hpp"
#include "sim/fields/stencil.hpp"
#include "sim/solvers/poisson/poisson_solves.hpp"

namespace eddyline {

/// Where the caller wants a result.
enum class Memory : std::uint8_t { host, device };

/// The arrays that a checkpoint holds, besides the markers.
enum class StateArray : std::uint8_t {
  cells, ///< See BlockState. This and the next are saved for one level after another.
  outflow,
  watched,  ///< For every few rows, the velocities that `change` is measured from.
  averages, ///< For each row, nx of CellAverage.
};

/// Everything that is read from a flow, or that the flow carries. Values are in lattice units.
///
/// The const calls read the whole domain, whichever ranks hold it. Either all ranks make such a
/// call, or rank 0 makes it inside `on_root`. Only rank 0 gets its `out` written.
class Fields {
public:
  explicit Fields(const Flow& flow);

  void sample(const Formula& formula, const ViewWindow& window, ViewSample* out,
              Memory where) const;
  void sample_velocity(const ViewWindow& window, Point* out, Memory where) const;
  void draw_arrows(const SeedGrid& seeds, LineVertex* out, Memory where) const;
  /// Zero in a solid.
  [[nodiscard]] std::vector<CellSample> at_cells(std::span<const LevelCell> cells) const;
  /// In SI units.
  [[nodiscard]] std::vector<PointFlow> at_points(std::span<const SamplePoint> points) const;
  /// By slot.
  [[nodiscard]] std::vector<Load> loads() const;
  /// Brings the scene's Poisson solves up to date. `sample` shows what they last gave.
  void update_poisson() const;
  /// Call it before sampling the whole of a coarser level.
  void fill_idle_cells() const;
  /// Every rank calls it. Rank 0 does the work, and all get its result.
  std::int64_t on_root(const std::function<std::int64_t()>& work) const;

  // These need a single rank.
  /// Writes the whole domain to every `stride`-th place, in the device's memory.
  void sample_in_si(const Formula& formula, const InSi& in_si, float* out, int stride) const;
  void draw_streamlines(const SeedGrid& seeds, LineVertex* out, Memory where) const;
  void draw_tracers(LineVertex* out, Memory where) const;
  void splat_tracers(const PixelGrid& pixels, SmokeColor* out, Memory where) const;
  /// The window counts the smoke's own cells.
  void sample_smoke(const ViewWindow& window, SmokeColor* out, Memory where) const;

  // All ranks make these calls together, and not inside `on_root`.
  /// It also remembers the flow, for the `change` of the next call.
  std::pair<Totals, EdgeFluxes> totals();
  [[nodiscard]] ScalarTotals scalar_totals() const;
  [[nodiscard]] FluidTotals fluid_totals() const { return flow_.block.fluid_totals(); }
  /// The mass that interpolation loses at a wall cell in a step, on average, for each slot.
  std::vector<double> wall_leaks();
  void queue_sample(SampleQueue& queue) const { queue.add(flow_.levels, *kernels_); }
  /// Adds the flow to the averages as their `count`-th sample, counted from 1. 0 frees them.
  void average(std::int64_t count);

  /// Covers the stored values of the fluid cells in the core of each level, but not of idle cells.
  [[nodiscard]] std::string state_hash() const;
  /// Calls `write` with each band of an array's rows, in order. The rows have no padding.
  void save(StateArray array, const std::function<void(std::span<const std::byte>)>& write) const;
  /// Calls `read` to fill each band of this rank's rows. The offset is that of the band among the
  /// bytes that `save` gives. Returns the number of those bytes. With no `read`, it only exchanges
  /// the halos. `saved_values` are the `cell_values` of saved cells, if those may differ from ours.
  using ReadBand = std::function<void(Rows rows, std::size_t offset, std::span<std::byte> bytes)>;
  std::size_t load(StateArray array, const ReadBand& read, std::span<const int> saved_values = {});
  /// How many values a cell of each level stores.
  [[nodiscard]] std::vector<int> cell_values() const;

  [[nodiscard]] AnyFlowView view() const { return flow_.block.view(); }
  [[nodiscard]] const PoissonSolves& poisson() const { return poisson_; }
  [[nodiscard]] PoissonSolves& poisson() { return poisson_; }
  [[nodiscard]] const Markers& markers() const { return markers_; }
  [[nodiscard]] Markers& markers() { return markers_; }
  /// Everything that the block and its fields hold on this rank's device.
  [[nodiscard]] std::size_t bytes() const;

private:
  struct SavedRows {
    StateArray array;
    int level;
    Rows rows;
  };
  struct FieldRequest {
    Formula formula;
    ViewWindow window;
  };

  template <class T, class Work>
  void fill(std::size_t count, T* out, Memory where, const Work& work) const;
  template <class T, class Work>
  void collect(Rows lines, std::size_t width, T* out, Memory where, const Work& work) const;
  template <class T, class Work>
  void collect(const ViewWindow& window, T* out, Memory where, const Work& work) const;
  void answer(const Questions::Message& message) const;
  [[nodiscard]] DeviceRows rows_of(StateArray array, int level) const;
  [[nodiscard]] int levels_with(StateArray array) const;
  [[nodiscard]] std::vector<std::uint64_t> row_hashes(int level) const;
  [[nodiscard]] std::vector<std::byte> read_band(const SavedRows& band) const;
  [[nodiscard]] Rows watched_rows() const;

  Flow flow_;
  std::unique_ptr<FieldKernels> kernels_;
  Markers markers_;
  WatchedCells watched_{};
  Buffer<Point> watched_velocities_{flow_.device};
  Buffer<CellAverage> averages_{flow_.device};
  std::int64_t average_count_ = 0;

  // Working state of the const calls. None of it changes the flow.
  mutable PoissonSolves poisson_{flow_};
  mutable Questions questions_{flow_.device.communicator()};
  mutable SampleQueue queue_{flow_.device};
  mutable Buffer<std::byte> staged_{flow_.device};
};

} // namespace eddyline
