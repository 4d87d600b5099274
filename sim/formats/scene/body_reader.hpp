#pragma once

#include "sim/formats/scene/table_reader.hpp"

#include <filesystem>

namespace eddyline {

/// Reads one `[[body]]`. `name` is its default name, and its files are relative to `folder`.
Body read_body(const TableReader& table, std::string name, const std::filesystem::path& folder);

} // namespace eddyline
