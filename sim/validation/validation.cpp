#include "sim/validation/validation.hpp"

#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/run_to_goal.hpp"

#include <fmt/format.h>

namespace eddyline {

void Trial::run(std::string_view scene, std::vector<std::string> settings,
                const std::function<void(const Monitor&)>& look) const {
  std::ranges::copy(overrides, std::back_inserter(settings));
  run(load_built_in(scene, settings).scene, look);
}

Scene Trial::scene(const std::string& text, Cell cells, std::vector<std::string> settings) const {
  if (coarse) {
    settings.push_back(fmt::format("domain.cells=[{},{}]", cells.x, cells.y));
  }
  std::ranges::copy(overrides, std::back_inserter(settings));
  return parse_scene(text, "validation", settings);
}

void Trial::run(Scene scene, const std::function<void(const Monitor&)>& look) const {
  Simulation simulation(std::move(scene), device);
  Monitor monitor(simulation);
  RunToGoal run(monitor, goal_of_run(simulation.scene()));
  run.go([&] {
    progress(run.share());
    return RunToGoal::kAtNextCheck;
  });
  progress(1);
  monitor.sample_now();
  throw_if_diverged(simulation);
  look(monitor);
}

std::span<const ValidationCase> validation_cases() {
  static constexpr auto kCases = std::to_array<ValidationCase>({
      {"poiseuille-force", poiseuille_by_force},
      {"poiseuille-pressure", poiseuille_by_pressure},
      {"taylor-green", taylor_green},
      {"exact-flows", exact_flows},
      {"exact-flows-long", long_exact_flows, true},
      {"cavity-100", cavity_100},
      {"cavity-1000", cavity_1000},
      {"schaefer-turek-1", schaefer_turek_1},
      {"schaefer-turek-2", schaefer_turek_2},
      {"schaefer-turek-1-fine", schaefer_turek_1_fine, true},
      {"schaefer-turek-2-fine", schaefer_turek_2_fine, true},
      {"schaefer-turek-1-refined", schaefer_turek_1_refined},
      {"open-cylinder", open_cylinder},
      {"open-cylinder-steady", steady_open_cylinder},
      {"impulsive-cylinder", impulsive_cylinder},
      {"naca0012", naca0012},
      {"schaefer-turek-3", schaefer_turek_3},
      {"pulsing-channel", pulsing_channel},
      {"t-junction", t_junction},
      {"wall-shear", wall_shear},
      {"flat-plate", flat_plate},
      {"heated-channel", heated_channel},
      {"taylor-aris", taylor_aris},
      {"conjugate-channel", conjugate_channel},
      {"heated-cylinder", heated_cylinder},
      {"concentric-circles", concentric_circles},
      {"convection-onset", convection_onset},
      {"heated-cavity", heated_cavity},
      {"laplace-drop", laplace_drop},
      {"sessile-drop", sessile_drop},
      {"rising-bubble", rising_bubble},
      {"dam-break", dam_break},
      {"sloshing", sloshing},
      {"oscillating-cylinder", oscillating_cylinder},
      {"spring-cylinder", spring_cylinder},
      {"flapping-foil", flapping_foil},
      {"towed-cylinder", towed_cylinder},
      {"solver-factors", solver_factors},
  });
  return kCases;
}

} // namespace eddyline
