#include "sim/formats/export/field_arrays.hpp"

#include "sim/scene/driving.hpp"

namespace eddyline {
namespace {

using Row = std::vector<float>;

std::vector<ViewSample> view_row(const Simulation& simulation, int y, Quantity quantity) {
  std::vector<ViewSample> row(simulation.scene().domain.nx);
  simulation.sample({0, y, 1, static_cast<int>(row.size()), 1, quantity}, row.data(), Memory::host);
  return row;
}

FieldArray scalar(const Simulation& simulation, std::string_view name, Quantity quantity) {
  return {name, 1, [&simulation, quantity](int y, Row& out) {
            for (const ViewSample cell : view_row(simulation, y, quantity)) {
              out.push_back(static_cast<float>(cell.value * simulation.units().of(quantity)));
            }
          }};
}

/// Adds the still pressure to the fluid cells of an array of the lattice's pressure.
FieldArray with_still_pressure(const Simulation& simulation, FieldArray array) {
  const StillPressure still = still_pressure(simulation.scene());
  if (still != StillPressure{}) {
    array.read = [&simulation, still, read = array.read](int y, Row& out) {
      std::size_t i = out.size();
      read(y, out);
      double x = 0;
      for (const ViewSample cell : view_row(simulation, y, Quantity::pressure)) {
        const Vec2 at = to_metres({x++, double(y)}, simulation.scene().cell_size());
        out[i] = cell.fluid * static_cast<float>(out[i] + still.at(at));
        ++i;
      }
    };
  }
  return array;
}

} // namespace

std::vector<FieldArray> field_arrays(const Monitor& monitor) {
  const Simulation& simulation = monitor.simulation();
  const int nx = simulation.scene().domain.nx;
  const auto append_velocity = [&simulation](Row& out, double ux, double uy) {
    const double unit = simulation.units().speed();
    out.insert(out.end(), {static_cast<float>(ux * unit), static_cast<float>(uy * unit)});
  };
  const auto velocity = [=, &simulation](int y, Row& out) {
    std::vector<Cell> cells(nx);
    for (int x = 0; x < nx; ++x) {
      cells[x] = {x, y};
    }
    for (const Moments<double>& m : simulation.flow_at(cells)) {
      append_velocity(out, m.ux, m.uy);
    }
  };
  const auto solid = [&simulation](int y, Row& out) {
    for (const ViewSample cell : view_row(simulation, y, Quantity::pressure)) {
      out.push_back(1 - cell.fluid);
    }
  };
  std::vector<FieldArray> arrays{
      {"velocity", 2, velocity},
      with_still_pressure(simulation, scalar(simulation, "pressure", Quantity::pressure)),
      scalar(simulation, "vorticity", Quantity::vorticity),
      {"solid", 1, solid}};
  if (monitor.record().field_samples > 0) {
    const auto means = [nx, &simulation](int y) {
      std::vector<CellAverage> row(nx);
      simulation.read_state({StateArray::averages, {y, y + 1}},
                            reinterpret_cast<std::byte*>(row.data()));
      return row;
    };
    arrays.push_back({"mean_velocity", 2, [=](int y, Row& out) {
                        for (const CellAverage& cell : means(y)) {
                          append_velocity(out, cell.ux, cell.uy);
                        }
                      }});
    arrays.push_back(
        with_still_pressure(simulation, {"mean_pressure", 1, [=, &simulation](int y, Row& out) {
                                           for (const CellAverage& cell : means(y)) {
                                             out.push_back(static_cast<float>(
                                                 cell.density * simulation.units().pressure()));
                                           }
                                         }}));
    arrays.push_back(scalar(simulation, "rms_velocity", Quantity::rms_speed));
  }
  if (simulation.scene().poisson.pressure && !simulation.divergence()) {
    arrays.push_back(with_still_pressure(
        simulation, scalar(simulation, "poisson_pressure", Quantity::poisson_pressure)));
  }
  if (simulation.scene().poisson.stream_function && !simulation.divergence()) {
    arrays.push_back(scalar(simulation, "stream_function", Quantity::stream_function));
  }
  // Added to a high still pressure, the flow's own pressure keeps few digits in FP32.
  if (still_pressure(simulation.scene()) != StillPressure{}) {
    arrays.push_back(scalar(simulation, "excess_pressure", Quantity::pressure));
  }
  return arrays;
}

} // namespace eddyline
