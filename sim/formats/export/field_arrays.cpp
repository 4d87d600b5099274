#include "sim/formats/export/exports.hpp"

namespace eddyline {
namespace {

/// Appends one row of cells of a field, in SI units. A vector has two values for each cell.
void read_row(const Simulation& simulation, const FieldEntry& field, int level, int y,
              std::vector<float>& out) {
  const Scene& scene = simulation.scene();
  const std::array sources{field.formula.a, field.formula.b};
  const std::size_t components = field.formula.kind == Formula::Kind::vector ? 2 : 1;
  const LevelLayout& layout = simulation.levels()[level].layout;
  const Units units = simulation.units().at_depth(layout.depth);
  const double unit = units.of(field.dimension);
  const Cell first_cell = level == 0 ? Cell{0, y} : Cell{layout.core.x0, layout.core.y0 + y};
  const StillPressure still =
      field.still == StillPart::added ? still_pressure(scene, simulation.time()) : StillPressure{};
  const double zero = field.formula.a == Source::temperature ? heat_of(scene).start : 0;
  std::vector<ViewSample> cells(layout.core.width());
  const std::size_t first = out.size();
  out.resize(first + (components * cells.size()));
  for (std::size_t i = 0; i < components; ++i) {
    const Formula part =
        components == 1 ? field.formula : Formula{Formula::Kind::value, sources[i]};
    simulation.fields().sample(part, {first_cell.x, first_cell.y, 1, layout.core.width(), 1, level},
                               cells.data(), Memory::host);
    for (std::size_t x = 0; x < cells.size(); ++x) {
      const double at_rest =
          still.at(layout.box(scene).low + to_metres({double(x), double(y)}, units.length()));
      out[first + (components * x) + i] =
          float((cells[x].value * unit) + (cells[x].fluid * at_rest) + zero);
    }
  }
}

bool is_available(const Monitor& monitor, const FieldEntry& field, int level) {
  const Scene& scene = monitor.simulation().scene();
  const Source source = field.formula.a;
  if (level > 0 && (is_solved_for(source) || is_averaged(source))) {
    return false;
  }
  if (source == Source::temperature || source == Source::dye) {
    return scene.scalars().has(source == Source::dye ? kDye : kHeat);
  }
  if (source == Source::phase) {
    return scene.second_fluid.has_value();
  }
  if (source == Source::error) { // It needs a solve of its own, which is made only for the view.
    return !monitor.simulation().divergence() && source_of(scene.view.field) == source;
  }
  if (is_solved_for(source)) {
    return !monitor.simulation().divergence() &&
           (source == Source::stream_function ? scene.poisson.stream_function
                                              : scene.poisson.pressure);
  }
  return is_averaged(source)
             ? monitor.record().field_samples > 0
             : field.still != StillPart::left_out ||
                   still_pressure(scene, monitor.simulation().time()) != StillPressure{};
}

} // namespace

std::vector<FieldArray> field_arrays(const Monitor& monitor, int level) {
  std::vector<FieldArray> arrays;
  for (const FieldEntry& field : kFieldRegistry) {
    if (!field.array.empty() && is_available(monitor, field, level)) {
      arrays.push_back({field.array, field.formula.kind == Formula::Kind::vector ? 2 : 1,
                        [&monitor, &field, level](int y, std::vector<float>& out) {
                          read_row(monitor.simulation(), field, level, y, out);
                        }});
    }
  }
  return arrays;
}

} // namespace eddyline
