#include "sim/formats/export/exports.hpp"

#include <fmt/format.h>

namespace eddyline {

void save_vti(const Monitor& monitor, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  const Grid& grid = simulation.geometry().grid();
  const std::vector<FieldArray> arrays = field_arrays(monitor);
  const auto components_of = [](const FieldArray& array) { return array.components > 1 ? 3 : 1; };
  const auto bytes_of = [&](const FieldArray& array) {
    return std::uint64_t(grid.cells()) * components_of(array) * sizeof(float);
  };

  AtomicFile out(file);
  out.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 0" Origin="0 0 0" Spacing="{2} {2} {2}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{3}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 0">
<CellData Scalars="pressure" Vectors="velocity">
)",
                        grid.nx, grid.ny, simulation.scene().cell_size(), simulation.time()));
  std::uint64_t offset = 0;
  for (const FieldArray& array : arrays) {
    out.write(fmt::format(
        R"(<DataArray type="Float32" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
        "\n",
        array.name, components_of(array), offset));
    offset += sizeof(std::uint64_t) + bytes_of(array);
  }
  out.write("</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_");
  std::vector<float> row;
  for (const FieldArray& array : arrays) {
    const std::array count{bytes_of(array)};
    out.write(std::as_bytes(std::span(count)));
    for (int y = 0; y < grid.ny; ++y) {
      row.clear();
      array.read(y, row);
      if (array.components == 2) { // VTK's vectors have a z.
        row.resize(3L * grid.nx);
        for (int x = grid.nx - 1; x >= 0; --x) {
          std::ranges::copy(std::array{row[2L * x], row[(2L * x) + 1], 0.0F},
                            row.begin() + (3L * x));
        }
      }
      out.write(std::as_bytes(std::span(row)));
    }
  }
  out.write("\n</AppendedData>\n</VTKFile>\n");
  out.commit();
}

} // namespace eddyline
