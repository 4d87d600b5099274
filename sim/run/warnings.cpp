#include "sim/run/warnings.hpp"

#include "sim/run/choices/grid_choice.hpp"
#include "sim/run/choices/scalar_layers.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/resolution.hpp"
#include "sim/scene/two_fluids.hpp"

#include <fmt/ranges.h>

#include <ranges>

namespace eddyline {
namespace {

using Warnings = std::vector<Warning>;
using Kind = Warning::Kind;

/// Adds a warning that is about no one body.
template <class... Values>
Warning& warn(Warnings& out, Kind kind, fmt::format_string<Values...> text, Values&&... values) {
  return out.emplace_back(kind, "", fmt::format(text, std::forward<Values>(values)...));
}

/// Advice that names the grid with this cell size, and how much longer the run would take.
void advise_grid(Warning& warning, const Simulation& simulation, double cell_size) {
  const Scene& scene = simulation.scene();
  Scene finer;
  finer.domain = scene.domain;
  set_cell_size(finer, cell_size);
  const double ratio = scene.cell_size() / finer.cell_size();
  // In a creeping flow, the time step falls with the square of the cell size.
  const double cost = std::pow(
      ratio,
      simulation.units().at_depth(most_refinement(scene)).tau(scene.viscosity()) > 0.99 ? 4 : 3);
  warning.cell_size = cell_size;
  warning.advice = fmt::format(
      "domain.cells = [{}, {}] would do, and take about {} times as long.", finer.domain.nx,
      finer.domain.ny, cost < 10 ? fmt::format("{:.1f}", cost) : fmt::format("{:.0f}", cost));
}

int depth_at(const Simulation& simulation, const Body& body) {
  return depth_over(simulation.levels().layout(), simulation.scene(), bounds_of(body));
}

/// The finer levels keep away from a far side, so that their halos lie in the domain.
void warn_of_lost_refinement(const Simulation& simulation, Warnings& out) {
  constexpr std::size_t kMostWarnings = 10;
  const Scene& scene = simulation.scene();
  const auto lost = [&](const std::string& name) {
    if (out.size() >= kMostWarnings) {
      return;
    }
    out.push_back(
        {Kind::too_few_cells, name,
         fmt::format(
             "\"{}\" is too near the domain's border for all its finer levels. Move it inwards, "
             "or make the domain larger.",
             name)});
  };
  for (const Refinement& box : scene.refinements) {
    if (depth_over(simulation.levels().layout(), scene, {box.from, box.to}) < box.levels) {
      lost(box.name);
    }
  }
  for (const Body& body : scene.bodies) {
    if (scene.in_open_air() && body.refine > 0 && depth_at(simulation, body) < body.refine) {
      lost(body.name);
    }
  }
}

void warn_of_resolution(const Simulation& simulation, Warnings& out) {
  constexpr double kFewestCells = 8;
  const Scene& scene = simulation.scene();
  const double cell = scene.cell_size();
  // A boundary layer is about L / sqrt(Re) thick, and needs a couple of cells.
  const double at_body =
      scene.bodies.empty() ? cell : std::ldexp(cell, -depth_at(simulation, scene.bodies.front()));
  const double cells = scene.reference.length / at_body;
  const double needed =
      std::max(is_parallel(scene) || scene.second_fluid ? 0 : 1.5 * std::sqrt(scene.reynolds()),
               kFewestCells);
  if (cells < needed * (1 - 1e-9)) {
    warn(out, Kind::too_few_cells,
         "Too few cells for this Reynolds number: Re {:.6g} needs a resolution of about "
         "{:.0f} cells along the reference length, and there are {:.3g}. The figures are "
         "unreliable.",
         scene.reynolds(), std::ceil(needed), cells);
    advise_grid(out.back(), simulation, scene.reference.length / needed * (cell / at_body));
  } else if (const double wanted = scene.domain.automatic
                                       ? cell / coarseness(scene, simulation.progress().passage)
                                       : cell;
             cell > 1.25 * wanted) {
    warn(out, Kind::too_few_cells,
         "Too few cells for an error of about 1 %: the grid is the largest that Eddyline "
         "chooses by itself on this device.");
    advise_grid(out.back(), simulation, wanted);
  }
  // The survey does not say where the gap is, so it counts as refined only if every body is.
  int depth = scene.bodies.empty() ? 0 : most_refinement(scene);
  for (std::size_t i = 0; i < scene.bodies.size() && depth > 0; ++i) {
    depth = std::min(depth, depth_at(simulation, scene.bodies[i]));
  }
  const double finest = std::ldexp(cell, -depth);
  if (const double gap = simulation.progress().passage.gap;
      gap > 0 && gap < 0.98 * kFewestCells * finest) {
    warn(out, Kind::narrow_gap,
         "A gap that carries the flow is only {:.2g} cells wide, and needs {}.", gap / finest,
         kFewestCells);
    advise_grid(out.back(), simulation, gap / (1.02 * kFewestCells) * (cell / finest));
  }
  if (const double constant = regime_of(simulation.scene(), simulation.progress()).eddy.constant;
      constant > 0 && !scene.lattice.smagorinsky && !scene.second_fluid) {
    warn(out, Kind::eddy_viscosity,
         "Smagorinsky's eddy viscosity (constant {}) is on where the grid does not "
         "resolve the flow, to keep it stable.",
         constant);
  }
}

/// Warns about numerical settings that the user chose.
void warn_of_settings(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  if (const double tau = simulation.units().at_depth(most_refinement(scene)).tau(scene.viscosity());
      tau > 1.5) {
    warn(out, Kind::high_tau,
         "The relaxation time tau is {:.3g}, which is too high: walls slip and forces are "
         "wrong.",
         tau)
        .advice = kLowerTheSpeed;
  }
  const Totals& totals = simulation.status().totals;
  const double peak = simulation.divergence() ? 0 : totals.peak_speed() / kSoundSpeed;
  if (const double mach = imposed_mach(simulation);
      scene.lattice.speed && (mach > 0.3 || peak > 0.45)) {
    warn(out, Kind::lattice_mach,
         "The lattice's Mach number reaches {:.2f}, which is too high: compressibility "
         "makes the figures unreliable.",
         std::max(mach, peak))
        .advice = kLowerTheSpeed;
  } else if (const double spread = totals.most_density - totals.least_density;
             scene.lattice.speed && spread > 0.3 && peak > 0) {
    warn(out, Kind::lattice_mach,
         "The lattice's density varies by {:.0f} %, as at a high Mach number, so changes "
         "in the flow are unreliable.",
         100 * spread)
        .advice = kLowerTheSpeed;
  }
  if (scene.precision() == Precision::fp32 && needs_fp64(scene, simulation.progress().passage)) {
    warn(out, Kind::rounding,
         "This flow changes so little in one step that rounding in FP32 may alter it.")
        .advice = R"(Set lattice.precision to "fp64".)";
  }
}

void warn_of_gas(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  const Material material = scene.fluid.material.value_or(Material::air);
  const double speed = std::max(scene.reference.speed, fastest_drive(scene));
  if (const double mach = speed / properties_of(material).sound_speed; mach > 0.3) {
    warn(out, Kind::compressible_gas,
         "{:.4g} m/s is Mach {:.2f} in {}. Eddyline models incompressible flow, so {}the figures "
         "are unreliable.",
         speed, mach, name_of(material), scene.fluid.material ? "" : "for a gas ");
  }
}

void warn_of_blockage(const Simulation& simulation, Warnings& out) {
  constexpr double kTolerable = 0.03;
  const Blockage blockage = estimate_blockage(simulation);
  if (blockage.by_sides + blockage.by_inlet <= kTolerable) {
    return;
  }
  const auto amount = [](double share) {
    return share < 0.3 ? fmt::format("by about {:.0f} %", 100 * share)
                       : std::string("by over 30 %");
  };
  if (blockage.by_sides > kTolerable / 2) {
    const std::string closed =
        blockage.closed_share < 0.25
            ? ""
            : fmt::format(" The bodies close {:.0f} % of it.", 100 * blockage.closed_share);
    warn(out, Kind::blockage, "Blockage: the tunnel's slip sides raise the drag {}.{}",
         amount(blockage.by_sides), closed)
        .advice = R"(In open air they do not: set domain.surroundings to "open".)";
  }
  if (blockage.by_inlet > kTolerable / 2) {
    out.push_back({Kind::near_inlet, blockage.nearest->name,
                   fmt::format("\"{}\" is close to the inlet, which raises the drag {}.",
                               blockage.nearest->name, amount(blockage.by_inlet))});
  }
}

void warn_of_open_air(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  if (!scene.in_open_air()) {
    return;
  }
  if (scene.reynolds() < 1 && !scene.bodies.empty()) {
    warn(out, Kind::creeping_open_air,
         "Below Re 1, a plane flow in open air takes too long to settle for any practical run, so "
         "the forces stay too high.")
        .advice = R"(Give the walls that bound it, with domain.surroundings = "closed".)";
  }
  const auto is_cut = [&](const Body& body) {
    return std::ranges::any_of(std::views::iota(0, kSides), [&](int side) {
      return scene.is_far(side) && reaches_border(scene, body, side);
    });
  };
  if (const auto cut = std::ranges::find_if(scene.bodies, is_cut); cut != scene.bodies.end()) {
    out.push_back(
        {Kind::cut_body, cut->name,
         fmt::format("\"{}\" ends at the domain's border, and the open air passes round it there.",
                     cut->name)});
  }
}

void warn_of_geometry(const Simulation& simulation, Warnings& out) {
  constexpr int kMostNamed = 10;
  const Scene& scene = simulation.scene();
  if (const int sealed = simulation.status().sealed_inlet_cells; sealed > 0) {
    warn(
        out, Kind::sealed_inlet,
        "The inlet is sealed off from every outlet along {} of its cells: the flow has no way out, "
        "so the inflow there is stopped.",
        sealed);
  }
  if (simulation.geometry().fluid_cells() == 0) {
    warn(out, Kind::no_fluid, "Every cell is solid: there is no fluid.");
  }
  // A body that was erased or painted over gets no warning: the user meant to remove it.
  const auto last_eraser = std::ranges::find_if(std::views::reverse(scene.bodies), is_eraser);
  int named = 0;
  for (std::size_t i = scene.bodies.rend() - last_eraser; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const bool painted = std::holds_alternative<Stroke>(body.shape) && scene.bodies.size() > 1;
    if (!simulation.levels().wetted(i) && !is_moving(body) && !painted && ++named <= kMostNamed) {
      out.push_back(
          {Kind::dry_body, body.name,
           fmt::format("\"{}\" touches no fluid: it is outside the domain, inside another body, or "
                       "too small for the grid.",
                       body.name)});
    }
  }
}

void warn_of_motion(const Simulation& simulation, Warnings& out) {
  constexpr std::size_t kMostNamed = 3;
  const Scene& scene = simulation.scene();
  const LevelLayout level = level_of_motion(scene).value_or(LevelLayout{});
  const Box room = level.box(scene);
  const Poses poses = simulation.poses();
  const std::size_t before = out.size();
  for (const Body& body : scene.bodies) {
    if (!is_moving(body) || out.size() >= before + kMostNamed) {
      continue;
    }
    const Box box = bounds_of(moved(body, poses.at(body.name)));
    const std::array past{(box.low.x < room.low.x), (box.high.x > room.high.x),
                          (box.low.y < room.low.y), (box.high.y > room.high.y)};
    bool outside = periods_of(scene) == Vec2{} && !box.overlaps(room);
    for (int side = 0; side < kSides; ++side) {
      outside = outside || (past[side] && (level.seams[side] || is_open(scene.edges[side].type)));
    }
    if (outside) {
      out.push_back({Kind::body_left, body.name,
                     fmt::format("\"{}\" has moved out of {}. The fluid does not act on what is "
                                 "outside, so its figures no longer hold.",
                                 body.name, level.depth > 0 ? "its finer cells" : "the domain")});
    }
  }
}

void warn_of_ports(const Simulation& simulation, Warnings& out) {
  constexpr double kFewestCells = 4;
  const Scene& scene = simulation.scene();
  for (int port = kSides; port < port_count(scene); ++port) {
    const Opening& opening = scene.openings[port - kSides];
    const double span = span_of(scene, port);
    const int depth =
        depth_over(simulation.levels().layout(), scene, bounds_of(opening.rule.site.path));
    const double cells = std::ldexp(span / scene.cell_size(), depth);
    if (span == 0) {
      out.push_back({Kind::dry_opening, opening.name,
                     fmt::format("The opening \"{}\" lies on no fluid: a body covers all of it.",
                                 opening.name)});
    } else if (cells < kFewestCells) {
      out.push_back({Kind::too_few_cells, opening.name,
                     fmt::format("The opening \"{}\" is only {:.2g} cells wide, and needs {}.",
                                 opening.name, cells, kFewestCells)});
      advise_grid(out.back(), simulation, scene.cell_size() * cells / (1.02 * kFewestCells));
    }
  }
  const double needed = speed_for_changes(scene, simulation.progress().passage);
  if (needed > 2 * simulation.units().speed()) {
    warn(out, Kind::fast_change,
         "A value changes faster than the lattice's sound can carry it through the flow, so "
         "pressures ring and lag while it does.")
        .advice = fmt::format("Make the change smoother, or set lattice.speed to {:.2g}.",
                              scene.reference.speed / needed);
  }
}

/// A pipe's end holds the pressure of fluid that already moves. If the passage widens later, that
/// costs no pressure, and only friction limits the speed.
void warn_of_runaway(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  const Passage& passage = simulation.progress().passage;
  const int entry = main_stream(scene).entry;
  if (entry < 0 || rule_of(scene, entry).type != EdgeType::pressure || passage.inertial < 0.05 ||
      passage.width < 1.5 * span_of(scene, entry) || fastest_drive(scene) > 0) {
    return;
  }
  const double pressure = StillPressures(scene).peak_excess(entry);
  const double from_rest = std::sqrt(2 * pressure / scene.fluid.density);
  const double peak = simulation.status().totals.peak_speed() * simulation.status().units.speed();
  if (pressure > 0 && peak > 2 * from_rest && !scene.second_fluid) {
    warn(out, Kind::runaway_jet,
         "The flow is far faster than the {:.3g} m/s that {:.3g} Pa gives to fluid at rest. {} "
         "holds "
         "the pressure of fluid that already moves.",
         from_rest, pressure, path_of(scene, entry))
        .advice = "If a tank feeds that pipe, draw the tank too. Or give a flow_rate.";
  }
}

void warn_of_scalars(const Simulation& simulation, Warnings& out) {
  const Scene& scene = simulation.scene();
  const Passage& passage = simulation.progress().passage;
  const double cell = scene.cell_size();
  double coarseness = cell / cell_for_heated_walls(scene, passage);
  std::string worst;
  for (const Body& body : scene.bodies) {
    if (const double wanted = cell_for_heat(scene, passage, body);
        cell > coarseness * wanted &&
        std::ldexp(cell, -depth_at(simulation, body)) > coarseness * wanted) {
      coarseness = std::ldexp(cell, -depth_at(simulation, body)) / wanted;
      worst = body.name;
    }
  }
  if (coarseness > 1.6) {
    out.push_back({Kind::thermal_layer, worst,
                   fmt::format("Too few cells for the heat at {}: they should be {:.2g} times "
                               "smaller, so its heat flow is unreliable.",
                               worst.empty() ? "the walls" : '"' + worst + '"', coarseness)});
    advise_grid(out.back(), simulation, cell / coarseness);
  }
  if (const double layer = mixing_layer(scene, passage); cell > layer / 2) {
    warn(out, Kind::grid_mixing,
         "The grid, and not the fluid, sets how the dye mixes: it diffuses only {:.2g} cells while "
         "it crosses the domain.",
         layer / cell);
    advise_grid(out.back(), simulation, layer / 4);
  }
  const ScalarTotals& totals = simulation.status().scalars;
  const double span = std::max(totals.hottest, 0.0) - std::min(totals.coldest, 0.0);
  if (const double change = std::abs(heat_of(scene).expansion) * span;
      is_buoyant(scene) && change > 0.15 && !simulation.divergence()) {
    warn(out, Kind::boussinesq,
         "A range of {:.3g} K changes the density by {:.0f} %. Boussinesq's approximation needs a "
         "small change, so the buoyancy is only roughly right.",
         span, 100 * change);
  }
  if (mixes_scales(scene)) {
    warn(out, Kind::mixed_scales,
         "The fluid starts at {:g} {}, but every other temperature looks like one in {}.",
         heat_of(scene).start, temperature_unit(scene),
         heat_of(scene).start < kLeastKelvins ? "K" : "°C")
        .advice = "If so, give heat.start on that scale too.";
  }
}

void warn_of_fluids(const Simulation& simulation, Warnings& out) {
  constexpr double kFewestCells = 12;
  const Scene& scene = simulation.scene();
  const FluidPair fluids = fluids_of(scene);
  const FluidTotals& totals = simulation.status().fluids;
  const double cell = scene.cell_size();
  const auto small = std::ranges::find_if(scene.regions, [&](const Region& region) {
    const Vec2 size = bounds_of(Body{region.name, region.shape}).size();
    return std::min(size.x, size.y) < kFewestCells * cell &&
           !std::holds_alternative<Stroke>(region.shape);
  });
  // A drop's diameter is four times its area over its perimeter.
  const double least_area =
      std::min(totals.area, double(simulation.geometry().fluid_cells()) - totals.area);
  if (small != scene.regions.end()) {
    const Vec2 size = bounds_of(Body{small->name, small->shape}).size();
    out.push_back({Kind::small_drop, small->name,
                   fmt::format("\"{}\" is only {:.2g} cells across, and needs {}.", small->name,
                               std::min(size.x, size.y) / cell, kFewestCells)});
    advise_grid(out.back(), simulation, std::min(size.x, size.y) / (1.02 * kFewestCells));
  } else if (const double across = 4 * least_area / totals.perimeter;
             totals.perimeter > 0 && across < kFewestCells &&
             (simulation.time() > 0 || !scene.regions.empty())) {
    warn(out, Kind::small_drop,
         "The drops or bubbles are only about {:.2g} cells across, and need {}. The grid sets "
         "their size.",
         across, kFewestCells);
  }
  if (const double added = totals.added_viscosity() * simulation.status().units.viscosity();
      added > 0.1 * fluids.heavy().viscosity && !simulation.divergence()) {
    warn(out, Kind::eddy_viscosity,
         "The grid does not resolve the smallest eddies. To stay stable it adds a viscosity of "
         "about {:.2g} m²/s, which is {:.3g} times the heavier fluid's own.",
         added, added / fluids.heavy().viscosity);
  }
  const double densities = fluids.heavy().density / fluids.light().density;
  const double viscosities =
      fluids.most_dynamic_viscosity() /
      std::min(fluids.first.dynamic_viscosity(), fluids.second.dynamic_viscosity());
  if (densities > 1001 || viscosities > 101) {
    warn(out, Kind::fluid_ratio,
         "The fluids differ {:.3g} times in density and {:.3g} times in dynamic viscosity. The "
         "method is checked up to 1,000 and 100 times.",
         densities, viscosities);
  }
}

} // namespace

std::vector<Warning> flow_warnings(const Simulation& simulation) {
  Warnings out;
  for (const Body& body : simulation.scene().bodies) {
    if (const std::vector<std::string> doubts = import_warnings(body.shape); !doubts.empty()) {
      out.push_back({Kind::doubtful_file, body.name, fmt::format("{}", fmt::join(doubts, " "))});
    }
  }
  warn_of_geometry(simulation, out);
  if (ever_moves(simulation.scene())) {
    warn_of_resolution(simulation, out);
    warn_of_lost_refinement(simulation, out);
    warn_of_settings(simulation, out);
    warn_of_gas(simulation, out);
    if (!simulation.scene().second_fluid) {
      warn_of_blockage(simulation, out);
    }
    warn_of_open_air(simulation, out);
    warn_of_ports(simulation, out);
    warn_of_runaway(simulation, out);
  }
  if (has_moving_bodies(simulation.scene())) {
    warn_of_motion(simulation, out);
  }
  if (simulation.scene().scalars().any()) {
    warn_of_scalars(simulation, out);
  }
  if (simulation.scene().second_fluid) {
    warn_of_fluids(simulation, out);
  }
  return out;
}

std::vector<Warning> add_new(std::vector<Warning>& given, const std::vector<Warning>& found) {
  const auto known = std::ssize(given);
  for (const Warning& warning : found) {
    if (std::ranges::none_of(given, [&](const Warning& each) {
          return each.kind == warning.kind && each.subject == warning.subject;
        })) {
      given.push_back(warning);
    }
  }
  return {given.begin() + known, given.end()};
}

std::optional<Warning> settling_warning(const Monitor& monitor) {
  const Record& record = monitor.record();
  const Scene& scene = monitor.simulation().scene();
  if ((record.bodies.empty() && record.probes.empty() && record.line_points.empty() &&
       record.openings.empty() && !has_sources(scene)) ||
      !(ever_moves(scene) || has_sources(scene)) || (scene.second_fluid && !is_driven(scene)) ||
      monitor.settling() != Settling::unsettled) {
    return std::nullopt;
  }
  const bool early = monitor.window_start() > monitor.simulation().time();
  const std::string why =
      early ? "run.average_from has not been reached, so they are the last values."
            : "the flow is still changing, or has not run for long enough.";
  return Warning{Kind::unsettled, "", "The averages have not settled: " + why};
}

std::vector<std::string> texts_of(std::span<const Warning> warnings) {
  std::vector<std::string> texts(warnings.size());
  std::ranges::transform(warnings, texts.begin(), &Warning::text);
  return texts;
}

} // namespace eddyline
