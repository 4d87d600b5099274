#include "app/window/viewer.hpp"

#include "app/panels/widgets.hpp"

#include <imgui.h>

namespace eddyline {

void Viewer::read(const Runner::State& state, const Canvas& canvas, bool visible) {
  Readout& readout = bench_->readout;
  Controls& controls = bench_->controls;
  const Simulation& simulation = state.simulation;
  readout.moments = bench_->timeline.times(simulation);
  readout.patch = {};
  if (readout.study.running && readout.study.has_cases && controls.paused) {
    bench_->guarded([&] {
      bench_->study.look([&](const Monitor& monitor) { read_case(monitor, canvas, visible); });
    });
    return;
  }
  case_.reset();
  controls.stage = simulation.steps() == readout.steps ? controls.stage : Stage::collided;
  readout.read_clock(simulation);
  readout.steps_per_second = state.steps_per_second;
  readout.pace = state.pace;
  if (!visible) {
    return;
  }
  // A projection borrows the pressure's solver, so a picture of that field stays as it was.
  if (!state.finishing || !is_solved_for(source_of(simulation.scene().view.field))) {
    bench_->guarded([&] { renderer_.sample(simulation, canvas.framing); });
  }
  if (controls.show_lattice) {
    bench_->guarded(
        [&] { readout.patch = read_patch(simulation, canvas, em(2.4F), controls.stage); });
  }
  if (!path_->notice.empty()) {
    bench_->tell(std::exchange(path_->notice, {}));
  }
  readout.display_path = path_->name(*bench_->device);
  bench_->guarded([&] { measure_if_due(state.monitor, canvas); });
}

void Viewer::read_case(const Monitor& monitor, const Canvas& canvas, bool visible) {
  case_ = monitor.simulation().scene();
  bench_->readout.read_clock(monitor.simulation());
  bench_->readout.divergence.reset(); // The study reports it.
  if (visible) {
    renderer_.sample(monitor.simulation(), canvas.framing);
    measure_if_due(monitor, canvas);
  }
}

void Viewer::measure_if_due(const Monitor& monitor, const Canvas& canvas) {
  if (seconds_since(measured_) <= 0.1) {
    return;
  }
  const Clock::time_point start = Clock::now();
  Readout& readout = bench_->readout;
  readout.read_measurements(monitor, bench_->controls.watch, bench_->controls.selection);
  const Vec2 pointer = widgets::from_im(ImGui::GetIO().MousePos);
  readout.pointer = canvas.to_world(pointer);
  readout.under_pointer =
      canvas.contains(pointer) ? flow_at(monitor.simulation(), readout.pointer) : PointFlow{};
  // However costly the measurements, they take no more than a twentieth of the time.
  measured_ = Clock::now() + (20 * (Clock::now() - start));
}

void Viewer::draw(const Canvas& canvas, glm::ivec2 pixels) {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  const glm::ivec2 size = canvas.framing.pixels;
  glViewport(static_cast<int>(std::lround(canvas.corner.x * scale.x)),
             pixels.y - size.y - static_cast<int>(std::lround(canvas.corner.y * scale.y)), size.x,
             size.y);
  renderer_.draw();
}

} // namespace eddyline
