#include "app/window/workbench.hpp"

#include "app/cli/options.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "app/window/documents.hpp"
#include "app/window/lessons.hpp"
#include "app/window/suiting.hpp"
#include "sim/run/capacity.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {

Workbench::Workbench(const NamedScene& document, const std::shared_ptr<Device>& on,
                     Controls preferred)
    : device(on), controls(std::move(preferred)),
      runner(Simulation(with_picture(document.scene, controls.recording), on)),
      session(document, [this](const Scene& scene) { accept(scene); }) {
  readout.device = device->name();
  runner.access()->simulation.keep_last_good_state();
}

void Workbench::tell(std::string text, bool failure) {
  say(failure ? "error: " + text : text);
  notice = {std::move(text), failure, Clock::now()};
}

void Workbench::accept(const Scene& scene) {
  const Runner::Access state = runner.access();
  if (SceneChange(state->simulation.scene(), scene).grid) {
    // The new grid may need the moments' memory. One that is refused must not cost them.
    validate(scene);
    require_room(scene, *device, double(state->simulation.bytes() + timeline.bytes()));
    timeline.clear();
  }
  const std::optional<Geometry> before =
      controls.paused ? std::optional(state->simulation.geometry()) : std::nullopt;
  state->simulation.apply(with_picture(scene, controls.recording), Simulation::Finish::later);
  if (before && state->simulation.steps() > 0) {
    state->simulation.smooth_over_uncovered(*before);
  }
  edited = true;
  state->finishing = false;         // More edits may follow.
  if (!timeline.is_in_the_past()) { // The later history is kept until the flow goes on.
    state->monitor.follow();
  }
}

void Workbench::open(NamedScene document) {
  session.open(suited_to(*device, std::move(document)));
  study.clear();
  readout.study = {};
  timeline.clear();
  controls.camera = Camera();
  controls.typing.reset();
  controls.selection.clear();
  controls.ruler.reset();
  controls.sweep = {};
  controls.watch.subject = {};
  notice = {introduction(session.document()), false, Clock::now()};
  reset();
}

void Workbench::reset(bool to_last_good_state) {
  const Runner::Access state = runner.access();
  state->hurry_until = 0;
  if (to_last_good_state) {
    state->simulation.rewind();
  } else {
    controls.paused = controls.paused && !state->simulation.divergence();
    state->simulation.reset();
  }
  state->monitor.follow();
}

/// If the reference speed has followed an inlet to a very different value, the flow starts again.
void Workbench::end_gesture() {
  const double before = session.scene().reference.speed;
  session.end_gesture();
  const double ratio = session.scene().reference.speed / before;
  if (std::max(ratio, 1 / ratio) > kLargeChangeOfSpeed) {
    reset();
  }
}

bool Workbench::execute(const Request& request) {
  switch (const Command command = request.command) {
  case Command::step:
    controls.paused = true;
    if (const Runner::Access state = runner.access(); std::exchange(state->paused, true)) {
      Schedule(state->monitor).advance(1);
    }
    break;
  case Command::reset:
  case Command::rewind:
    reset(command == Command::rewind);
    break;
  case Command::go_back:
    timeline.go_to(request.time);
    break;
  case Command::undo:
    session.undo();
    break;
  case Command::redo:
    session.redo();
    break;
  case Command::sweep:
  case Command::check_grid:
    command == Command::sweep ? study.start_sweep(session.document(), controls.sweep)
                              : study.start_grid_study(session.document().scene);
    controls.paused = true;
    break;
  case Command::stop_study:
    study.stop();
    break;
  default:
    return execute_lesson(command, runner, study, controls);
  }
  return true;
}

void Workbench::steer(Runner::State& state) {
  Simulation& simulation = state.simulation;
  if (!state.failure.empty()) {
    tell(std::exchange(state.failure, {}), true);
    controls.paused = true;
  }
  if (const auto& divergence = simulation.divergence(); divergence && !readout.divergence) {
    controls.paused = true;
    say(explain_divergence(simulation, *divergence));
  }
  controls.paused = std::exchange(state.wants_pause, false) || controls.paused;
  state.paused = controls.paused;
  state.flat_out = controls.flat_out;
  simulation.set_scheme(controls.scheme);
  state.monitor.set_sampling(controls.watch.sampling);
  if (std::exchange(picture_size_, controls.recording.size) != controls.recording.size) {
    guarded([&] { accept(session.scene()); });
  }
}

} // namespace eddyline
