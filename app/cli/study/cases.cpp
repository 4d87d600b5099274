#include "app/cli/study/cases.hpp"

#include "app/cli/outputs.hpp"
#include "app/results/report.hpp"
#include "sim/run/batch.hpp"
#include "sim/run/run_to_goal.hpp"

#include <mutex>

namespace eddyline {

std::filesystem::path file_of_case(const std::string& file, std::size_t index) {
  return series_of(file).file(static_cast<std::int64_t>(index));
}

Json typed_value(const std::string& text) {
  const Json typed = Json::parse(text, nullptr, false);
  return typed.is_discarded() ? Json(text) : typed;
}

std::optional<Json> CaseRunner::run(const std::vector<Case>& cases, std::size_t index) const {
  const Case& which = cases[index];
  Json result{{"value", typed_value(which.values.front())}, {"status", "failed"}};
  if (!which.scene) {
    result["error"] = which.problem;
    return result;
  }
  try {
    Scene scene = *which.scene;
    Options saving;
    for (const std::string& file : own_files) {
      saving.saves.push_back(file_of_case(file, index));
    }
    scene.view.picture = Outputs::picture_size(saving, scene);
    // The window shows a case's field, but nothing that would slow it down.
    if (scene.view.picture == Vec2{}) {
      scene.view = {};
      scene.view.stretch = which.scene->view.stretch;
      if (!is_solved_for(source_of(which.scene->view.field))) {
        scene.view.field = which.scene->view.field;
        scene.view.range = which.scene->view.range;
      }
    }
    result["cells"] = {scene.domain.nx, scene.domain.ny};
    Simulation simulation(scene, device);
    simulation.set_scheme(scheme);
    Monitor monitor(simulation);
    if (!Outputs::saves_history(saving)) {
      monitor.history().switch_off();
    }
    Outputs outputs(saving, simulation);
    warn(flow_warnings(simulation));
    RunToGoal run(monitor, goal_of_case(scene, most_steps));
    run.go([&] {
      const std::int64_t to_next_frame = outputs.record(monitor);
      return run.over() || going(index, run.share(), monitor) ? to_next_frame : 0;
    });
    if (!run.over()) {
      return std::nullopt;
    }
    monitor.sample_now();
    outputs.finish(monitor);
    if (!saving.saves.empty()) {
      result["files"] = saving.saves;
    }
    result.update({{"steps", simulation.steps()},
                   {"time", simulation.time()},
                   {"reynolds", scene.reynolds()}});
    if (const auto& divergence = simulation.divergence()) {
      result.update(
          {{"status", "diverged"}, {"error", explain_divergence(simulation, *divergence)}});
      return result;
    }
    add_measurements(result, monitor);

    result["status"] = result["settled"].get<bool>() ? "converged" : "finished";
    const std::vector<Warning> warnings = flow_warnings(simulation);
    warn(warnings);
    result["warnings"] = texts_of(warnings);
    result["warning_details"] = details_of(warnings);
    if (const auto solve = simulation.fields().poisson().shortfall()) {
      result.update({{"status", "failed"}, {"error", "the Poisson solve has " + describe(*solve)}});
    } else if (!outputs.failures().empty()) {
      result.update({{"status", "failed"}, {"error", outputs.failures().front()}});
    }
  } catch (const std::exception& error) {
    result["error"] = error.what();
  }
  return result;
}

bool CaseRunner::run_some(const std::vector<Case>& cases, std::span<const std::size_t> numbers,
                          const std::function<void(std::size_t, const Json&)>& done) const {
  Options saving;
  saving.saves = own_files;
  int lanes = side_by_side ? std::numeric_limits<int>::max() : 1;
  for (const std::size_t number : numbers) {
    // Pictures need OpenGL's one thread.
    if (const std::optional<Scene>& scene = cases[number].scene) {
      lanes = Outputs::picture_size(saving, *scene) != Vec2{}
                  ? 1
                  : std::min(lanes, lanes_for(*device, *scene, numbers.size()));
    }
  }
  std::mutex mutex;
  std::atomic<bool> whole = true;
  const auto locked = [&](const auto& call) {
    return [&](const auto&... arguments) {
      const std::scoped_lock lock(mutex);
      return call(arguments...);
    };
  };
  in_lanes(*device, lanes, numbers.size(), [&](std::size_t i) {
    if (!whole) {
      return;
    }
    CaseRunner own = *this;
    own.device = lanes > 1 ? device->sibling(lanes) : device;
    own.going = locked(going);
    own.warn = locked(warn);
    const std::optional<Json> result = own.run(cases, numbers[i]);
    try {
      result ? locked(done)(numbers[i], *result) : void(whole = false);
    } catch (...) {
      whole = false;
      throw;
    }
  });
  return whole;
}

std::vector<Json> CaseRunner::run_each(const std::vector<Case>& cases,
                                       const std::function<void(const Json&)>& done) const {
  std::vector<Json> results;
  while (results.size() < cases.size()) {
    const std::optional<Json> result = run(cases, results.size());
    if (!result) {
      break;
    }
    done(results.emplace_back(*result));
  }
  return results;
}

} // namespace eddyline
