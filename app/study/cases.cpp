#include "app/study/cases.hpp"

#include "app/measurements.hpp"
#include "sim/measure/course.hpp"
#include "sim/measure/warnings.hpp"

namespace eddyline {
namespace {

/// Convective times, for a scene with no `run.until`.
constexpr double kPatience = 200;

/// False if it was stopped.
bool settle(Monitor& monitor, std::optional<std::int64_t> most_steps,
            const std::function<bool(double)>& going) {
  const Scene& scene = monitor.simulation().scene();
  const double end = scene.run.until.value_or(kPatience * scene.convective_time());
  for (Course course(monitor, {end, most_steps, true}); !course.over(); course.advance()) {
    if (!going(course.share())) {
      return false;
    }
  }
  monitor.sample_now();
  return true;
}

} // namespace

std::optional<Json> CaseRunner::run(const std::vector<Case>& cases, std::size_t index) const {
  const Case& which = cases[index];
  const Json typed = Json::parse(which.value, nullptr, false);
  Json result{{"value", typed.is_discarded() ? Json(which.value) : typed}, {"status", "failed"}};
  if (!which.scene) {
    result["error"] = which.problem;
    return result;
  }
  try {
    Scene scene = *which.scene;
    scene.view = {}; // No one sees the tracers or the smoke.
    result["cells"] = {scene.domain.nx, scene.domain.ny};
    Simulation simulation(scene, machine);
    simulation.set_scheme(scheme);
    Monitor monitor(simulation);
    monitor.history().switch_off();
    if (!settle(monitor, most_steps, [&](double share) { return going(index, share); })) {
      return std::nullopt;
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
    result.erase("lines");
    result["status"] = result["settled"].get<bool>() ? "converged" : "finished";
    result["warnings"] = flow_warnings(simulation);
    if (const auto solve = simulation.poisson().shortfall()) {
      result.update({{"status", "failed"}, {"error", "the Poisson solve has " + describe(*solve)}});
    }
  } catch (const std::exception& error) {
    result["error"] = error.what();
  }
  return result;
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
