#pragma once

#include "sim/device/buffer.hpp"
#include "sim/lattice/loads.hpp"
#include "sim/system/communicator.hpp"

namespace eddyline {

/// Keeps samples of forces and cells on the device until they are fetched together. On a small
/// grid, waiting for each one would take as long as the steps between them.
template <class Device> class Sampler {
public:
  void open(std::size_t slots, std::span<const Cell> cells, int capacity) {
    slots_ = slots;
    cell_count_ = cells.size();
    queued_ = 0;
    magnitudes_.clear();
    cells_.assign(cells);
    flow_.reserve(capacity * cell_count_);
    loads_.reserve(capacity * slots);
    Device::clear(loads_.data(), capacity * slots * sizeof(FixedLoad));
  }

  [[nodiscard]] bool reads_cells() const { return cell_count_ > 0; }

  /// For the samples that are queued from now on.
  void set_scales(const StillDensity& still, double magnitude) {
    still_ = still;
    magnitude_ = magnitude;
  }

  template <class Real> void queue(const Lattice<Real>& lattice, Real blend, int wall_records) {
    magnitudes_.push_back(magnitude_);
    Device::for_each(
        slots_ > 0 ? wall_records : 0, 1,
        AddLoads<Real>{lattice, blend, still_, 1 / magnitude_, loads_.data() + (queued_ * slots_)});
    Device::for_each(
        static_cast<int>(cell_count_), 1,
        GatherFlow<Real>{lattice, cells_.data(), flow_.data() + (queued_ * cell_count_)});
    ++queued_;
  }

  [[nodiscard]] FlowSamples take(const Communicator& communicator) const {
    FlowSamples samples{{}, flow_.download(queued_ * cell_count_)};
    communicator.fill_in(std::span(samples.flow));
    std::vector<std::int64_t> sums(3 * queued_ * slots_);
    Device::copy(sums.data(), loads_.data(), queued_ * slots_ * sizeof(FixedLoad));
    communicator.add(sums);
    for (std::size_t i = 0; i < sums.size(); i += 3) {
      const double magnitude = magnitudes_[i / (3 * slots_)];
      samples.loads.push_back({double(sums[i]) * FixedLoad::kForceUnit * magnitude,
                               double(sums[i + 1]) * FixedLoad::kForceUnit * magnitude,
                               double(sums[i + 2]) * FixedLoad::kMomentUnit * magnitude});
    }
    return samples;
  }

private:
  std::size_t slots_ = 0, cell_count_ = 0, queued_ = 0;
  StillDensity still_;
  double magnitude_ = 1;
  std::vector<double> magnitudes_; ///< By queued sample.
  Buffer<Device, Cell> cells_;
  Buffer<Device, Moments<double>> flow_;
  Buffer<Device, FixedLoad> loads_;
};

} // namespace eddyline
