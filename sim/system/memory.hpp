#pragma once

#include <cstddef>
#include <filesystem>

namespace eddyline {

/// Bytes that this process can still take, by the `proc` and `sys` folders under `root`.
std::size_t free_host_memory(const std::filesystem::path& root = "/");

} // namespace eddyline
