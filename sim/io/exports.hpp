// Results for other programs, in SI units. docs/files.md describes both formats.
#pragma once

#include "sim/measure/monitor.hpp"

#include <filesystem>

namespace eddyline {

/// The fields as VTK image data, with the time averages if there are any.
void save_vti(const Monitor& monitor, const std::filesystem::path& file);

/// The histories of forces and probes, one row for each sample.
void save_history_csv(const Monitor& monitor, const std::filesystem::path& file);

} // namespace eddyline
