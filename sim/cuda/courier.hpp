#pragma once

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
  struct Unpin {
    void operator()(std::byte* data) const { cudaFreeHost(data); }
  };

  const Team* team_;
  std::optional<SideStream> stream_;
  std::vector<Parcel> parcels_, staged_;
  std::unique_ptr<std::byte, Unpin> pinned_;
  std::size_t pinned_bytes_ = 0;
};

} // namespace eddyline::cuda
