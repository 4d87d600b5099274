#include "sim/formats/export/exports.hpp"

namespace eddyline {
namespace {

/// One for a number, and two for a vector.
std::vector<Formula> parts_of(const FieldEntry& field) {
  const auto& [kind, a, b] = field.formula;
  return kind == Formula::Kind::vector
             ? std::vector<Formula>{{Formula::Kind::value, a}, {Formula::Kind::value, b}}
             : std::vector{field.formula};
}

/// Cells count from the corner of the level's core.
InSi conversion_of(const Simulation& simulation, const FieldEntry& field, int level) {
  const Scene& scene = simulation.scene();
  const LevelLayout& layout = simulation.levels()[level].layout;
  const Units units = simulation.units().at_depth(layout.depth);
  const StillPressure still =
      field.still == StillPart::added ? still_pressure(scene, simulation.time()) : StillPressure{};
  return {units.of(field.dimension),
          field.formula.a == Source::temperature ? heat_of(scene).start : 0,
          still.at(layout.box(scene).low + to_metres({}, units.length())),
          still.gradient * units.length()};
}

void read_row(const Simulation& simulation, const FieldEntry& field, int level, int y,
              std::vector<float>& out) {
  const CellRange& core = simulation.levels()[level].layout.core;
  const Cell corner = level == 0 ? Cell{0, 0} : Cell{core.x0, core.y0};
  const InSi in_si = conversion_of(simulation, field, level);
  const std::vector<Formula> parts = parts_of(field);
  std::vector<ViewSample> cells(core.width());
  const std::size_t first = out.size();
  out.resize(first + (parts.size() * cells.size()));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    simulation.fields().sample(parts[i], {corner.x, corner.y + y, 1, core.width(), 1, level},
                               cells.data(), Memory::host);
    for (int x = 0; x < core.width(); ++x) {
      out[first + (parts.size() * x) + i] = in_si(cells[x], x, y);
    }
  }
}

void fill_on_device(const Simulation& simulation, const FieldEntry& field, float* out) {
  const std::vector<Formula> parts = parts_of(field);
  for (const Formula& part : parts) {
    simulation.fields().sample_in_si(part, conversion_of(simulation, field, 0), out++,
                                     static_cast<int>(parts.size()));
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
      arrays.push_back(
          {field.array, static_cast<int>(parts_of(field).size()),
           [&monitor, &field, level](int y, std::vector<float>& out) {
             read_row(monitor.simulation(), field, level, y, out);
           },
           [&monitor, &field](float* out) { fill_on_device(monitor.simulation(), field, out); }});
    }
  }
  return arrays;
}

} // namespace eddyline
