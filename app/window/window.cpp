// The window's loop: input, then edits and commands, then the picture.
#include "app/cli/options.hpp"
#include "app/panels/panels.hpp"
#include "app/window/capture.hpp"
#include "app/window/documents.hpp"
#include "app/window/keys.hpp"
#include "app/window/live_solves.hpp"
#include "app/window/pointer.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/run/capacity.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

namespace eddyline {
namespace {

/// Fixes, once, the settings that a scene leaves automatic. The window has its own cell budget:
/// painting needs fine cells where there is no body yet, and the flow must keep its pace.
NamedScene suited_to(const Device& device, NamedScene document) {
  Scene& scene = document.scene;
  choose_grid(scene, device.kind() == DeviceKind::cuda ? CellBudget{1536 * 768, 2048 * 1024}
                                                       : CellBudget{512 * 256, 576 * 288});
  fix_grid(scene);
  choose_precision(scene, survey_passage(scene, effort_for_grid(scene)));
  scene.lattice.precision = scene.precision();
  return document;
}

/// A histogram of frame times in milliseconds, without the first frame.
class FrameTimes {
public:
  void add(double seconds) { counts_[static_cast<int>(1000 * seconds)] += total_++ > 0 ? 1 : 0; }
  [[nodiscard]] int under(double share) const {
    double wanted = share * (total_ - 1);
    for (const auto& [milliseconds, count] : counts_) {
      wanted -= count;
      if (wanted <= 0) {
        return milliseconds + 1;
      }
    }
    return 0;
  }

private:
  std::map<int, int> counts_;
  int total_ = 0;
};

class Window {
public:
  Window(const Options& options, const NamedScene& document, const std::shared_ptr<Device>& device)
      : device_(device), desktop_(options.size, options.scale), path_{!options.no_interop, {}},
        runner_(Simulation(document.scene, device)),
        session_(document, [this](const Scene& scene) { accept(scene); }) {
    controls_.scheme = options.scheme;
    controls_.flat_out = options.flat_out;
    readout_.device = device->name();
    runner_.access()->simulation.keep_last_good_state();
    if (!options.resume.empty()) {
      documents_.resume(options.resume, options.overrides);
    } else if (!options.scene.empty()) {
      notice_ = {introduction(document), false, Clock::now()};
    }
  }

  int run() {
    const Clock::time_point start = Clock::now();
    FrameTimes times;
    int frames = 0;
    for (; !quitting_ || capture_.is_saving(); ++frames) {
      const Clock::time_point began = Clock::now();
      frame();
      times.add(seconds_since(began));
      // Some displays do not wait for their refresh, and a minimised window has none.
      std::this_thread::sleep_until(
          began + std::chrono::microseconds(device_->kind() == DeviceKind::cuda ? 12000 : 16000));
    }
    say(fmt::format("closed after {} steps and {} frames in {:.1f} s, 99 % of them under {} ms and "
                    "all under {} ms; display path: {}",
                    readout_.steps, frames, seconds_since(start), times.under(0.99), times.under(1),
                    path_.name(*device_)));
    while (const auto news = capture_.finished(true)) {
      say(*news);
    }
    return kDone;
  }

private:
  void accept(const Scene& scene) {
    const Runner::Access state = runner_.access();
    state->simulation.apply(scene, Simulation::Finish::later);
    edited_ = true;
    state->finishing = false; // More edits may follow.
    state->monitor.follow();
  }

  void tell(std::string text, bool failure = false) {
    say(failure ? "error: " + text : text);
    notice_ = {std::move(text), failure, Clock::now()};
  }

  /// Whatever goes wrong, the flow and the drawing are kept, and the user is told why.
  template <class Work> void guarded(Work work) {
    try {
      work();
    } catch (const std::exception& error) {
      tell(error.what(), true);
    }
  }

  void frame() {
    const std::vector<InputEvent> events = desktop_.begin_frame();
    const bool free = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !readout_.divergence;
    Ui ui{session_,           session_.scene(), readout_, controls_, capture_.recorded_seconds(),
          capture_.progress()};
    canvas_ = draw_panels(ui);
    draw_overlays(ui, canvas_, notice_, free);
    documents_.draw(ui, canvas_);
    ui.command_if(desktop_.asked_to_close(), Command::quit);
    // After Quit the window only shows the progress of a recording that is still being saved.
    if (!quitting_) {
      carry_out(ui);
      for (const InputEvent& event : events) {
        handle(event, ui, free);
      }
    }
    const glm::ivec2 pixels = desktop_.pixels();
    {
      const Runner::Access held =
          runner_.access(); // So that a frame waits for the steps only once.
      flush_strokes();
      if (!editing()) {
        session_.end_gesture();
      }
      if (std::exchange(edited_, editing())) {
        guarded([&] { solves_.project(*held, controls_.solve_budget, editing()); });
      }
      canvas_.framing = controls_.camera.frame(session_.scene(), canvas_.framing.pixels);
      exchange(*held, pixels.x > 0);
    }
    ImGui::Render();
    desktop_.set_title(session_.document().name + " - Eddyline");
    const auto paint_window = [&] { paint(pixels); };
    if (pixels.x > 0) {
      renderer_.outline(session_.scene());
      if (std::exchange(wants_screenshot_, false)) {
        guarded([&] {
          tell(capture_.screenshot(session_.document().name, controls_, pixels, paint_window));
        });
      }
    }
    guarded([&] { capture_.update(controls_, pixels, paint_window); });
    guarded([&] {
      if (auto news = quitting_ ? std::nullopt : capture_.finished(false)) {
        tell(*std::move(news));
      }
    });
    readout_.study = study_.state();
    if (auto news = study_.news()) {
      tell(*std::move(news));
    }
    if (pixels.x > 0) {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      paint_window();
      desktop_.present();
    }
  }

  [[nodiscard]] bool editing() const { return pointer_.dragging() || ImGui::IsAnyItemActive(); }

  void handle(const InputEvent& event, Ui& ui, bool free) {
    canvas_.framing = controls_.camera.frame(session_.scene(), canvas_.framing.pixels);
    if (event.kind == InputEvent::Kind::key || event.kind == InputEvent::Kind::drop) {
      flush_strokes();
      if (event.kind == InputEvent::Kind::drop) {
        ui.to_open = event.path;
      } else if (event.control && event.code == GLFW_KEY_Q && !event.repeat) {
        ui.commands.push_back(Command::quit);
      } else if (!ImGui::GetIO().WantTextInput && !documents_.has_keyboard()) {
        handle_key(event, ui);
      }
      carry_out(ui);
      return;
    }
    const bool was_dragging = pointer_.dragging();
    if (Edit edit = pointer_.handle(event, canvas_, session_.scene(), controls_, free)) {
      strokes_.push_back(std::move(edit));
    }
    if (was_dragging && !pointer_.dragging()) {
      flush_strokes();
      session_.end_gesture();
    }
  }

  /// A mouse may report a thousand moves a second, so one frame's moves are applied as one edit.
  void flush_strokes() {
    if (const std::vector<Edit> edits = std::exchange(strokes_, {}); !edits.empty()) {
      guarded([&] {
        session_.edit([&](Scene& next) {
          for (const Edit& edit : edits) {
            edit(next);
          }
        });
      });
    }
  }

  void carry_out(Ui& ui) {
    for (const Edit& edit : std::exchange(ui.edits, {})) {
      guarded([&] { session_.edit(edit); });
    }
    for (const Command command : std::exchange(ui.commands, {})) {
      guarded([&] { execute(command); });
    }
    const auto serve = [&](std::optional<std::string>& request, const auto& work) {
      if (const auto words = std::exchange(request, {})) {
        guarded([&] { work(*words); });
      }
    };
    serve(ui.to_open, [&](const std::string& file) { documents_.open_file(file); });
    serve(ui.built_in_to_open, [&](const std::string& name) { documents_.open_built_in(name); });
    serve(ui.to_save, [&](const std::string& file) { documents_.save(file); });
    serve(ui.to_export, [&](const std::string& ending) { documents_.ask_to_export(ending); });
    serve(ui.to_sweep, [&](const std::string& vary) {
      study_.start_sweep(session_.document(), vary);
      controls_.paused = true;
    });
  }

  void quit() {
    quitting_ = controls_.paused = true;
    capture_.stop();
  }

  void open(NamedScene document) {
    session_.open(suited_to(*device_, std::move(document)));
    pointer_.cancel();
    controls_.camera = {};
    notice_ = {introduction(session_.document()), false, Clock::now()};
    execute(Command::reset);
  }

  void execute(Command command) {
    const NamedScene& document = session_.document();
    switch (command) {
    case Command::step:
      controls_.paused = true;
      if (const Runner::Access state = runner_.access(); std::exchange(state->paused, true)) {
        Schedule(state->monitor).advance(1);
      }
      return;
    case Command::reset:
    case Command::rewind: {
      const Runner::Access state = runner_.access();
      if (command == Command::reset) {
        controls_.paused = controls_.paused && !state->simulation.divergence();
        state->simulation.reset();
      } else {
        state->simulation.rewind();
      }
      state->monitor.follow();
      return;
    }
    case Command::undo:
    case Command::redo:
      pointer_.cancel();
      command == Command::undo ? session_.undo() : session_.redo();
      return;
    case Command::check_grid:
      study_.start_grid_study(document.scene);
      controls_.paused = true;
      return;
    case Command::stop_study:
      study_.stop();
      return;
    case Command::record:
      capture_.recorded_seconds() ? capture_.stop() : capture_.start(document.name, controls_);
      return;
    case Command::screenshot:
      wants_screenshot_ = true;
      return;
    case Command::add_noise:
      runner_.access()->simulation.fields().poisson().add_noise();
      return;
    default:
      documents_.execute(command);
    }
  }

  /// Passes controls in, and the picture and figures out. The stepping waits for this every frame.
  void exchange(Runner::State& state, bool visible) {
    Simulation& simulation = state.simulation;
    if (!state.failure.empty()) {
      tell(std::exchange(state.failure, {}), true);
      controls_.paused = true;
    }
    if (const auto& divergence = simulation.divergence(); divergence && !readout_.divergence) {
      controls_.paused = true;
      say(explain_divergence(simulation, *divergence));
    }
    state.paused = controls_.paused;
    state.flat_out = controls_.flat_out;
    simulation.set_scheme(controls_.scheme);
    state.monitor.set_sampling(controls_.watch.sampling);
    guarded([&] {
      stirrer_.update(simulation, pointer_.grip(), brush_radius(controls_, session_.scene()));
    });
    guarded([&] { solves_.solve(state, controls_.solve_budget, editing()); });
    readout_.read_clock(simulation);
    readout_.steps_per_second = state.steps_per_second;
    readout_.pace = state.pace;
    if (!visible) {
      return;
    }
    // A projection borrows the pressure's solver, so a picture of that field stays as it was.
    if (!state.finishing || !is_solved_for(source_of(simulation.scene().view.field))) {
      guarded([&] { renderer_.sample(simulation, canvas_.framing); });
    }
    if (!path_.notice.empty()) {
      tell(std::exchange(path_.notice, {}));
    }
    readout_.display_path = path_.name(*device_);
    if (seconds_since(measured_) > 0.1) {
      guarded([&] { measure(state.monitor); });
    }
  }

  void measure(const Monitor& monitor) {
    const Clock::time_point start = Clock::now();
    readout_.read_measurements(monitor, controls_.watch, controls_.selected);
    const Vec2 pointer{ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
    readout_.pointer = canvas_.to_world(pointer);
    readout_.under_pointer =
        canvas_.contains(pointer) ? flow_at(monitor.simulation(), readout_.pointer) : PointFlow{};
    // However costly the measurements, they take no more than a twentieth of the time.
    measured_ = Clock::now() + (20 * (Clock::now() - start));
  }

  void paint(glm::ivec2 pixels) const {
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const glm::ivec2 size = canvas_.framing.pixels;
    glViewport(static_cast<int>(std::lround(canvas_.corner.x * scale.x)),
               pixels.y - size.y - static_cast<int>(std::lround(canvas_.corner.y * scale.y)),
               size.x, size.y);
    renderer_.draw();
    Desktop::draw_panels();
  }

  std::shared_ptr<Device> device_;
  Desktop desktop_;
  DisplayPath path_;
  Runner runner_;
  Session session_;
  FlowRenderer renderer_{path_};
  Capture capture_{path_, runner_};

  Controls controls_;
  Readout readout_;
  Clock::time_point measured_;
  Canvas canvas_;
  Pointer pointer_;
  LiveSolves solves_;
  Stirrer stirrer_;
  std::vector<Edit> strokes_;
  Documents documents_{
      {session_, runner_, controls_, [this](const std::string& text) { tell(text); },
       [this](NamedScene document) { open(std::move(document)); }, [this] { quit(); }}};
  Study study_{device_};
  Notice notice_;
  bool wants_screenshot_ = false, edited_ = false, quitting_ = false;
};

} // namespace

int window_command(const Options& options) {
  NamedScene document;
  if (!options.resume.empty()) {
    document.scene = Checkpoint(options.resume).scene();
    if (!options.scene.empty()) {
      say("warning: the window takes its scene from the checkpoint; --set changes it");
    }
  } else {
    document = options.scene.empty() ? load_built_in("cylinder", options.overrides)
                                     : load_scene(options.scene, options.overrides);
  }
  const std::shared_ptr<Device> device = open_device(options.backend);
  document = suited_to(*device, std::move(document));
  require_room(document.scene, *device);
  return Window(options, document, device).run();
}

} // namespace eddyline
