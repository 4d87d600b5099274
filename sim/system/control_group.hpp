// The limits that a container, a Slurm job or systemd puts on this process, by cgroup v1 or v2.
// Each function reads the `proc` and `sys` folders under `root`.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace eddyline {

/// The folders of the process's group and of all its parent groups, since all their limits apply.
std::vector<std::filesystem::path> control_groups(std::string_view controller,
                                                  const std::filesystem::path& root);

/// How many cores' worth of time the process may use, rounded up.
std::optional<int> core_quota(const std::filesystem::path& root = "/");

} // namespace eddyline
