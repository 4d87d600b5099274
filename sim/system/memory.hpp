#pragma once

#include <cstddef>
#include <filesystem>

namespace eddyline {

/// Bytes that are free on the machine and within the limits of the process's control groups, read
/// from the `proc` and `sys` folders under `root`. Other processes may use this memory too.
std::size_t free_host_memory(const std::filesystem::path& root = "/");

/// Bytes that `ulimit -v` and `ulimit -d` leave for a grid. The largest number if neither is set.
std::size_t free_address_space();

/// The address space that each new thread's stack takes.
std::size_t thread_stack_bytes();

/// Under `ulimit -v`, stops malloc from reserving 64 MB of address space for each thread.
void share_one_heap_if_limited();

} // namespace eddyline
