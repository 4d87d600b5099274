#include "sim/system/control_group.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace eddyline {

std::vector<std::filesystem::path> control_groups(std::string_view controller,
                                                  const std::filesystem::path& root) {
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  std::vector<std::filesystem::path> folders{mounts};
  std::ifstream lines(root / "proc/self/cgroup");
  // A line is NUMBER:CONTROLLERS:PATH. Version 2 names no controllers.
  for (std::string number, names, path; std::getline(lines, number, ':') &&
                                        std::getline(lines, names, ':') &&
                                        std::getline(lines, path);) {
    if (names.empty() ||
        (',' + names + ',').find(',' + std::string(controller) + ',') != std::string::npos) {
      folders.push_back(names.empty() ? mounts : mounts / controller);
      for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
        folders.push_back(folders.back() / part);
      }
    }
  }
  return folders;
}

std::optional<int> core_quota(const std::filesystem::path& root) {
  std::optional<int> least;
  for (const std::filesystem::path& group : control_groups("cpu", root)) {
    double quota = 0; // No limit is written as "max", or as -1.
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) {
      const auto cores = static_cast<int>(std::ceil(quota / period));
      least = std::min(least.value_or(cores), cores);
    }
  }
  return least;
}

} // namespace eddyline
