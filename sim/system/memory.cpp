#include "sim/system/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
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

} // namespace

std::size_t free_host_memory(const std::filesystem::path& root) {
  std::size_t free = static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (const auto kilobytes = number_after("MemAvailable:", root / "proc/meminfo")) {
    free = *kilobytes * 1024;
  }
  // In a container, passing the limit gets the program killed rather than refused.
  if (std::size_t limit = 0; std::ifstream(root / "sys/fs/cgroup/memory.max") >> limit) {
    // Files in the cache give way, so only anonymous memory counts.
    const std::size_t used = number_after("anon", root / "sys/fs/cgroup/memory.stat").value_or(0);
    free = std::min(free, limit - std::min(used, limit));
  }
  return free;
}

} // namespace eddyline
