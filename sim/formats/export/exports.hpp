// Results for other programs, in SI units. docs/files.md describes the formats.
#pragma once

#include "sim/run/monitor.hpp"

namespace eddyline {

/// The fields as VTK image data, with the time averages if there are any.
void save_vti(const Monitor& monitor, const std::filesystem::path& file);

/// Every level as a block of a VTK multiblock file. The blocks are .vti files in
/// `blocks_folder(file)`.
void save_vtm(const Monitor& monitor, const std::filesystem::path& file);
/// `flow.vtm` gives `flow.vtm.levels`. The name is unusual so that it cannot be a folder of the
/// user's.
inline std::filesystem::path blocks_folder(std::filesystem::path file) { return file += ".levels"; }

/// The same fields, as an archive of NumPy arrays.
void save_npz(const Monitor& monitor, const std::filesystem::path& file);

/// The histories of forces and probes, one row for each sample.
void save_history_csv(const Monitor& monitor, const std::filesystem::path& file);

/// The history CSV of a flow that is never rewound. Each update appends the new rows to the file.
class GrowingHistoryCsv {
public:
  explicit GrowingHistoryCsv(std::filesystem::path file) : file_(std::move(file)) {}
  void update(const Monitor& monitor);

private:
  std::filesystem::path file_;
  std::optional<GrowingFile> out_;
  std::vector<std::string> headings_;
  std::size_t rows_ = 0;
};

/// The flow along each line probe, and the pressure round each body, one row for each point.
void save_lines_csv(const Simulation& simulation, const std::filesystem::path& file);
void save_surface_csv(const Simulation& simulation, const std::filesystem::path& file);

std::string xml_text(const std::string& text);
/// Escapes text as a CSV cell that all readers treat as text, and no spreadsheet as a formula.
std::string csv_text(std::string text);

/// A field in SI units, which is read a row at a time so that no file needs all of it in memory.
struct FieldArray {
  std::string_view name;
  int components;                                           ///< 1, or 2 for a vector.
  std::function<void(int y, std::vector<float>& out)> read; ///< Appends one row of cells.
  std::function<void(float* out)> fill; ///< Writes all the domain's rows, in the device's memory.
};

/// The flow's fields, including the time averages and the Poisson solutions if there are any. Only
/// the domain's level has those. The rows are those of the level's core.
std::vector<FieldArray> field_arrays(const Monitor& monitor, int level = 0);

} // namespace eddyline
