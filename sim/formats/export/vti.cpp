#include "sim/formats/export/exports.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <numeric>

namespace eddyline {

namespace {

void save_level(const Monitor& monitor, int level, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  const LevelLayout& layout = simulation.levels()[level].layout;
  const Grid grid{layout.core.width(), layout.core.height()};
  const Vec2 origin = layout.box(simulation.scene()).low;
  const std::vector<FieldArray> arrays = field_arrays(monitor, level);
  const auto components_of = [](const FieldArray& array) { return array.components > 1 ? 3 : 1; };
  const auto bytes_of = [&](const FieldArray& array) {
    return std::uint64_t(grid.cells()) * components_of(array) * sizeof(float);
  };

  AtomicFile out(file);
  out.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="0 {0} 0 {1} 0 0" Origin="{4} {5} 0" Spacing="{2} {2} {2}">
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{3}</DataArray></FieldData>
<Piece Extent="0 {0} 0 {1} 0 0">
<CellData Scalars="pressure" Vectors="velocity">
)",
                        grid.nx, grid.ny, layout.cell_size(simulation.scene()), simulation.time(),
                        origin.x, origin.y));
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

} // namespace

void save_vti(const Monitor& monitor, const std::filesystem::path& file) {
  save_level(monitor, 0, file);
}

void save_vtm(const Monitor& monitor, const std::filesystem::path& file) {
  const Layout& layout = monitor.simulation().levels().layout();
  monitor.simulation().fields().fill_idle_cells();
  std::vector<int> order(layout.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int level) { return layout[level].depth; });
  const std::filesystem::path folder = blocks_folder(file);
  create_directory(folder);
  std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"vtkMultiBlockDataSet\" "
                     "version=\"1.0\">\n<vtkMultiBlockDataSet>\n";
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::string name = fmt::format("{}.vti", i);
    save_level(monitor, order[i], folder / name);
    text += fmt::format("<DataSet index=\"{}\" name=\"depth {}\" file=\"{}\"/>\n", i,
                        layout[order[i]].depth, xml_text((folder.filename() / name).string()));
  }
  write_file(file, text + "</vtkMultiBlockDataSet>\n</VTKFile>\n");
  // An earlier save under this name may have had more levels.
  std::size_t stale = order.size();
  while (remove(folder / fmt::format("{}.vti", stale))) {
    ++stale;
  }
}

std::string xml_text(const std::string& text) {
  return Owned<char, g_free>(g_markup_escape_text(text.c_str(), -1)).get();
}

} // namespace eddyline
