#include "app/panels/state/plots.hpp"

#include "app/panels/state/numerics_plots.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/spectrum.hpp"
#include "sim/scene/names.hpp"

namespace eddyline {
namespace {

using Made = std::optional<Plot>;
constexpr std::size_t kMostPoints = 2000;

/// Up to 40 convective times or two cycles of a series, without the last edit's spike, which would
/// set the scale.
Trace recent(std::string_view label, const Series& series, const Monitor& monitor) {
  const double now = monitor.simulation().time();
  const Scene& scene = monitor.simulation().scene();
  const double span =
      std::min(std::max(40 * scene.convective_time(), 2 * timing_of(scene).period.value_or(0)),
               0.85 * (now - monitor.record().changed_at));
  const Samples samples = series.between(now - span);
  Trace trace{std::string(label)};
  for (std::size_t i = 0; i < samples.times.size(); i += 1 + (samples.times.size() / kMostPoints)) {
    trace.add(samples.times[i], samples.values[i]);
  }
  return trace;
}

/// The figures must share one unit.
template <const auto& Table>
Made history(const Histories<Table>* of, const Monitor& monitor, const char* title,
             const char* axis, std::initializer_list<FigureIn<Table>> figures) {
  if (of == nullptr) {
    return std::nullopt;
  }
  Plot plot{title + of->name, {"time", "s"}, {axis, std::string(Table[figures.begin()->row].unit)}};
  for (const FigureIn<Table> figure : figures) {
    if (!(*of)[figure].all().times.empty()) {
      plot.traces.push_back(recent(Table[figure.row].name, (*of)[figure], monitor));
    }
  }
  return plot;
}

Made of_second_fluid(const PlotSubjects& of, std::string title, const char* axis,
                     std::initializer_list<FigureIn<kFluidFigures>> figures) {
  title += " of the second fluid";
  return of.monitor.simulation().scene().second_fluid
             ? history(&of.monitor.record().second_fluid, of.monitor, title.c_str(), axis, figures)
             : std::nullopt;
}

Made along_line(const PlotSubjects& of, const char* title, const char* axis,
                std::initializer_list<FigureIn<kPointFigures>> figures) {
  if (of.line == nullptr) {
    return std::nullopt;
  }
  Plot plot{title + of.line->name,
            {"distance", "m"},
            {axis, std::string(kPointFigures[figures.begin()->row].unit)}};
  const std::vector<PathSample> samples = sample_line(of.monitor.simulation(), *of.line);
  for (const auto figure : figures) {
    Trace& trace = plot.traces.emplace_back(std::string(kPointFigures[figure.row].name));
    for (const PathSample& sample : samples) {
      trace.add(sample.distance, sample.flow.*kPointFigures[figure.row].of);
    }
  }
  return plot;
}

/// The ports and the lines, up to a few.
Made of_sections(const PlotSubjects& of, FigureIn<kFlowFigures> figure) {
  constexpr std::size_t kMostTraces = 8;
  const FlowFigure& row = kFlowFigures[figure.row];
  Plot plot{std::string(row.label), {"time", "s"}, {std::string(row.name), std::string(row.unit)}};
  for (const FlowList& list : kFlowLists) {
    for (const FlowHistory& flows : of.monitor.record().*list.histories) {
      if (plot.traces.size() < kMostTraces && is_recorded(row, flows[figure])) {
        plot.traces.push_back(recent(flows.name, flows[figure], of.monitor));
      }
    }
  }
  return plot.traces.empty() ? Made() : plot;
}

/// Of all the bodies, walls and probes that have the figure and, for the flows, of the ports.
Made of_heated(const PlotSubjects& of, FigureIn<kLoadFigures> figure) {
  constexpr std::size_t kMostTraces = 8;
  const LoadFigure& row = kLoadFigures[figure.row];
  Plot plot{std::string(row.label), {"time", "s"}, {std::string(row.name), std::string(row.unit)}};
  const auto offer = [&](const std::string& name, const Series& series) {
    if (plot.traces.size() < kMostTraces && std::abs(of.monitor.statistics(series).last) > 0) {
      plot.traces.push_back(recent(name, series, of.monitor));
    }
  };
  const Record& record = of.monitor.record();
  for (const LoadList& list : kLoadLists) {
    for (const LoadHistory& loads : record.*list.histories) {
      offer(loads.name, loads[figure]);
    }
  }
  if (figure == FigureIn<kLoadFigures>("temperature")) {
    std::ranges::for_each(
        record.probes, [&](const ProbeHistory& probe) { offer(probe.name, probe["temperature"]); });
    std::ranges::for_each(
        record.lines, [&](const FlowHistory& line) { offer(line.name, line["bulk_temperature"]); });
    return plot;
  }
  for (const auto* ports : {&record.edges, &record.openings}) {
    for (const FlowHistory& port : *ports) {
      offer(port.name,
            figure == FigureIn<kLoadFigures>("nusselt") ? port["nusselt"] : port["heat_flow"]);
    }
  }
  return plot;
}

Made on_surface(const PlotSubjects& of, OnSurface figure) {
  if (of.bodies.empty() && !of.wall) {
    return std::nullopt;
  }
  const Simulation& simulation = of.monitor.simulation();
  Plot plot = of.wall ? wall_plot(simulation, *of.wall, figure)
                      : surface_plot(simulation, of.bodies, figure);
  plot.title += " on " + of.loads->name;
  return plot;
}

Made lift_spectrum(const PlotSubjects& of) {
  if (of.loads == nullptr) {
    return std::nullopt;
  }
  const Scene& scene = of.monitor.simulation().scene();
  const auto across = runs_along_y(scene) ? FigureIn<kLoadFigures>("cd") : "cl";
  const Spectrum spectrum = spectrum_of((*of.loads)[across].between(of.monitor.window_start()));
  const double spacing = spectrum.spacing * scene.convective_time();
  Trace trace{std::string(kLoadFigures[across.row].name)};
  for (std::size_t i = 0; i < spectrum.amplitude.size() && double(i) * spacing < 1.5; ++i) {
    trace.add(double(i) * spacing, spectrum.amplitude[i]);
  }
  return Plot{
      "Spectrum of " + of.loads->name, {"Strouhal number"}, {"amplitude"}, {std::move(trace)}};
}

Made residuals(const PlotSubjects& of) {
  const std::optional<SolveReport>& solve = of.monitor.simulation().fields().poisson().report();
  if (!solve) {
    return std::nullopt;
  }
  return residual_plot({of.monitor.simulation().scene().poisson.last_method(), *solve});
}

Made of_motion(const PlotSubjects& of, const char* title, const char* axis,
               std::initializer_list<FigureIn<kLoadFigures>> figures) {
  Made plot = history(of.loads, of.monitor, title, axis, figures);
  return plot && !plot->traces.empty() ? plot : Made();
}

template <bool ScalarSet::* Which> bool has(const Scene& scene) { return scene.scalars().*Which; }

constexpr auto kPlotKinds = [] {
  using Of = const PlotSubjects&;
  return std::to_array<PlotKind>({
      {"coefficients", "Coefficients", "Drag, lift and moment coefficients against time",
       [](Of of) {
         return history<kLoadFigures>(of.loads, of.monitor, "Coefficients of ", "coefficient",
                                      {"cd", "cl", "cm"});
       }},
      {"forces", "Forces", "The force in newtons against time",
       [](Of of) {
         return history<kLoadFigures>(of.loads, of.monitor, "Force on ", "force", {"fx", "fy"});
       }},
      {"moment", "Moment", "The moment about the pivot against time, counter-clockwise",
       [](Of of) {
         return history<kLoadFigures>(of.loads, of.monitor, "Moment on ", "moment", {"moment"});
       }},
      {"drag", "Parts of the drag", "The drag coefficient's shares of pressure and friction",
       [](Of of) {
         return history<kLoadFigures>(of.loads, of.monitor, "Drag of ", "coefficient",
                                      {"cd", "cd_pressure", "cd_friction"});
       }},
      {"spectrum", "Lift spectrum", "Its peak is the Strouhal number", lift_spectrum},
      {"cp", "Surface pressure", "The pressure coefficient along each side of the body",
       [](Of of) { return on_surface(of, OnSurface::pressure); }},
      {"cf", "Wall shear",
       "The skin friction along the body or wall. Rings mark where the flow separates or joins it",
       [](Of of) { return on_surface(of, OnSurface::friction); }},
      {"flow-rates", "Flow rates", "Into the domain at each inlet and outlet, and across each line",
       [](Of of) { return of_sections(of, "flow_rate"); }},
      {"port-pressures", "Port pressures", "The mean along each inlet, outlet and line",
       [](Of of) { return of_sections(of, "pressure"); }},
      {"probe-velocity", "Probe: velocity", "At the selected probe, or the last one",
       [](Of of) {
         return history<kPointFigures>(of.probe, of.monitor, "Velocity at ", "velocity",
                                       {"ux", "uy"});
       }},
      {"probe-pressure", "Probe: pressure", "At the selected probe, or the last one",
       [](Of of) {
         return history<kPointFigures>(of.probe, of.monitor, "Pressure at ", "pressure",
                                       {"p", "p_poisson"});
       }},
      {"line-velocity", "Line: velocity", "Along the selected line, or the last one",
       [](Of of) { return along_line(of, "Velocity along ", "velocity", {"ux", "uy"}); }},
      {"line-pressure", "Line: pressure", "Along the selected line, or the last one",
       [](Of of) { return along_line(of, "Pressure along ", "pressure", {"p"}); }},
      {"travel", "Travel", "Of a moving body's pivot, from where it is drawn",
       [](Of of) { return of_motion(of, "Travel of ", "travel", {"x", "y"}); }, has_moving_bodies},
      {"angle", "Angle", "The turn of a moving body, counter-clockwise",
       [](Of of) { return of_motion(of, "Angle of ", "angle", {"angle"}); }, has_moving_bodies},
      {"body-velocity", "Body's velocity", "Of a moving body's pivot",
       [](Of of) { return of_motion(of, "Velocity of ", "velocity", {"vx", "vy"}); },
       has_moving_bodies},
      {"turning", "Rate of turn", "Of a moving body, counter-clockwise",
       [](Of of) { return of_motion(of, "Rate of turn of ", "omega", {"omega"}); },
       has_moving_bodies},
      {"power", "Power", "What a moving body takes from the fluid",
       [](Of of) { return of_motion(of, "Power of ", "power", {"power"}); }, has_moving_bodies},
      {"heat-flows", "Heat flows", "Into the fluid, from each body, wall and port",
       [](Of of) { return of_heated(of, "heat_flow"); }, has<&ScalarSet::heat>},
      {"temperatures", "Temperatures",
       "In each body that conducts, at each probe, and of the flow across each line",
       [](Of of) { return of_heated(of, "temperature"); }, has<&ScalarSet::heat>},
      {"mean-nusselt", "Nusselt number",
       "The mean of each body and wall that is held at a temperature",
       [](Of of) { return of_heated(of, "nusselt"); }, has<&ScalarSet::heat>},
      {"local-nusselt", "Surface Nusselt",
       "The Nusselt number along each side of the body, or along the wall",
       [](Of of) { return on_surface(of, OnSurface::nusselt); }, has<&ScalarSet::heat>},
      {"line-temperature", "Line: temperature", "Along the selected line, or the last one",
       [](Of of) { return along_line(of, "Temperature along ", "temperature", {"temperature"}); },
       has<&ScalarSet::heat>},
      {"mixing", "Mixing", "Across each line. 0 is unmixed, and 1 is even",
       [](Of of) { return of_sections(of, "mixing"); }, has<&ScalarSet::dye>},
      {"probe-dye", "Probe: dye", "At the selected probe, or the last one",
       [](Of of) {
         return history<kPointFigures>(of.probe, of.monitor, "Dye at ", "dye", {"dye"});
       },
       has<&ScalarSet::dye>},
      {"line-dye", "Line: dye", "Along the selected line, or the last one",
       [](Of of) { return along_line(of, "Dye along ", "dye", {"dye"}); }, has<&ScalarSet::dye>},
      {"fluid-area", "Second fluid: area", "How much of it there is",
       [](Of of) { return of_second_fluid(of, "Area", "area", {"area"}); }, has<&ScalarSet::phase>},
      {"fluid-centre", "Second fluid: centre", "Where it is",
       [](Of of) { return of_second_fluid(of, "Centre", "place", {"x", "y"}); },
       has<&ScalarSet::phase>},
      {"fluid-velocity", "Second fluid: velocity", "Its mean",
       [](Of of) { return of_second_fluid(of, "Velocity", "velocity", {"ux", "uy"}); },
       has<&ScalarSet::phase>},
      {"line-phase", "Line: phase", "Along the selected line, or the last one",
       [](Of of) { return along_line(of, "Phase along ", "phase", {"phase"}); },
       has<&ScalarSet::phase>},
      {"residual", "Solver's residual", "The pressure solve's residual against iteration",
       residuals},
      {"sums", "Errors of sums", "The rounding error of four ways to add up the kinetic energy",
       [](Of of) -> Made {
         return sums_plot(of.monitor.simulation().device(),
                          squared_speeds(of.monitor.simulation()));
       }},
  });
}();

} // namespace

std::span<const PlotKind> plot_kinds() { return kPlotKinds; }

std::optional<Plot> make_plot(std::string_view id, const PlotSubjects& subjects) {
  Made plot;
  if (const auto kind = std::ranges::find(kPlotKinds, id, &PlotKind::id);
      kind != kPlotKinds.end()) {
    plot = kind->make(subjects);
  } else if (const auto total = std::ranges::find(kTotalFigures, id, &TotalFigure::name);
             total != kTotalFigures.end()) {
    const Series& series = subjects.monitor.total(Total(total - kTotalFigures.begin()));
    plot = Plot{std::string(total->label),
                {"time", "s"},
                {std::string(id), std::string(total->unit)},
                {recent(id, series, subjects.monitor)}};
  }
  if (plot) {
    plot->id = id;
    if (plot->y.unit == kDegrees) {
      plot->y.unit = temperature_unit(subjects.monitor.simulation().scene());
    }
  }
  return plot;
}

} // namespace eddyline
