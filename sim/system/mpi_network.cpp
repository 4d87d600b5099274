#include "sim/system/network.hpp"

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

namespace eddyline {
namespace {

/// This rank's share of the cores. Each core is divided equally among the ranks that may run on it.
int share_of_cores(MPI_Comm node) {
  cpu_set_t own{};
  if (sched_getaffinity(0, sizeof(own), &own) != 0) {
    std::memset(&own, 0xff, sizeof(own)); // There are more cores than the set can hold.
  }
  std::array<int, CPU_SETSIZE> users{};
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  }
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node);
  double share = 1e-6; // The small start value guards against rounding down.
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
  }
  return std::max(static_cast<int>(share), 1);
}

/// Every MPI call is non-blocking, so that rank 0 can receive a failure notice while it waits.
class MpiNetwork final : public Network {
public:
  MpiNetwork() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.ranks);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place_.rank_on_node);
    MPI_Comm_size(node, &place_.ranks_on_node);
    place_.cores = share_of_cores(node);
    MPI_Comm_free(&node);
#ifdef MPIX_CUDA_AWARE_SUPPORT
    place_.reaches_gpus = MPIX_Query_cuda_support() == 1;
#endif
    if (place_.rank == 0) {
      MPI_Irecv(&notice_, sizeof(notice_), MPI_BYTE, MPI_ANY_SOURCE, kFailureTag, MPI_COMM_WORLD,
                requests_.data());
    }
  }

  [[nodiscard]] Place place() const override { return place_; }

  void gather(std::span<const std::byte> own, std::span<const int> sizes, std::byte* all,
              bool to_every_rank) override {
    std::vector<int> starts(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    if (to_every_rank) {
      MPI_Iallgatherv(own.data(), count(own), MPI_BYTE, all, sizes.data(), starts.data(), MPI_BYTE,
                      MPI_COMM_WORLD, request());
    } else {
      MPI_Igatherv(own.data(), count(own), MPI_BYTE, all, sizes.data(), starts.data(), MPI_BYTE, 0,
                   MPI_COMM_WORLD, request());
    }
    wait();
  }

  void add(std::span<std::int64_t> values) override {
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), count(values), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD,
                   request());
    wait();
  }

  void overlay(std::span<std::byte> bytes) override {
    MPI_Iallreduce(MPI_IN_PLACE, bytes.data(), count(bytes), MPI_BYTE, MPI_BOR, MPI_COMM_WORLD,
                   request());
    wait();
  }

  void broadcast(std::span<std::byte> bytes) override {
    using namespace std::chrono_literals;
    MPI_Request* pending = request();
    MPI_Ibcast(bytes.data(), count(bytes), MPI_BYTE, 0, MPI_COMM_WORLD, pending);
    const auto start = std::chrono::steady_clock::now();
    for (int done = place_.rank == 0 ? 1 : 0; done == 0;) {
      MPI_Test(pending, &done, MPI_STATUS_IGNORE);
      if (done == 0 && std::chrono::steady_clock::now() - start > 5ms) {
        std::this_thread::sleep_for(500us);
      }
    }
    wait();
  }

  void close() override {
    MPI_Ibarrier(MPI_COMM_WORLD, request());
    wait();
    if (place_.rank == 0) {
      MPI_Cancel(requests_.data());
      MPI_Wait(requests_.data(), MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
  }

  void send(int to, int tag, std::span<const std::byte> bytes) override {
    MPI_Isend(bytes.data(), count(bytes), MPI_BYTE, to, tag, MPI_COMM_WORLD, request());
  }
  void receive(int from, int tag, std::span<std::byte> bytes) override {
    MPI_Irecv(bytes.data(), count(bytes), MPI_BYTE, from, tag, MPI_COMM_WORLD, request());
  }

  void wait() override {
    while (requests_.size() > 1) {
      if (requests_.back() == MPI_REQUEST_NULL) {
        requests_.pop_back();
        continue;
      }
      int done = 0;
      MPI_Waitany(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUS_IGNORE);
      if (done == 0) {
        throw RankFailure(notice_.status, notice_.message.data());
      }
    }
  }

  void report(const RankFailure& failure) override {
    notice_.status = failure.status;
    failure.message.copy(notice_.message.data(), notice_.message.size() - 1);
    MPI_Send(&notice_, sizeof(notice_), MPI_BYTE, 0, kFailureTag, MPI_COMM_WORLD);
  }

  [[noreturn]] void abort(int status) override {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
  }

private:
  static constexpr int kFailureTag = 1000;

  template <class T> static int count(std::span<T> values) {
    return static_cast<int>(values.size());
  }
  MPI_Request* request() { return &requests_.emplace_back(); }

  Place place_;
  /// A failure notice. It is small enough for MPI to send before a matching receive is posted.
  struct {
    int status = 0;
    std::array<char, 1024> message{};
  } notice_;
  std::vector<MPI_Request> requests_{MPI_REQUEST_NULL}; ///< The first is for the failure notice.
};

} // namespace
} // namespace eddyline

eddyline::Network* eddyline_open_network() { return new eddyline::MpiNetwork; }
