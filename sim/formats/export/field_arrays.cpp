#include "sim/formats/export/exports.hpp"

namespace eddyline {
namespace {

/// Appends one row of cells of a field, in SI units. A vector has two values for each cell.
void read_row(const Simulation& simulation, const FieldEntry& field, int y,
              std::vector<float>& out) {
  const Scene& scene = simulation.scene();
  const std::array sources{field.formula.a, field.formula.b};
  const std::size_t components = field.formula.kind == Formula::Kind::vector ? 2 : 1;
  const double unit = simulation.units().of(field.dimension);
  const StillPressure still =
      field.still == StillPart::added ? still_pressure(scene) : StillPressure{};
  std::vector<ViewSample> cells(scene.domain.nx);
  const std::size_t first = out.size();
  out.resize(first + (components * cells.size()));
  for (std::size_t i = 0; i < components; ++i) {
    const Formula part =
        components == 1 ? field.formula : Formula{Formula::Kind::value, sources[i]};
    simulation.fields().sample(part, {0, y, 1, scene.domain.nx, 1}, cells.data(), Memory::host);
    for (std::size_t x = 0; x < cells.size(); ++x) {
      const double at_rest = still.at(to_metres({double(x), double(y)}, scene.cell_size()));
      out[first + (components * x) + i] =
          float((cells[x].value * unit) + (cells[x].fluid * at_rest));
    }
  }
}

bool is_available(const Monitor& monitor, const FieldEntry& field) {
  const Scene& scene = monitor.simulation().scene();
  const Source source = field.formula.a;
  if (is_solved_for(source)) {
    return !monitor.simulation().divergence() &&
           (source == Source::stream_function ? scene.poisson.stream_function
                                              : scene.poisson.pressure);
  }
  return is_averaged(source)
             ? monitor.record().field_samples > 0
             : field.still != StillPart::left_out || still_pressure(scene) != StillPressure{};
}

} // namespace

std::vector<FieldArray> field_arrays(const Monitor& monitor) {
  std::vector<FieldArray> arrays;
  for (const FieldEntry& field : kFieldRegistry) {
    if (!field.array.empty() && is_available(monitor, field)) {
      arrays.push_back({field.array, field.formula.kind == Formula::Kind::vector ? 2 : 1,
                        [&monitor, &field](int y, std::vector<float>& out) {
                          read_row(monitor.simulation(), field, y, out);
                        }});
    }
  }
  return arrays;
}

} // namespace eddyline
