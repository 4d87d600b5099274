// The MPI ranks that share one domain. With a single process, the calls cost nothing.
#pragma once

#include "sim/system/network.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace eddyline {

/// A rank's two neighbours. The first rank is above the last.
inline constexpr int kAbove = 0, kBelow = 1;
template <class T> using BySeam = std::array<T, 2>;

/// What goes to one neighbour, and where to put what comes from it.
struct Transfer {
  int seam;
  std::span<const std::byte> out;
  std::span<std::byte> in;
};

template <class T> Transfer transfer(int seam, std::span<T> out, std::span<T> in) {
  return {seam, std::as_bytes(out), std::as_writable_bytes(in)};
}

/// Calls are collective unless a comment says otherwise: every rank makes them, with equal results.
class Communicator {
public:
  Communicator() = default;
  static const Communicator& alone();
  /// The ranks that mpirun or srun started. Without a launcher it loads nothing.
  static Communicator launched();

  [[nodiscard]] int rank() const { return place_.rank; }
  [[nodiscard]] int size() const { return place_.ranks; }
  [[nodiscard]] bool is_root() const { return rank() == 0; }
  [[nodiscard]] const Network::Place& place() const { return place_; }

  /// Every rank's value, in the order of the ranks.
  template <class T> [[nodiscard]] std::vector<T> each(const T& own) const {
    return joined(std::span(&own, 1), std::vector(size(), int{sizeof(T)}), true);
  }
  /// Every rank's values, end to end. Without `to_every_rank`, only rank 0 gets them.
  template <class T>
  [[nodiscard]] std::vector<T> join(const std::vector<T>& own, bool to_every_rank = true) const {
    return joined(std::span(own), each(static_cast<int>(own.size() * sizeof(T))), to_every_rank);
  }
  template <class Total> [[nodiscard]] Total merged(const Total& own) const {
    const std::vector<Total> parts = each(own);
    Total total = parts[0];
    std::for_each(parts.begin() + 1, parts.end(), [&](const Total& part) { total.merge(part); });
    return total;
  }
  template <class T> [[nodiscard]] T sum(T own) const {
    const std::vector<T> parts = each(own);
    return std::accumulate(parts.begin() + 1, parts.end(), parts[0]);
  }
  /// The sum over the ranks before this one.
  [[nodiscard]] int sum_before(int own) const;
  [[nodiscard]] bool any(bool own) const { return sum(int{own}) > 0; }
  void add(std::span<std::int64_t> values) const;
  /// Gives every rank all the values. Each value must be zero on all ranks except one.
  template <class T> void fill_in(std::span<T> values) const {
    if (size() > 1) {
      network().overlay(std::as_writable_bytes(values));
    }
  }

  /// Starts transfers with the two neighbouring ranks. The other ranks are not involved.
  void start_exchange(std::span<const Transfer> transfers) const;
  void finish_exchange() const { network().wait(); }
  /// `in` must already have the sizes of what the neighbours send.
  template <class T> void exchange(BySeam<std::vector<T>> out, BySeam<std::vector<T>>& in) const {
    start_exchange(std::array{transfer<T>(kAbove, out[kAbove], in[kAbove]),
                              transfer<T>(kBelow, out[kBelow], in[kBelow])});
    finish_exchange();
  }

  /// Copies the bytes from rank 0 to the other ranks.
  void broadcast(std::span<std::byte> bytes) const { network().broadcast(bytes); }
  /// Set this while the other ranks would not join a collective call. Such a call then throws,
  /// instead of waiting for ever.
  void set_detached(bool detached) const { detached_ = detached; }

  void close() const;
  /// Call it on a rank that has failed. Other ranks send their message to rank 0, so that it is
  /// printed only once, and wait to be ended. It returns if they are not ended in time.
  void report_failure(int status, const std::string& message) const;
  /// Ends every rank. A single process returns.
  void abort(int status) const;

private:
  [[nodiscard]] Network& network() const;

  template <class T>
  [[nodiscard]] std::vector<T> joined(std::span<const T> own, const std::vector<int>& bytes,
                                      bool to_every_rank) const {
    if (size() == 1) {
      return {own.begin(), own.end()};
    }
    std::vector<T> all(to_every_rank || is_root()
                           ? std::accumulate(bytes.begin(), bytes.end(), std::size_t{}) / sizeof(T)
                           : 0);
    network().gather(std::as_bytes(own), bytes, reinterpret_cast<std::byte*>(all.data()),
                     to_every_rank);
    return all;
  }

  std::unique_ptr<Network> network_;
  Network::Place place_;
  mutable bool detached_ = false;
};

} // namespace eddyline
