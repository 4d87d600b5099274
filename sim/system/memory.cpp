#include "sim/system/memory.hpp"

#include "sim/system/control_group.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace eddyline {
namespace {

std::optional<std::size_t> number_after(std::string_view key, const std::filesystem::path& file) {
  std::ifstream words(file);
  for (std::string word; words >> word;) {
    if (std::size_t number = 0; word == key && words >> number) {
      return number;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> process_limit(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  return limit.rlim_cur;
}

} // namespace

std::size_t free_host_memory(const std::filesystem::path& root) {
  std::size_t free = static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (const auto kilobytes = number_after("MemAvailable:", root / "proc/meminfo")) {
    free = *kilobytes * 1024;
  }
  // Above a group's limit, allocations do not fail: the program is killed or slowed instead.
  for (const std::filesystem::path& group : control_groups("memory", root)) {
    const auto stat = [&](const std::string& name, const std::string& version_1_name) {
      const std::filesystem::path file = group / "memory.stat";
      return number_after(version_1_name, file).value_or(number_after(name, file).value_or(0));
    };
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (std::size_t limit = 0; std::ifstream(group / name) >> limit) {
        // The kernel can reclaim cached files, so they do not count as used memory.
        const std::size_t used = stat("anon", "total_rss") + stat("shmem", "total_shmem");
        free = std::min(free, limit - std::min(used, limit));
      }
    }
  }
  return free;
}

std::size_t free_address_space() {
  std::size_t free = std::numeric_limits<std::size_t>::max();
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    if (const auto limit = process_limit(resource)) {
      // Reserved for aligning large arrays, and for the buffers and threads that write files.
      const std::size_t spare = (std::size_t{24} << 20) + (2 * thread_stack_bytes());
      const std::size_t used = (number_after(key, "/proc/self/status").value_or(0) * 1024) + spare;
      free = std::min(free, *limit - std::min(used, *limit));
    }
  }
  return free;
}

std::size_t thread_stack_bytes() {
  pthread_attr_t defaults{};
  std::size_t bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

void share_one_heap_if_limited() {
  if (process_limit(RLIMIT_AS)) {
    mallopt(M_ARENA_MAX, 1);
  }
}

} // namespace eddyline
