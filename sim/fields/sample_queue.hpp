#pragma once

#include "sim/core/no_value.hpp"
#include "sim/fields/field_kernels.hpp"
#include "sim/lattice/levels.hpp"

#include <set>

namespace eddyline {

struct PortFlow {
  double inflow;  ///< Mass per step.
  double density; ///< The mean excess density, with the still pressure above its datum.
};

/// What a port or a body gives the fluid, in kelvins and the domain's cells.
struct HeatFlow {
  double flow, length;
  double temperature; ///< The mean in a body that conducts.
};

/// How many sums each sample has.
struct SumCounts {
  int slots, ports;
  bool leak = false;  ///< One more port for each slot has its leak: see FixedSums.
  double kelvins = 0; ///< The size of the temperatures, if the flows of heat are wanted.
  bool poses = false;
};

/// Several samples, one after another, in lattice units.
struct FlowSamples {
  std::vector<Load> loads; ///< By `load_index`.
  std::vector<PortFlow> ports;
  std::vector<CellSample> flow;    ///< By cell. Zero in a solid.
  std::vector<HeatFlow> heat;      ///< By port, and then by slot.
  std::vector<PoseSample> poses{}; ///< By slot.
};

/// Keeps samples of forces and cells on the device until they are fetched together. On a small
/// grid, waiting for each sample would take as long as the steps between two samples.
class SampleQueue {
public:
  explicit SampleQueue(const Device& device)
      : cells_(device), flow_(device), loads_(device), ports_(device), heat_(device),
        poses_(device) {}

  /// Empties the queue, and makes room for `capacity` samples of these cells. With `sums`, each
  /// sample has the loads and the ports' flows too.
  void open(std::optional<SumCounts> sums, std::span<const LevelCell> cells, int capacity) {
    load_count_ = sums ? load_index(sums->slots) : 0;
    port_count_ = sums ? sums->ports + (sums->leak ? sums->slots : 0) : 0;
    leak_port_ = sums && sums->leak ? sums->ports : -1;
    kelvins_ = sums ? sums->kelvins : 0;
    heat_count_ = sums && kelvins_ > 0 ? port_count_ + sums->slots : 0;
    pose_count_ = sums && sums->poses ? sums->slots : 0;
    poses_.reserve(capacity * pose_count_);
    cell_count_ = cells.size();
    magnitudes_.clear();
    cells_.assign(cells);
    levels_.clear();
    for (const LevelCell& cell : cells) {
      levels_.insert(cell.level);
    }
    flow_.reserve(capacity * cell_count_);
    flow_.clear();
    loads_.reserve(capacity * load_count_);
    loads_.clear();
    ports_.reserve(capacity * port_count_);
    ports_.clear();
    heat_.reserve(capacity * heat_count_);
    heat_.clear();
  }

  void add(const Levels& levels, const FieldKernels& kernels) {
    const std::size_t queued = magnitudes_.size();
    FixedSums sums{loads_.data() + (queued * load_count_), ports_.data() + (queued * port_count_),
                   leak_port_};
    if (heat_count_ > 0) {
      sums.port_heat = heat_.data() + (queued * heat_count_);
      sums.body_heat = sums.port_heat + port_count_;
      sums.kelvins = kelvins_;
    }
    sums.poses = pose_count_ > 0 ? poses_.data() + (queued * pose_count_) : nullptr;
    magnitudes_.push_back(load_count_ > 0 ? levels.add_loads(sums) : 1);
    for (const int level : levels_) {
      if (levels[level].is_split() || flow_.device().communicator().is_root()) {
        kernels.gather(levels[level].block->fixed_view(), level, cells_.span().first(cell_count_),
                       flow_.data() + (queued * cell_count_));
      }
    }
  }

  /// All ranks call it together.
  [[nodiscard]] FlowSamples fetch() const {
    const Device& device = loads_.device();
    FlowSamples samples{{}, {}, flow_.download(magnitudes_.size() * cell_count_), {}};
    samples.poses = poses_.download(magnitudes_.size() * pose_count_);
    device.communicator().fill_in(std::span(samples.flow));
    for_sums(loads_, load_count_, [&](const std::int64_t* sums, double magnitude) {
      const double unit = FixedLoad::kForceUnit * magnitude;
      samples.loads.push_back({double(sums[0]) * unit, double(sums[1]) * unit,
                               double(sums[2]) * FixedLoad::kMomentUnit * magnitude,
                               double(sums[3]) * unit});
    });
    for_sums(ports_, port_count_, [&](const std::int64_t* sums, double magnitude) {
      const double unit = FixedLoad::kForceUnit * magnitude;
      const double span = double(sums[2]) * FixedFlow::kLengthUnit;
      samples.ports.push_back(
          {double(sums[0]) * unit, span > 0 ? double(sums[1]) * unit / span : kNoValue});
    });
    if (heat_count_ > 0) {
      for_sums(heat_, heat_count_, [&](const std::int64_t* sums, double /*magnitude*/) {
        samples.heat.push_back(
            {double(sums[0]) * FixedHeat::kFlowUnit * kelvins_, double(sums[3]) * FixedHeat::kUnit,
             sums[2] > 0 ? kelvins_ * double(sums[1]) / double(sums[2]) : kNoValue});
      });
    }
    return samples;
  }

private:
  /// Adds up the ranks' parts, and calls `visit(the numbers of one Fixed, its magnitude)` for each.
  template <class Fixed, class Visit>
  void for_sums(const Buffer<Fixed>& buffer, std::size_t in_sample, const Visit& visit) const {
    constexpr std::size_t kParts = sizeof(Fixed) / sizeof(std::int64_t);
    std::vector<std::int64_t> sums(kParts * magnitudes_.size() * in_sample);
    buffer.device().copy(sums.data(), buffer.data(), std::span(sums).size_bytes());
    buffer.device().communicator().add(sums);
    for (std::size_t i = 0; i < sums.size(); i += kParts) {
      visit(&sums[i], magnitudes_[i / (kParts * in_sample)]);
    }
  }

  std::size_t load_count_ = 0, port_count_ = 0, heat_count_ = 0, pose_count_ = 0, cell_count_ = 0;
  double kelvins_ = 0;
  int leak_port_ = -1;
  std::vector<double> magnitudes_; ///< By queued sample.
  std::set<int> levels_;           ///< Those that have some of the cells.
  Buffer<LevelCell> cells_;
  Buffer<CellSample> flow_;
  Buffer<FixedLoad> loads_;
  Buffer<FixedFlow> ports_;
  Buffer<FixedHeat> heat_;
  Buffer<PoseSample> poses_;
};

} // namespace eddyline
