// The window's loop: input, then edits and commands, then the picture.
#include "app/options.hpp"
#include "app/panels/file_dialog.hpp"
#include "app/panels/panels.hpp"
#include "app/window/body_edits.hpp"
#include "app/window/capture.hpp"
#include "app/window/keys.hpp"
#include "app/window/live_solves.hpp"
#include "app/window/pointer.hpp"
#include "app/window/stirrer.hpp"
#include "sim/capacity.hpp"
#include "sim/measure/warnings.hpp"
#include "sim/scene/validate.hpp"
#include "sim/text.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

namespace eddyline {
namespace {

/// A scene that names no grid gets a finer one on a GPU, where it still runs at its pace.
NamedScene suited_to(const Machine& machine, NamedScene document) {
  if (document.scene.domain.automatic && machine.kind() == BackendKind::cuda) {
    set_cell_count(document.scene, 1536 * 768);
  }
  return document;
}

class Window {
public:
  Window(const Options& options, const NamedScene& document,
         const std::shared_ptr<Machine>& machine)
      : machine_(machine), desktop_(options.size, options.scale), path_{!options.no_interop, {}},
        runner_(Simulation(document.scene, machine)),
        session_(document, [this](const Scene& scene) { accept(scene); }) {
    controls_.scheme = options.scheme;
    controls_.flat_out = options.flat_out;
    readout_.device = machine->name();
    runner_.access()->simulation.keep_last_good_state();
    if (!options.scene.empty()) {
      introduce();
    }
  }

  int run() {
    const Clock::time_point start = Clock::now();
    int frames = 0;
    for (; !desktop_.closing(); ++frames) {
      const Clock::time_point began = Clock::now();
      frame();
      // Some displays do not wait for their refresh, and a minimised window has none.
      std::this_thread::sleep_until(
          began + std::chrono::microseconds(machine_->kind() == BackendKind::cuda ? 12000 : 16000));
    }
    say(fmt::format("closed after {} steps and {} frames in {:.1f} s; display path: {}",
                    readout_.steps, frames, seconds_since(start), path_.name(*machine_)));
    capture_.stop();
    while (const auto news = capture_.finished(true)) {
      say(*news);
    }
    return kDone;
  }

private:
  void accept(const Scene& scene) {
    const Runner::Access state = runner_.access();
    state->simulation.take(scene);
    edited_ = true;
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
    Ui ui{session_, session_.scene(), readout_, controls_, capture_.recorded_seconds()};
    canvas_ = draw_panels(ui);
    draw_overlays(ui, canvas_, notice_, free);
    dialog_.draw(ui);
    carry_out(ui);
    for (const InputEvent& event : events) {
      handle(event, ui, free);
    }
    flush_strokes();
    if (!editing()) {
      session_.end_gesture();
    }
    ImGui::Render();

    const glm::ivec2 pixels = desktop_.pixels();
    canvas_.framing = controls_.camera.frame(session_.scene(), canvas_.framing.pixels);
    exchange(pixels.x > 0);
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
      if (auto news = capture_.finished(false)) {
        tell(*std::move(news));
      }
    });
    if (pixels.x > 0) {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      paint_window();
      desktop_.present();
    }
    if (std::exchange(edited_, editing())) { // After the picture, so that a stroke shows first.
      guarded([&] { solves_.project(runner_, controls_.solve_budget, editing()); });
    }
  }

  [[nodiscard]] bool editing() const { return pointer_.dragging() || ImGui::IsAnyItemActive(); }

  void handle(const InputEvent& event, Ui& ui, bool free) {
    canvas_.framing = controls_.camera.frame(session_.scene(), canvas_.framing.pixels);
    if (event.kind == InputEvent::Kind::key || event.kind == InputEvent::Kind::drop) {
      flush_strokes();
      if (event.kind == InputEvent::Kind::drop) {
        ui.to_open = event.path;
      } else if (event.control && event.code == GLFW_KEY_Q) {
        desktop_.close();
      } else if (!ImGui::GetIO().WantTextInput && !dialog_.is_open()) {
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

  /// A mouse may report a thousand moves a second; a frame's worth are one change of scene.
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
    if (const auto source = std::exchange(ui.to_open, {})) {
      guarded([&] { take_file(*source); });
    }
    if (const auto name = std::exchange(ui.built_in_to_open, {})) {
      guarded([&] {
        open(load_built_in(*name));
        introduce();
      });
    }
    if (const auto file = std::exchange(ui.to_save, {})) {
      guarded([&] { save(*file); });
    }
  }

  /// Says what to watch in a built-in scene.
  void introduce() {
    for (const BuiltInScene& scene : built_in_scenes()) {
      if (scene.name == session_.document().name && session_.document().file.empty()) {
        notice_ = {std::string(scene.summary), false, Clock::now()};
      }
    }
  }

  void take_file(const std::filesystem::path& file) {
    if (lowercase(file.extension()) == ".toml") {
      open(load_scene(file));
      return;
    }
    const Body body = import_body(session_.scene(), file);
    session_.edit([&](Scene& next) { next.bodies.push_back(body); });
    session_.end_gesture();
    controls_.selected = body.name;
    controls_.tool = Tool::select;
    controls_.show_bodies = true;
    tell("Imported " + file.filename().string());
  }

  void open(NamedScene document) {
    session_.open(suited_to(*machine_, std::move(document)));
    pointer_.cancel();
    controls_.camera = {};
    execute(Command::reset);
  }

  void save(const std::filesystem::path& file) {
    session_.save_as(file);
    tell("Saved " + file.string());
  }

  void execute(Command command) {
    const NamedScene& document = session_.document();
    switch (command) {
    case Command::step:
      controls_.paused = true;
      if (const Runner::Access state = runner_.access(); std::exchange(state->paused, true)) {
        state->monitor.advance(1);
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
    case Command::open:
      dialog_.ask_to_open("Open a scene", document.file, {".toml"});
      return;
    case Command::import_body:
      dialog_.ask_to_open("Import a body", document.file,
                          {".dat", ".csv", ".txt", ".png", ".jpg", ".jpeg", ".svg"});
      return;
    case Command::save:
    case Command::save_as:
      if (command == Command::save && !document.file.empty()) {
        save(std::filesystem::path(document.file));
      } else {
        dialog_.ask_to_save("Save the scene", document.file.empty()
                                                  ? std::filesystem::path(document.name + ".toml")
                                                  : document.file);
      }
      return;
    case Command::record:
      capture_.recorded_seconds() ? capture_.stop() : capture_.start(document.name, controls_);
      return;
    case Command::screenshot:
      wants_screenshot_ = true;
      return;
    case Command::add_noise: {
      const Runner::Access state = runner_.access();
      state->simulation.poisson().add_noise(state->simulation.now());
      return;
    }
    case Command::quit:
      desktop_.close();
      return;
    }
  }

  /// The one time in a frame that the stepping always waits: controls in, picture and figures out.
  void exchange(bool visible) {
    const Runner::Access state = runner_.access();
    Simulation& simulation = state->simulation;
    if (!state->failure.empty()) {
      tell(std::exchange(state->failure, {}), true);
      controls_.paused = true;
    }
    if (const auto& divergence = simulation.divergence(); divergence && !readout_.divergence) {
      controls_.paused = true;
      say(explain_divergence(simulation, *divergence));
    }
    state->paused = controls_.paused;
    state->flat_out = controls_.flat_out;
    simulation.set_scheme(controls_.scheme);
    state->monitor.set_sampling(controls_.watch.sampling);
    guarded([&] {
      stirrer_.update(simulation, pointer_.grip(), brush_radius(controls_, session_.scene()));
    });
    guarded([&] { solves_.solve(*state, controls_.solve_budget, editing()); });
    readout_.read_clock(*state);
    if (!visible) {
      return;
    }
    guarded([&] { renderer_.sample(simulation, canvas_.framing); });
    if (!path_.notice.empty()) {
      tell(std::exchange(path_.notice, {}));
    }
    readout_.display_path = path_.name(*machine_);
    if (seconds_since(measured_) > 0.1) {
      guarded([&] { measure(state->monitor); });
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

  std::shared_ptr<Machine> machine_;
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
  FileDialog dialog_;
  Notice notice_;
  bool wants_screenshot_ = false, edited_ = false;
};

} // namespace

int window_command(const Options& options) {
  NamedScene document = options.scene.empty() ? load_built_in("cylinder", options.overrides)
                                              : load_scene(options.scene, options.overrides);
  const std::shared_ptr<Machine> machine = open_machine(options.backend);
  document = suited_to(*machine, std::move(document));
  require_room(document.scene, machine->free_bytes(), machine->name());
  return Window(options, document, machine).run();
}

} // namespace eddyline
