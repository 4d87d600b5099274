#include "sim/device/cpu/threads.hpp"

#include "sim/system/control_group.hpp"
#include "sim/system/memory.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace eddyline::cpu {
namespace {

/// 0 leaves the number to OpenMP.
std::atomic<int> chosen_threads = 0;

/// OpenMP ends the program if it cannot start a thread, so this tests how many threads can start.
int startable_threads(int most) {
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::scoped_lock closed(gate);
  try {
    while (std::ssize(threads) < most) {
      threads.emplace_back([&gate] { const std::scoped_lock passed(gate); });
    }
  } catch (const std::system_error&) {
    return static_cast<int>(threads.size());
  }
  return most;
}

int threads_within_limits(const Network::Place& place) {
  int threads = std::min(omp_get_max_threads(), place.cores.value_or(omp_get_num_procs()));
  threads = std::min(threads, core_quota().value_or(INT_MAX) / place.ranks_on_node);
  // Stacks may take an eighth of the address space.
  threads = static_cast<int>(
      std::min<std::size_t>(threads, free_address_space() / 8 / thread_stack_bytes()));
  // The window steps on a thread of its own, which OpenMP gives a second team of threads. A batch
  // on a GPU takes twice the threads too.
  constexpr int kOtherThreads = 4;
  return threads > 1
             ? std::max((startable_threads((2 * threads) + kOtherThreads) - kOtherThreads) / 2, 1)
             : 1;
}

} // namespace

int thread_count() {
  // OpenMP stores the thread count separately for each thread that starts loops.
  if (const int chosen = chosen_threads; chosen > 0 && chosen != omp_get_max_threads()) {
    omp_set_num_threads(chosen);
  }
  return omp_get_max_threads();
}

void set_thread_count(int threads) {
  chosen_threads = threads;
  omp_set_num_threads(threads);
}

void start_threads(const Network::Place& place) {
  static std::once_flag once;
  std::call_once(once, [&] {
    if (secure_getenv("OMP_NUM_THREADS") == nullptr) {
      if (const int threads = threads_within_limits(place); threads < omp_get_max_threads()) {
        set_thread_count(threads);
      }
    }
#pragma omp parallel
    {
#pragma omp barrier
    }
  });
}

void for_each_task(int count, int threads, const std::function<void(int)>& work) {
  std::exception_ptr failure; // An exception must not leave an OpenMP loop.
#pragma omp parallel for schedule(dynamic) num_threads(std::clamp(count, 1, threads))
  for (int i = 0; i < count; ++i) {
    try {
      work(i);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

} // namespace eddyline::cpu
