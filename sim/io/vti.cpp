#include "sim/io/exports.hpp"
#include "sim/io/files.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

using Row = std::vector<float>;

struct Array {
  std::string_view name;
  int components;
  std::function<void(int y, Row& out)> read; ///< Appends one row of cells.
};

std::vector<ViewSample> view_row(const Simulation& simulation, int y, Quantity quantity) {
  std::vector<ViewSample> row(simulation.scene().domain.nx);
  simulation.sample({0, y, 1, static_cast<int>(row.size()), 1, quantity}, row.data(), Memory::host);
  return row;
}

Array scalar(const Simulation& simulation, std::string_view name, Quantity quantity) {
  return {name, 1, [&simulation, quantity](int y, Row& out) {
            for (const ViewSample cell : view_row(simulation, y, quantity)) {
              out.push_back(static_cast<float>(cell.value * simulation.units().of(quantity)));
            }
          }};
}

std::vector<Array> arrays_of(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  const int nx = simulation.scene().domain.nx;
  const auto append_velocity = [&simulation](Row& out, double ux, double uy) {
    const double unit = simulation.units().speed();
    out.insert(out.end(), {static_cast<float>(ux * unit), static_cast<float>(uy * unit), 0});
  };
  const auto velocity = [=, &simulation](int y, Row& out) {
    std::vector<Cell> cells(nx);
    for (int x = 0; x < nx; ++x) {
      cells[x] = {x, y};
    }
    const std::vector<Moments<double>> flow = simulation.backend().flow_at(cells);
    for (int x = 0; x < nx; ++x) {
      const Moments<double> m = simulation.geometry().solid(x, y) ? Moments<double>{} : flow[x];
      append_velocity(out, m.ux, m.uy);
    }
  };
  const auto solid = [nx, &simulation](int y, Row& out) {
    for (int x = 0; x < nx; ++x) {
      out.push_back(simulation.geometry().solid(x, y) ? 1 : 0);
    }
  };
  std::vector<Array> arrays{{"velocity", 3, velocity},
                            scalar(simulation, "pressure", Quantity::pressure),
                            scalar(simulation, "vorticity", Quantity::vorticity),
                            {"solid", 1, solid}};
  if (monitor.record().field_samples > 0) {
    const auto means = [nx, &simulation](int y) {
      std::vector<CellAverage> row(nx);
      simulation.backend().read_rows(StateArray::averages, y,
                                     std::as_writable_bytes(std::span(row)));
      return row;
    };
    arrays.push_back({"mean_velocity", 3, [=](int y, Row& out) {
                        for (const CellAverage& cell : means(y)) {
                          append_velocity(out, cell.ux, cell.uy);
                        }
                      }});
    arrays.push_back({"mean_pressure", 1, [=, &simulation](int y, Row& out) {
                        for (const CellAverage& cell : means(y)) {
                          out.push_back(
                              static_cast<float>(cell.density * simulation.units().pressure()));
                        }
                      }});
    arrays.push_back(scalar(simulation, "rms_velocity", Quantity::rms_speed));
  }
  if (simulation.scene().poisson.pressure && !simulation.divergence()) {
    arrays.push_back(scalar(simulation, "poisson_pressure", Quantity::poisson_pressure));
  }
  if (simulation.scene().poisson.stream_function && !simulation.divergence()) {
    arrays.push_back(scalar(simulation, "stream_function", Quantity::stream_function));
  }
  return arrays;
}

} // namespace

void save_vti(const Monitor& monitor, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  const Grid& grid = simulation.geometry().grid();
  const std::vector<Array> arrays = arrays_of(monitor);
  const auto bytes_of = [&](const Array& array) {
    return std::uint64_t(grid.cells()) * array.components * sizeof(float);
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
  for (const Array& array : arrays) {
    out.write(fmt::format(
        R"(<DataArray type="Float32" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
        "\n",
        array.name, array.components, offset));
    offset += sizeof(std::uint64_t) + bytes_of(array);
  }
  out.write("</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_");
  Row row;
  for (const Array& array : arrays) {
    const std::array count{bytes_of(array)};
    out.write(std::as_bytes(std::span(count)));
    for (int y = 0; y < grid.ny; ++y) {
      row.clear();
      array.read(y, row);
      out.write(std::as_bytes(std::span(row)));
    }
  }
  out.write("\n</AppendedData>\n</VTKFile>\n");
  out.commit();
}

} // namespace eddyline
