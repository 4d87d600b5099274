// The window's loop: input, then edits and commands, then the picture.
#include "app/cli/options.hpp"
#include "app/panels/frame_preview.hpp"
#include "app/panels/gallery.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "app/window/capture.hpp"
#include "app/window/documents.hpp"
#include "app/window/frame_pacer.hpp"
#include "app/window/keys.hpp"
#include "app/window/lessons.hpp"
#include "app/window/live_solves.hpp"
#include "app/window/pointer.hpp"
#include "app/window/suiting.hpp"
#include "app/window/timeline.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

namespace eddyline {
namespace {

class Window {
public:
  Window(const Options& options, const NamedScene& document, const std::shared_ptr<Device>& device)
      : device_(device), desktop_(options.size, preferences_.size, options.scale),
        path_{!options.no_interop, {}},
        runner_(Simulation(with_picture(document.scene, preferences_.controls.recording), device)),
        session_(document, [this](const Scene& scene) { accept(scene); }) {
    controls_.scheme = options.scheme;
    controls_.flat_out = options.flat_out;
    readout_.device = device->name();
    runner_.access()->simulation.keep_last_good_state();
    if (!options.resume.empty()) {
      documents_.resume(options.resume, options.overrides);
    } else if (!options.scene.empty()) {
      notice_ = {introduction(document), false, Clock::now()};
    } else { // The first sight is of a flow in full swing.
      controls_.camera = Camera(true);
      runner_.access()->hurry_until = 1.5 * crossing_time(document.scene);
    }
    if (!document.file.empty()) {
      preferences_.add_recent(document.file);
    }
  }

  int run() {
    for (frame(); !quitting_ || capture_.is_saving(); frame()) {
      pacer_.end_frame(notice_.is_shown() || readout_.study.running ||
                       ImGui::GetIO().WantTextInput);
    }
    preferences_ = Preferences::load(); // Another window may have changed them.
    preferences_.size = desktop_.size();
    preferences_.controls = controls_;
    preferences_.save();
    say(fmt::format("closed after {} and {}; display path: {}", counted(readout_.steps, "step"),
                    pacer_.summary(), path_.name(*device_)));
    while (const auto news = capture_.finished(true)) {
      say(*news);
    }
    return kDone;
  }

private:
  void accept(const Scene& scene) {
    const Runner::Access state = runner_.access();
    if (SceneChange(state->simulation.scene(), scene).grid) {
      timeline_.clear();
    }
    const std::optional<Geometry> before =
        controls_.paused ? std::optional(state->simulation.geometry()) : std::nullopt;
    state->simulation.apply(with_picture(scene, controls_.recording), Simulation::Finish::later);
    if (before && state->simulation.steps() > 0) {
      state->simulation.smooth_over_uncovered(*before);
    }
    edited_ = true;
    state->finishing = false;          // More edits may follow.
    if (!timeline_.is_in_the_past()) { // The later history is kept until the flow goes on.
      state->monitor.follow();
    }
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
    last_input_ = events.empty() ? last_input_ : Clock::now();
    const bool menu_open = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    const bool free = !menu_open && !readout_.divergence;
    prune(controls_.selection, session_.scene());
    Ui ui{session_,
          session_.scene(),
          shown_scene(),
          readout_,
          controls_,
          window_budget(*device_),
          preferences_.recent,
          capture_.recorded_seconds(),
          capture_.progress()};
    draw(ui, free);
    ui.command_if(desktop_.asked_to_close(), Command::quit);
    // After Quit the window only shows the progress of a recording that is still being saved.
    if (!quitting_) {
      carry_out(ui);
      for (const InputEvent& event : events) {
        handle(event, ui, free, menu_open);
      }
    }
    const glm::ivec2 pixels = desktop_.pixels();
    {
      // So that a frame waits for the steps only once.
      const Runner::Access held = runner_.access();
      flush_strokes();
      if (!editing()) {
        guarded([&] { end_gesture(); });
      }
      if (std::exchange(edited_, editing())) {
        guarded([&] { solves_.project(*held, controls_.solve_budget, editing()); });
      }
      canvas_.aim(controls_.camera, shown_scene());
      exchange(*held, pixels.x > 0);
      if (!events.empty() || is_busy(*held)) {
        pacer_.stay_awake();
      } else if (readout_.study.running && seconds_since(last_input_) > 0.3) {
        pacer_.doze();
      }
    }
    ImGui::Render();
    desktop_.set_title(session_.document().name + (session_.unsaved() ? "*" : "") + " - Eddyline");
    desktop_.set_full_screen(controls_.full_screen);
    if (pixels.x > 0) {
      renderer_.outline(shown_scene());
      if (std::exchange(wants_screenshot_, false)) {
        guarded([&] { tell(capture_.screenshot(session_.document().name, sight())); });
      }
    }
    guarded([&] { capture_.update(sight()); });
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
      paint(pixels);
      desktop_.present();
    }
  }

  Capture::Sight sight() {
    const glm::ivec2 pixels = desktop_.pixels();
    const Vec2 at = widgets::from_im(ImGui::GetMousePos());
    const bool over_flow = canvas_.contains(at) && !widgets::is_covered(at);
    return {controls_,
            canvas_,
            pixels,
            [this, pixels] { paint(pixels); },
            over_flow ? std::optional(canvas_.to_world(at)) : std::nullopt,
            pointer_.dragging(),
            readout_.study.running || seconds_since(last_input_) < 1};
  }

  void draw(Ui& ui, bool pointer_free) {
    if (std::exchange(had_panels_, controls_.panels) && !controls_.panels) {
      notice_ = {"Tab shows the panels again.", false, Clock::now()};
    }
    const Recording& recording = controls_.recording;
    ImGui::GetIO().MouseDrawCursor =
        ui.recorded_seconds && recording.with_panels && recording.with_pointer;
    canvas_ = draw_panels(ui);
    ui.frame = capture_.frame(ui.shown, controls_, canvas_);
    ImDrawList& over_flow = *ImGui::GetBackgroundDrawList();
    over_flow.PushClipRect(widgets::to_im(canvas_.corner),
                           widgets::to_im(canvas_.corner + canvas_.size));
    draw_lattice_marks(ui, canvas_);
    if (!preview_.draw(ui, canvas_) && controls_.panels) {
      draw_edge_labels(ui, canvas_);
    }
    draw_canvas_marks(ui, canvas_, pointer_free);
    draw_messages(ui, canvas_, notice_);
    over_flow.PopClipRect();
    draw_text_entry(ui, canvas_);
    draw_shortcuts(controls_, canvas_);
    gallery_.draw(ui);
    documents_.draw(ui, canvas_);
    if (std::string problem = desktop_.take_problem(); !problem.empty()) {
      tell(std::move(problem), true);
    }
  }

  [[nodiscard]] const Scene& shown_scene() const {
    return shown_case_ ? *shown_case_ : session_.scene();
  }

  /// Whether the next frame can differ from this one without any input.
  [[nodiscard]] bool is_busy(const Runner::State& state) const {
    const Scene::Poisson& poisson = session_.scene().poisson;
    const bool solving = (poisson.smoothing > 0 && !poisson.pressure && controls_.keeps_sweeping) ||
                         (readout_.solve && readout_.solve->outcome == SolveOutcome::out_of_time);
    // Drawing would slow down a race or a timing, so those get only a few frames.
    const bool watches_study =
        readout_.study.running && (readout_.study.has_cases || capture_.recorded_seconds());
    return !controls_.paused || editing() || state.finishing || solving || watches_study ||
           capture_.is_saving() || capture_.is_easing();
  }

  [[nodiscard]] bool editing() const { return pointer_.dragging() || ImGui::IsAnyItemActive(); }

  void handle(const InputEvent& event, Ui& ui, bool free, bool menu_open) {
    canvas_.aim(controls_.camera, shown_scene());
    if (event.kind == InputEvent::Kind::key || event.kind == InputEvent::Kind::drop) {
      flush_strokes();
      if (event.kind == InputEvent::Kind::drop) {
        guarded([&] { documents_.open_files(event.files, event.at); });
      } else if (event.control && event.code == GLFW_KEY_Q && !event.repeat) {
        ui.requests.push_back({Command::quit});
      } else if (!ImGui::GetIO().WantTextInput && !documents_.has_keyboard() && !menu_open) {
        handle_key(event, ui, canvas_);
      }
      carry_out(ui);
      return;
    }
    // The canvas shows a study's case, so the tools would edit a scene that is out of sight.
    free = free && (!shown_case_ || event.kind == InputEvent::Kind::scroll || event.shift ||
                    event.code == GLFW_MOUSE_BUTTON_MIDDLE);
    const bool was_dragging = pointer_.dragging();
    if (Edit edit =
            pointer_.handle(event, canvas_, session_.scene(), readout_.poses, controls_, free)) {
      strokes_.push_back(std::move(edit));
    }
    if (was_dragging && !pointer_.dragging()) {
      flush_strokes();
      guarded([&] { end_gesture(); });
    }
  }

  /// If the reference speed has followed an inlet to a very different value, the flow starts again.
  void end_gesture() {
    const double before = session_.scene().reference.speed;
    session_.end_gesture();
    const double ratio = session_.scene().reference.speed / before;
    if (std::max(ratio, 1 / ratio) > kLargeChangeOfSpeed) {
      execute({Command::reset});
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
      pointer_.forget_selection();
    }
    for (const Request& request : std::exchange(ui.requests, {})) {
      guarded([&] { execute(request); });
    }
    if (auto plots = std::exchange(ui.plots_to_save, {})) {
      documents_.ask_to_save_plots(*std::move(plots));
    }
  }

  void quit() {
    quitting_ = controls_.paused = true;
    capture_.stop();
  }

  void open(NamedScene document) {
    session_.open(suited_to(*device_, std::move(document)));
    pointer_.cancel();
    study_.clear();
    readout_.study = {};
    timeline_.clear();
    runner_.access()->hurry_until = 0;
    controls_.camera = Camera();
    controls_.typing.reset();
    controls_.selection.clear();
    controls_.ruler.reset();
    controls_.sweep = {};
    controls_.watch.subject = {};
    notice_ = {introduction(session_.document()), false, Clock::now()};
    execute({Command::reset});
  }

  void execute(const Request& request) {
    const NamedScene& document = session_.document();
    const Command command = request.command;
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
      state->hurry_until = 0;
      if (command == Command::reset) {
        controls_.paused = controls_.paused && !state->simulation.divergence();
        state->simulation.reset();
      } else {
        state->simulation.rewind();
      }
      state->monitor.follow();
      return;
    }
    case Command::go_back:
      timeline_.go_to(request.time);
      return;
    case Command::undo:
    case Command::redo:
      pointer_.cancel();
      command == Command::undo ? session_.undo() : session_.redo();
      return;
    case Command::sweep:
    case Command::check_grid:
      command == Command::sweep ? study_.start_sweep(document, controls_.sweep)
                                : study_.start_grid_study(document.scene);
      controls_.paused = true;
      return;
    case Command::stop_study:
      study_.stop();
      return;
    case Command::record:
      capture_.recorded_seconds() ? capture_.stop() : capture_.start(document.name, sight());
      return;
    case Command::screenshot:
      wants_screenshot_ = true;
      return;
    default:
      if (!execute_lesson(command, runner_, study_, controls_)) {
        documents_.execute(request);
      }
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
    controls_.paused = std::exchange(state.wants_pause, false) || controls_.paused;
    state.paused = controls_.paused;
    state.flat_out = controls_.flat_out;
    simulation.set_scheme(controls_.scheme);
    state.monitor.set_sampling(controls_.watch.sampling);
    guarded([&] {
      if (picture_size_ != controls_.recording.size) {
        picture_size_ = controls_.recording.size;
        accept(session_.scene());
      }
      const double radius = brush_radius(controls_, session_.scene());
      stirrer_.update(simulation, pointer_.grip(), radius);
      stirrer_.color(simulation, controls_.stirs_smoke ? pointer_.grip() : std::nullopt, radius);
      timeline_.follow(simulation);
    });
    readout_.moments = timeline_.times(simulation);
    guarded([&] { solves_.solve(state, controls_, editing()); });
    readout_.patch = {};
    if (readout_.study.running && readout_.study.has_cases && controls_.paused) {
      guarded([&] { study_.look([&](const Monitor& monitor) { show_case(monitor, visible); }); });
      return;
    }
    shown_case_.reset();
    controls_.stage = simulation.steps() == readout_.steps ? controls_.stage : Stage::collided;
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
    if (controls_.show_lattice) {
      guarded([&] { readout_.patch = read_patch(simulation, canvas_, em(2.4F), controls_.stage); });
    }
    if (!path_.notice.empty()) {
      tell(std::exchange(path_.notice, {}));
    }
    readout_.display_path = path_.name(*device_);
    if (seconds_since(measured_) > 0.1) {
      guarded([&] { measure(state.monitor); });
    }
  }

  void show_case(const Monitor& monitor, bool visible) {
    shown_case_ = monitor.simulation().scene();
    readout_.read_clock(monitor.simulation());
    readout_.divergence.reset(); // The study reports it.
    if (visible) {
      renderer_.sample(monitor.simulation(), canvas_.framing);
      if (seconds_since(measured_) > 0.1) {
        measure(monitor);
      }
    }
  }

  void measure(const Monitor& monitor) {
    const Clock::time_point start = Clock::now();
    readout_.read_measurements(monitor, controls_.watch, controls_.selection);
    const Vec2 pointer{ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
    readout_.pointer = canvas_.to_world(pointer);
    readout_.under_pointer =
        canvas_.contains(pointer) ? flow_at(monitor.simulation(), readout_.pointer) : PointFlow{};
    // However costly the measurements, they take no more than a twentieth of the time.
    measured_ = Clock::now() + (20 * (Clock::now() - start));
  }

  void paint(glm::ivec2 pixels) {
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const glm::ivec2 size = canvas_.framing.pixels;
    glViewport(static_cast<int>(std::lround(canvas_.corner.x * scale.x)),
               pixels.y - size.y - static_cast<int>(std::lround(canvas_.corner.y * scale.y)),
               size.x, size.y);
    renderer_.draw();
    Desktop::draw_panels();
  }

  std::shared_ptr<Device> device_;
  Preferences preferences_ = Preferences::load();
  Desktop desktop_;
  DisplayPath path_;
  Runner runner_;
  Session session_;
  FlowRenderer renderer_{path_};
  Capture capture_{path_, runner_};

  Timeline timeline_{runner_, session_};

  Controls controls_ = preferences_.controls;
  glm::ivec2 picture_size_ = controls_.recording.size; ///< What the smoke's detail was chosen for.
  Readout readout_;
  Clock::time_point measured_, last_input_;
  Canvas canvas_;
  Pointer pointer_;
  LiveSolves solves_;
  Stirrer stirrer_;
  std::vector<Edit> strokes_;
  Gallery gallery_;
  FramePreview preview_;
  Documents documents_{
      {session_, runner_, controls_, preferences_, [this](const std::string& text) { tell(text); },
       [this](NamedScene document) { open(std::move(document)); }, [this] { quit(); }}};
  Study study_{device_};
  std::optional<Scene> shown_case_; ///< The case of a study that the canvas shows.
  Notice notice_;
  FramePacer pacer_{std::chrono::microseconds(device_->kind() == DeviceKind::cuda ? 12000 : 16000)};
  bool had_panels_ = true, wants_screenshot_ = false, edited_ = false, quitting_ = false;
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
    document = options.scene.empty() ? load_built_in("vortex-street", options.overrides)
                                     : load_scene(options.scene, options.overrides);
  }
  const std::shared_ptr<Device> device = open_device(options.backend);
  document = suited_to(*device, std::move(document));
  require_room(document.scene, *device);
  return Window(options, document, device).run();
}

} // namespace eddyline
