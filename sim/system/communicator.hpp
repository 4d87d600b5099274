// The ranks that share one domain. A single process is a communicator of one, whose calls cost nothing.
#pragma once

#include "sim/bodies/slab.hpp"
#include "sim/system/network.hpp"

#include <cstring>
#include <memory>
#include <numeric>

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

/// What rank 0 may ask the others to join in while it works by itself. See sim/fields/questions.hpp.
enum class Question : std::uint8_t {
  none,
  view,
  velocity,
  arrows,
  cells,
  points,
  loads,
  state,
  hash,
  poisson
};

/// Unless a call says otherwise, every rank makes it at the same point, and all get the same bits.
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
  /// This rank's share of a grid. Throws InputError if there are too many ranks for it.
  [[nodiscard]] Slab slab_of(const Grid& grid) const;

  /// Every rank's value, in order.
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
  /// For values that one rank knows and the others have left at zero.
  template <class T> void fill_in(std::span<T> values) const {
    if (size() > 1) {
      network().overlay(std::as_writable_bytes(values));
    }
  }

  /// Only neighbours wait for each other.
  void start_exchange(std::span<const Transfer> transfers) const;
  void finish_exchange() const { network().wait(); }
  /// `in` must already have the sizes of what the neighbours send.
  template <class T> void exchange(BySeam<std::vector<T>> out, BySeam<std::vector<T>>& in) const {
    start_exchange(std::array{transfer<T>(kAbove, out[kAbove], in[kAbove]),
                           transfer<T>(kBelow, out[kBelow], in[kBelow])});
    finish_exchange();
  }

  /// While this lives, the other ranks take part in a question.
  class [[nodiscard]] Asked {
  public:
    explicit Asked(const Communicator* communicator) : communicator_(communicator) {}
    Asked(const Asked&) = delete;
    Asked(Asked&&) = delete;
    Asked& operator=(const Asked&) = delete;
    Asked& operator=(Asked&&) = delete;
    ~Asked();

  private:
    const Communicator* communicator_;
    int exceptions_ = std::uncaught_exceptions();
  };
  struct Message {
    Question question = Question::none;
    std::vector<std::byte> details;

    template <class T> [[nodiscard]] std::vector<T> as() const {
      std::vector<T> values(details.size() / sizeof(T));
      std::copy(details.begin(), details.end(), reinterpret_cast<std::byte*>(values.data()));
      return values;
    }
  };
  /// Rank 0 goes on by itself, while the others `listen`, until it `rejoin`s them with a result.
  void go_ahead() const { mode_ = Mode::ahead; }
  void rejoin(std::int64_t result) const;
  [[nodiscard]] Message listen() const;
  /// Does nothing unless this rank has gone ahead.
  Asked ask(Question question, std::span<const std::byte> details = {}) const;

  void close() const;
  /// For a rank that has failed. Any but rank 0 hands its message to rank 0, so that only one is
  /// printed, and waits to be ended. It returns if that does not come.
  void hand_over(int status, const std::string& message) const;
  /// Ends every rank. A single process returns.
  void abort(int status) const;

private:
  enum class Mode : std::uint8_t { together, ahead, out_of_step };

  /// Throws if the other ranks would never answer.
  [[nodiscard]] Network& network() const;
  void tell(Message& message) const;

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
  mutable Mode mode_ = Mode::together;
};

} // namespace eddyline
