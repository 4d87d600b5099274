#pragma once

#include "sim/formats/scene/table_reader.hpp"

#include <filesystem>

namespace eddyline {

/// A body's shape, with any file that it names read from `folder`. It checks the body's keys too.
Shape read_shape(const TableReader& table, const std::filesystem::path& folder);

} // namespace eddyline
