// The studies of the numerical methods themselves: the solvers' race, and the schemes' timing.
#include "app/cli/bench/parts.hpp"
#include "app/panels/state/study.hpp"

namespace eddyline {

void Study::start_race(const Simulation& simulation, double seconds) {
  clear();
  const Scene& scene = simulation.scene();
  const std::shared_ptr<GridSolver> solver =
      make_grid_solver(*device_, simulation.geometry().grid());
  solver->set_operator(build_hierarchy(simulation.geometry(), EdgeMap(scene)));
  solver->pose(Equation::pressure, simulation.levels()[0].block->fixed_view(),
               scene.reference.speed / simulation.units().speed(), nullptr);
  device_->finish();
  launch(
      false,
      [this, solver, seconds, asked = scene.poisson](const std::stop_token& stop) -> std::string {
        constexpr double kSlice = 0.1;
        constexpr std::size_t kMethods = kNames<Method>.size();
        std::vector<MethodRun> runs;
        while (runs.size() < kMethods && !stop.stop_requested()) {
          const auto method = static_cast<Method>(runs.size());
          SolveSettings settings{method,
                                 asked.tolerance,
                                 1,
                                 asked.sweeps,
                                 method == asked.method ? asked.omega : std::nullopt,
                                 kSlice};
          solver->solve(settings); // A GPU loads each kernel at its first use.
          solver->clear();
          settings.most_iterations = asked.max_iterations;
          SolveReport& report = runs.emplace_back(method, solver->solve(settings)).report;
          for (settings.resumes = true;; report.extend(solver->solve(settings))) {
            publish([&] {
              state_.doing = fmt::format("Racing {}", name_of(method));
              state_.share = double(runs.size() - 1) / kMethods;
              state_.race = runs;
              state_.plots = race_plots(runs);
            });
            if (report.outcome != SolveOutcome::out_of_time || report.seconds >= seconds ||
                stop.stop_requested()) {
              break;
            }
            settings.most_iterations = asked.max_iterations - report.iterations();
          }
        }
        return stop.stop_requested() ? "The race is stopped." : "The race is over.";
      });
}

void Study::start_timing(const Simulation& simulation) {
  clear();
  const auto moment = std::make_shared<Moment>();
  simulation.capture(*moment, false);
  moment->scene.view = {}; // So the copy has no tracers and no smoke.
  launch(false, [this, moment](const std::stop_token& stop) -> std::string {
    constexpr double kSeconds = 0.6;
    publish([&] { state_.doing = "Timing the schemes"; });
    const double roofline = bench::roofline_of(*device_, moment->scene, kSeconds);
    Simulation copy(moment->scene, device_);
    for (const Scheme scheme : {Scheme::split, Scheme::fused, Scheme::tiled}) {
      if (stop.stop_requested()) {
        return "The timing is stopped.";
      }
      copy.return_to(*moment);
      copy.set_scheme(scheme);
      // It ends on a whole pass, so that the timed steps are whole passes.
      copy.step(static_cast<int>(copy.progress().steps_to_multiple(kWholePasses)) +
                (4 * kWholePasses));
      const std::string hash = copy.fields().state_hash();
      const int steps = kWholePasses * (device_->kind() == DeviceKind::cuda ? 16 : 2);
      const double rate = bench::rate_of(
          [&] {
            copy.step(steps);
            device_->finish();
          },
          kSeconds);
      publish([&] {
        state_.timings.roofline = roofline;
        state_.timings.rows.push_back(
            {scheme, rate * steps * updates_per_step(copy.levels().layout()) / 1e6, hash});
        state_.share = double(state_.timings.rows.size()) / 3;
      });
    }
    return "The schemes are timed.";
  });
}

} // namespace eddyline
