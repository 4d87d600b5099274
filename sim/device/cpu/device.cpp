#include "sim/device/cpu/device.hpp"

#include "sim/core/error.hpp"
#include "sim/system/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <new>

namespace eddyline {
namespace {

/// Calls `work(offset, bytes)` over a range, on every thread if it is large.
template <class Work> void in_parts(std::size_t bytes, const Work& work) {
  const int parts = bytes > (std::size_t{1} << 22) ? cpu::thread_count() : 1;
#pragma omp parallel for schedule(static) if (parts > 1)
  for (int i = 0; i < parts; ++i) {
    const std::size_t from = bytes * i / parts;
    if (const std::size_t to = bytes * (i + 1) / parts; to > from) {
      work(from, to - from);
    }
  }
}

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (const auto colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

} // namespace

std::string CpuDevice::name() const {
  const int threads = cpu::thread_count();
  return processor_name() + ", " + std::to_string(threads) +
         (threads == 1 ? " thread, " : " threads, ") + std::string(cpu::instruction_set());
}

void* CpuDevice::allocate(std::size_t bytes) const {
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : 64;
  void* data = nullptr;
  if (posix_memalign(&data, alignment, bytes) != 0) {
    throw std::bad_alloc();
  }
  if (alignment == kHugePage) {
    madvise(data, bytes, MADV_HUGEPAGE); // Otherwise each row of a tile is on another page.
  }
  clear(data, bytes);
  return data;
}

void CpuDevice::release(void* data) const { std::free(data); }

std::size_t CpuDevice::free_bytes() const {
  // The ranks of a node share its memory, but each has its own address space.
  const std::size_t shared = free_host_memory();
  return std::min(shared, std::min(shared, free_address_space()) * sharers());
}

void CpuDevice::queue_copy(void* to, const void* from, std::size_t bytes) const {
  in_parts(bytes, [&](std::size_t offset, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, count);
  });
}

void CpuDevice::copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                          std::size_t run_bytes, std::size_t runs) const {
  for (std::size_t i = 0; i < runs; ++i) {
    std::memcpy(static_cast<char*>(to) + (i * to_pitch),
                static_cast<const char*>(from) + (i * from_pitch), run_bytes);
  }
}

void CpuDevice::clear(void* data, std::size_t bytes) const {
  in_parts(bytes, [&](std::size_t offset, std::size_t count) {
    std::memset(static_cast<char*>(data) + offset, 0, count);
  });
}

std::shared_ptr<Device> open_cpu(const Communicator& communicator) {
  if (!cpu::processor_suits_build()) {
    throw InputError("this copy was built for processors with " +
                     std::string(cpu::instruction_set()) +
                     ". Build it on this machine, or with EDDYLINE_SIMD=all");
  }
  share_one_heap_if_limited();
  cpu::start_threads(communicator.place());
  return std::make_shared<CpuDevice>(communicator, communicator.place().ranks_on_node);
}

#if !EDDYLINE_CUDA
std::shared_ptr<Device> open_cuda(const Communicator& /*communicator*/) {
  throw InputError("this build was made without CUDA");
}
#endif

} // namespace eddyline
