// How many threads the CPU's loops use.
#pragma once

#include "sim/system/network.hpp"

#include <functional>

namespace eddyline::cpu {

int thread_count();
/// Applies to loops that any thread of the process starts.
void set_thread_count(int threads);

/// Takes this rank's share of the node's cores, within the process's limits, unless OMP_NUM_THREADS
/// is set. The threads start now, so that their stacks no longer count as free memory.
void start_threads(const Network::Place& place);

/// Calls `work(i)` for each i below `count`, in any order, on that many threads. If a call
/// throws, so does this, after the other calls have ended.
void for_each_task(int count, int threads, const std::function<void(int)>& work);

} // namespace eddyline::cpu
