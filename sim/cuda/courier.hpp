#pragma once

#include "sim/cuda/pinned.hpp"
#include "sim/cuda/side_stream.hpp"
#include "sim/ranks/team.hpp"

#include <optional>

namespace eddyline::cuda {

/// Trades parcels of the GPU's memory with the neighbouring ranks: directly if MPI can reach it,
/// and otherwise through pinned memory on the host.
class Courier {
public:
  explicit Courier(const Team& team) : team_(&team) {}

  /// The parcels leave once the work that the GPU has been given so far is done.
  void start(std::span<const Parcel> parcels);
  /// Work that it is given after this sees what came.
  void finish();

private:
  const Team* team_;
  std::optional<SideStream> stream_;
  std::vector<Parcel> parcels_, staged_;
  Pinned pinned_;
};

} // namespace eddyline::cuda
