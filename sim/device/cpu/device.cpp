#include "sim/device/cpu/device.hpp"

#include "sim/system/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace eddyline::cpu {
namespace {

/// Calls `work(offset, bytes)` over a range, on every thread if it is large.
template <class Work> void in_blocks(std::size_t bytes, const Work& work) {
  const int blocks = bytes > (std::size_t{1} << 22) ? thread_count() : 1;
#pragma omp parallel for schedule(static) if (blocks > 1)
  for (int i = 0; i < blocks; ++i) {
    const std::size_t from = bytes * i / blocks;
    if (const std::size_t to = bytes * (i + 1) / blocks; to > from) {
      work(from, to - from);
    }
  }
}

} // namespace

void* Device::allocate(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : 64;
  void* data = nullptr;
  if (posix_memalign(&data, alignment, bytes) != 0) {
    throw std::bad_alloc();
  }
  if (alignment == kHugePage) {
    madvise(data, bytes, MADV_HUGEPAGE); // A tile walks up the rows, a new small page each time.
  }
  clear(data, bytes);
  return data;
}

void Device::release(void* data) { std::free(data); }

std::size_t Device::free_bytes() { return std::min(free_host_memory(), free_address_space()); }

void Device::copy(void* to, const void* from, std::size_t bytes) {
  in_blocks(bytes, [&](std::size_t offset, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, count);
  });
}

void Device::copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                       std::size_t run_bytes, std::size_t runs) {
  for (std::size_t i = 0; i < runs; ++i) {
    std::memcpy(static_cast<char*>(to) + (i * to_pitch),
                static_cast<const char*>(from) + (i * from_pitch), run_bytes);
  }
}

void Device::clear(void* data, std::size_t bytes) {
  in_blocks(bytes, [&](std::size_t offset, std::size_t count) {
    std::memset(static_cast<char*>(data) + offset, 0, count);
  });
}

} // namespace eddyline::cpu
