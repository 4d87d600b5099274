#pragma once

#include "sim/device/cuda/pinned.hpp"
#include "sim/device/cuda/side_stream.hpp"
#include "sim/system/communicator.hpp"

#include <optional>

namespace eddyline::cuda {

/// Trades transfers of the GPU's memory with the neighbouring ranks: directly if MPI can reach it,
/// and otherwise through pinned memory on the host.
class HaloExchange {
public:
  explicit HaloExchange(const Communicator& communicator) : communicator_(&communicator) {}

  /// The transfers leave once the work that the GPU has been given so far is done.
  void start(std::span<const Transfer> transfers);
  /// Work that it is given after this sees what came.
  void finish();

private:
  const Communicator* communicator_;
  std::optional<SideStream> stream_;
  std::vector<Transfer> transfers_, staged_;
  Pinned pinned_;
};

} // namespace eddyline::cuda
