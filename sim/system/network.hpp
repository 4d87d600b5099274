// The MPI operations that Eddyline needs. MPI is slow to load, so it is behind this interface, in a
// module that is opened only when an MPI launcher started the process.
#pragma once

#include "sim/core/interface.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>

namespace eddyline {

/// Another rank has failed. Any call that waits may throw it on rank 0.
struct RankFailure : std::exception {
  RankFailure(int exit_status, std::string text) : status(exit_status), message(std::move(text)) {}
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  int status;
  std::string message;
};

class Network : public Interface {
public:
  struct Place {
    int rank = 0, ranks = 1, rank_on_node = 0, ranks_on_node = 1;
    bool reaches_gpus = false; ///< Whether buffers may be in a GPU's memory.
    /// This rank's share of the cores that it may run on. Other ranks may use the same cores.
    std::optional<int> cores;
  };

  [[nodiscard]] virtual Place place() const = 0;

  // Collective operations: every rank must call them together.
  virtual void gather(std::span<const std::byte> own, std::span<const int> sizes, std::byte* all,
                      bool to_every_rank) = 0;
  virtual void add(std::span<std::int64_t> values) = 0;
  /// Bitwise or.
  virtual void overlay(std::span<std::byte> bytes) = 0;
  /// Sends from rank 0 to all ranks. During a long wait, the other ranks sleep.
  virtual void broadcast(std::span<std::byte> bytes) = 0;
  virtual void close() = 0;

  // These two return at once, and `wait` completes them.
  virtual void send(int to, int tag, std::span<const std::byte> bytes) = 0;
  virtual void receive(int from, int tag, std::span<std::byte> bytes) = 0;
  virtual void wait() = 0;

  /// Sends the failure to rank 0, which then throws it.
  virtual void report(const RankFailure& failure) = 0;
  [[noreturn]] virtual void abort(int status) = 0;
};

} // namespace eddyline

/// The only symbol that the module exports. The caller owns the result.
extern "C" eddyline::Network* eddyline_open_network();
