#include "app/cli/study/sweep_plots.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/scene/keys.hpp"

#include <fmt/ranges.h>

#include <set>

namespace eddyline {
namespace {

/// The unit of a key such as `body.wing.attack`. Keys with the same name have the same unit, except
/// for the lattice's speed.
std::string unit_of(std::string_view path) {
  const auto keys = all_keys();
  auto found = std::ranges::find(keys, path, &Key::path);
  if (found == keys.end()) {
    found = std::ranges::find(keys, path.substr(path.rfind('.') + 1), &Key::name);
  }
  return found != keys.end() ? std::string(found->unit) : "";
}

/// These have one value, and no statistics.
constexpr auto kOfSwings = words("strouhal", "frequency", "amplitude", "swing");
constexpr auto kUnitsOfSwings = words("", "Hz", "m", "°");

std::vector<Measured> loaded_in(const Scene& scene, bool all) {
  std::vector<Measured> found;
  found.reserve(scene.groups.size() + scene.bodies.size());
  for (const Group& group : scene.groups) {
    found.emplace_back("group", group.name);
  }
  for (const Body& body : scene.bodies) {
    if (!is_eraser(body) && (all || body.group.empty())) {
      found.emplace_back("body", body.name);
    }
  }
  for (int side = 0; side < kSides && (all || scene.bodies.empty()); ++side) {
    if (has_wall(scene, side)) {
      found.emplace_back("wall", std::string(kSideNames[side]));
    }
  }
  return found;
}

std::vector<Measured> sections_in(const Scene& scene) {
  std::vector<Measured> found;
  const Sections sections(scene);
  for (const int port : sections.ports()) {
    found.emplace_back(port < kSides ? "edge" : "opening",
                       port < kSides ? std::string(kSideNames[port])
                                     : scene.openings[port - kSides].name);
  }
  for (const LineProbe& line : scene.lines) {
    found.emplace_back("line", line.name);
  }
  return found;
}

/// What is on one axis of a plot.
struct PlottedFigure {
  std::string figure, unit{}, title{};
  std::vector<Measured> of{};
  bool optional = false;

  PlottedFigure(const std::string& choice, const Scene& scene)
      : figure(choice.substr(choice.rfind('.') + 1)), title(figure) {
    const bool named = figure != choice;
    // A figure of heat may be in several tables.
    if (const auto* load = std::ranges::find(kLoadFigures, figure, &LoadFigure::name);
        load != kLoadFigures.end() || std::ranges::count(kOfSwings, figure) > 0) {
      const bool listed = load != kLoadFigures.end();
      unit = listed ? load->unit
                    : kUnitsOfSwings[std::ranges::find(kOfSwings, figure) - kOfSwings.begin()];
      optional = listed ? load->optional : figure != "strouhal";
      title = listed && optional ? load->label : title;
      of = loaded_in(scene, named || optional);
    }
    if (const auto* flow = std::ranges::find(kFlowFigures, figure, &FlowFigure::name);
        flow != kFlowFigures.end()) {
      unit = flow->unit;
      title = flow->label;
      optional = flow->optional;
      std::ranges::copy(sections_in(scene), std::back_inserter(of));
    }
    if (const auto* point = std::ranges::find(kPointFigures, figure, &PointFigure::name);
        point != kPointFigures.end()) {
      unit = point->unit;
      std::ranges::transform(scene.probes, std::back_inserter(of),
                             [](const Probe& probe) { return Measured{"probe", probe.name}; });
    }
    if (const auto* fluid = std::ranges::find(kFluidFigures, figure, &FluidFigure::name);
        fluid != kFluidFigures.end() && scene.second_fluid) {
      unit = fluid->unit;
      title = fluid->label;
      of.push_back({"second_fluid", ""});
    }
    unit = unit == kDegrees ? temperature_unit(scene) : unit;
    if (std::ranges::count(plottable_figures(), figure) == 0) {
      throw InputError(fmt::format("cannot plot {:?}: the figures are {}", choice,
                                   fmt::join(plottable_figures(), ", ")));
    }
    std::erase_if(of,
                  [&](const Measured& each) { return named && choice != each.heading(figure); });
  }

  [[nodiscard]] double mean_in(const Json& result, const Measured& subject) const {
    return mean_among(result.value(subject.place(), Json()), figure);
  }
};

/// Where `Y:X` has its colon. One in a name follows no figure.
std::size_t against_at(const std::string& choice) {
  std::size_t at = choice.find(':');
  for (; at != std::string::npos; at = choice.find(':', at + 1)) {
    const std::string before = choice.substr(0, at);
    if (std::ranges::count(plottable_figures(), before.substr(before.rfind('.') + 1)) > 0) {
      break;
    }
  }
  return at;
}

std::string plot_title(const std::string& choice, const PlottedFigure& plotted) {
  constexpr auto kTitles =
      std::to_array<std::pair<std::string_view, const char*>>({{"cl", "Lift"},
                                                               {"cd", "Drag"},
                                                               {"cl:cd", "Polar"},
                                                               {"p", "Pressure"},
                                                               {"ux", "Velocity"},
                                                               {"amplitude", "Amplitude"},
                                                               {"swing", "Swing"},
                                                               {"frequency", "Frequency"}});
  const auto* found =
      std::ranges::find(kTitles, choice, &std::pair<std::string_view, const char*>::first);
  return found != kTitles.end()
             ? found->second
             : (against_at(choice) == std::string::npos ? plotted.title : choice);
}

Plot plot_of(const ParameterSweep& sweep, const Scene& scene, const std::string& choice) {
  const std::size_t most_traces = sweep.keys().size() > 1 ? 10 : (is_internal(scene) ? 8 : 4);
  const std::size_t colon = against_at(choice);
  const PlottedFigure y(choice.substr(0, colon), scene);
  const auto x = colon != std::string::npos
                     ? std::optional(PlottedFigure(choice.substr(colon + 1), scene))
                     : std::nullopt;
  const std::string& key = sweep.keys().front();
  std::vector<std::string> values; // Those of the first key.
  for (const Case& which : sweep.cases()) {
    if (std::ranges::count(values, which.values.front()) == 0) {
      values.push_back(which.values.front());
    }
  }
  const bool numeric = std::ranges::all_of(values, &Json::is_number, typed_value);
  const Axis varied = numeric ? Axis{key, unit_of(key)} : Axis{"case of " + key};
  const std::string title = plot_title(choice, y);
  Plot plot{title,
            x ? Axis{x->figure, x->unit} : varied,
            {y.figure, y.unit},
            {},
            true,
            "sweep " + lowercase(title)};
  for (std::size_t i = 0; i < sweep.cases().size(); ++i) {
    const Case& which = sweep.cases()[i];
    const Json& result = sweep.result(i);
    for (const Measured& subject : result.is_object() ? y.of : std::vector<Measured>{}) {
      const bool shares_name = std::ranges::count(y.of, subject.name, &Measured::name) > 1;
      std::vector<std::string> parts;
      if (y.of.size() > 1 || which.values.size() == 1) {
        parts.push_back(subject.name.empty()
                            ? "second fluid"
                            : (shares_name ? subject.kind + " " + subject.name : subject.name));
      }
      for (std::size_t k = 1; k < which.values.size(); ++k) {
        const std::string& other = sweep.keys()[k];
        parts.push_back(other.substr(other.rfind('.') + 1) + " " + which.values[k]);
      }
      const std::string label = fmt::to_string(fmt::join(parts, ", "));
      const double place =
          numeric ? result["value"].get<double>()
                  : double(std::ranges::find(values, which.values.front()) - values.begin() + 1);
      const Vec2 point{x ? x->mean_in(result, x->of.size() == 1 ? x->of[0] : subject) : place,
                       y.mean_in(result, subject)};
      auto trace = std::ranges::find(plot.traces, label, &Trace::label);
      if (trace == plot.traces.end() && plot.traces.size() < most_traces &&
          (!y.optional || std::abs(point.y) > 0)) {
        trace = plot.traces.insert(trace, {label});
      }
      if (trace != plot.traces.end() && std::isfinite(point.x + point.y)) {
        trace->add(point.x, point.y);
      }
    }
  }
  return plot;
}

} // namespace

std::vector<std::string_view> plottable_figures() {
  std::vector<std::string_view> names;
  std::ranges::transform(kLoadFigures, std::back_inserter(names), &LoadFigure::name);
  std::ranges::copy(kOfSwings, std::back_inserter(names));
  std::ranges::transform(kFlowFigures, std::back_inserter(names), &FlowFigure::name);
  std::ranges::transform(kPointFigures, std::back_inserter(names), &PointFigure::name);
  std::ranges::transform(kFluidFigures, std::back_inserter(names), &FluidFigure::name);
  std::set<std::string_view> seen;
  std::erase_if(names, [&](std::string_view name) { return !seen.insert(name).second; });
  return names;
}

std::string heading_of(std::string figure, const Scene& scene) {
  const std::string unit = PlottedFigure(figure, scene).unit;
  std::ranges::replace(figure, '_', ' ');
  return unit.empty() ? figure : figure + ", " + unit;
}

std::vector<Plot> plots_of(const ParameterSweep& sweep, std::vector<std::string> choices) {
  const Scene& scene = std::ranges::find_if(sweep.cases(), [](const Case& each) {
                         return each.scene.has_value();
                       })->scene.value();
  for (const std::string& choice : choices) {
    if (PlottedFigure(choice.substr(0, against_at(choice)), scene).of.empty()) {
      throw InputError(
          fmt::format("cannot plot {:?}: nothing in the scene has that figure", choice));
    }
  }
  const int entry = main_stream(scene).entry;
  if (choices.empty() && scene.heat && has_sources(scene)) {
    choices = {"heat_flow",
               std::ranges::any_of(scene.bodies, conducts) ? "temperature" : "nusselt"};
  } else if (choices.empty() && scene.dye && !scene.lines.empty()) {
    choices = {"mixing"};
  } else if (choices.empty() && scene.second_fluid && !is_internal(scene)) {
    choices = {"second_fluid.y", "perimeter"};
  } else if (choices.empty() && has_moving_bodies(scene)) {
    const bool travels = std::ranges::any_of(moving_units(scene), [](const MovingUnit& unit) {
      const Mobility& own = *unit.mobility;
      return own.free[0] || own.free[1] || own.move.x || own.move.y;
    });
    choices = {"cd", travels ? "amplitude" : "swing", "frequency", "power"};
  } else if (choices.empty() && is_internal(scene)) {
    choices = {"flow_rate",
               (entry < kSides ? "edge." + std::string(kSideNames[entry]) : path_of(scene, entry)) +
                   ".pressure_drop"};
    if (!scene.probes.empty()) {
      choices.emplace_back("p");
    }
  } else if (choices.empty()) {
    choices = scene.bodies.empty() ? std::vector<std::string>{"p", "ux"}
                                   : std::vector<std::string>{"cl", "cd", "cl:cd"};
  }
  std::vector<Plot> plots;
  plots.reserve(choices.size());
  for (const std::string& choice : choices) {
    plots.push_back(plot_of(sweep, scene, choice));
  }
  return plots;
}

} // namespace eddyline
