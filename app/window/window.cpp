// The window's loop: input, then edits and commands, then the picture.
#include "app/cli/options.hpp"
#include "app/panels/frame_preview.hpp"
#include "app/panels/gallery.hpp"
#include "app/window/capture.hpp"
#include "app/window/documents.hpp"
#include "app/window/frame_pacer.hpp"
#include "app/window/keys.hpp"
#include "app/window/live_solves.hpp"
#include "app/window/pointer.hpp"
#include "app/window/suiting.hpp"
#include "app/window/viewer.hpp"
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
      : desktop_(options.size, preferences_.size, options.scale), path_{!options.no_interop, {}},
        bench_(document, device, preferences_.controls) {
    bench_.controls.scheme = options.scheme;
    bench_.controls.flat_out = options.flat_out;
    if (!options.resume.empty()) {
      documents_.resume(options.resume, options.overrides);
    } else if (!options.scene.empty()) {
      bench_.notice = {introduction(document), false, Clock::now()};
    } else { // The first sight is of a flow in full swing.
      bench_.controls.camera = Camera(true);
      bench_.runner.access()->hurry_until = 1.5 * crossing_time(document.scene);
    }
    if (!document.file.empty()) {
      preferences_.add_recent(document.file);
    }
  }

  int run() {
    for (frame(); !quitting_ || capture_.is_saving(); frame()) {
      pacer_.end_frame(bench_.notice.is_shown() || bench_.readout.study.running ||
                       ImGui::GetIO().WantTextInput);
    }
    preferences_ = Preferences::load(); // Another window may have changed them.
    preferences_.size = desktop_.size();
    preferences_.controls = bench_.controls;
    preferences_.save();
    say(fmt::format("closed after {} and {}; display path: {}",
                    counted(bench_.readout.steps, "step"), pacer_.summary(),
                    path_.name(*bench_.device)));
    while (const auto news = capture_.finished(true)) {
      say(*news);
    }
    return kDone;
  }

private:
  void frame() {
    const std::vector<InputEvent> events = desktop_.begin_frame();
    last_input_ = events.empty() ? last_input_ : Clock::now();
    const bool menu_open = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    const bool free = !menu_open && !bench_.readout.divergence;
    prune(bench_.controls.selection, bench_.session.scene());
    Ui ui{bench_.session,      bench_.session.scene(),
          viewer_.scene(),     bench_.readout,
          bench_.controls,     window_budget(*bench_.device),
          preferences_.recent, capture_.recorded_seconds(),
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
      const Runner::Access held = bench_.runner.access();
      flush_strokes();
      if (!editing()) {
        bench_.guarded([&] { bench_.end_gesture(); });
      }
      if (std::exchange(bench_.edited, editing())) {
        bench_.guarded([&] { solves_.project(*held, bench_.controls.solve_budget, editing()); });
      }
      canvas_.aim(bench_.controls.camera, viewer_.scene());
      exchange(*held, pixels.x > 0);
      if (!events.empty() || is_busy(*held)) {
        pacer_.stay_awake();
      } else if (bench_.readout.study.running && seconds_since(last_input_) > 0.3) {
        pacer_.doze();
      }
    }
    ImGui::Render();
    desktop_.set_title(bench_.session.document().name + (bench_.session.unsaved() ? "*" : "") +
                       " - Eddyline");
    desktop_.set_full_screen(bench_.controls.full_screen);
    if (pixels.x > 0) {
      viewer_.outline_bodies();
      if (std::exchange(wants_screenshot_, false)) {
        bench_.guarded(
            [&] { bench_.tell(capture_.screenshot(bench_.session.document().name, sight())); });
      }
    }
    bench_.guarded([&] { capture_.update(sight()); });
    bench_.guarded([&] {
      if (auto news = quitting_ ? std::nullopt : capture_.finished(false)) {
        bench_.tell(*std::move(news));
      }
    });
    bench_.readout.study = bench_.study.state();
    if (auto news = bench_.study.news()) {
      bench_.tell(*std::move(news));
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
    return {bench_.controls,
            canvas_,
            pixels,
            [this, pixels] { paint(pixels); },
            over_flow ? std::optional(canvas_.to_world(at)) : std::nullopt,
            pointer_.dragging(),
            bench_.readout.study.running || seconds_since(last_input_) < 1};
  }

  void draw(Ui& ui, bool pointer_free) {
    if (std::exchange(had_panels_, bench_.controls.panels) && !bench_.controls.panels) {
      bench_.notice = {"Tab shows the panels again.", false, Clock::now()};
    }
    const Recording& recording = bench_.controls.recording;
    ImGui::GetIO().MouseDrawCursor =
        ui.recorded_seconds && recording.with_panels && recording.with_pointer;
    canvas_ = draw_panels(ui);
    ui.frame = capture_.frame(ui.shown, bench_.controls, canvas_);
    ImDrawList& over_flow = *ImGui::GetBackgroundDrawList();
    over_flow.PushClipRect(widgets::to_im(canvas_.corner),
                           widgets::to_im(canvas_.corner + canvas_.size));
    draw_lattice_marks(ui, canvas_);
    if (!preview_.draw(ui, canvas_) && bench_.controls.panels) {
      draw_edge_labels(ui, canvas_);
    }
    draw_canvas_marks(ui, canvas_, pointer_free);
    draw_messages(ui, canvas_, bench_.notice);
    over_flow.PopClipRect();
    draw_text_entry(ui, canvas_);
    draw_shortcuts(bench_.controls, canvas_);
    gallery_.draw(ui);
    documents_.draw(ui, canvas_);
    if (std::string problem = desktop_.take_problem(); !problem.empty()) {
      bench_.tell(std::move(problem), true);
    }
  }

  /// Whether the next frame can differ from this one without any input.
  [[nodiscard]] bool is_busy(const Runner::State& state) const {
    const Scene::Poisson& poisson = bench_.session.scene().poisson;
    const bool solving =
        (poisson.smoothing > 0 && !poisson.pressure && bench_.controls.keeps_sweeping) ||
        (bench_.readout.solve && bench_.readout.solve->outcome == SolveOutcome::out_of_time);
    // Drawing would slow down a race or a timing, so those get only a few frames.
    const bool watches_study = bench_.readout.study.running &&
                               (bench_.readout.study.has_cases || capture_.recorded_seconds());
    return !bench_.controls.paused || editing() || state.finishing || solving || watches_study ||
           capture_.is_saving() || capture_.is_easing();
  }

  [[nodiscard]] bool editing() const { return pointer_.dragging() || ImGui::IsAnyItemActive(); }

  void handle(const InputEvent& event, Ui& ui, bool free, bool menu_open) {
    canvas_.aim(bench_.controls.camera, viewer_.scene());
    if (event.kind == InputEvent::Kind::key || event.kind == InputEvent::Kind::drop) {
      flush_strokes();
      if (event.kind == InputEvent::Kind::drop) {
        bench_.guarded([&] { documents_.open_files(event.files, event.at); });
      } else if (event.control && event.code == GLFW_KEY_Q && !event.repeat) {
        ui.requests.push_back({Command::quit});
      } else if (!ImGui::GetIO().WantTextInput && !documents_.has_keyboard() && !menu_open) {
        handle_key(event, ui, canvas_);
      }
      carry_out(ui);
      return;
    }
    // The canvas shows a study's case, so the tools would edit a scene that is out of sight.
    free = free && (!viewer_.shows_case() || event.kind == InputEvent::Kind::scroll ||
                    event.shift || event.code == GLFW_MOUSE_BUTTON_MIDDLE);
    const bool was_dragging = pointer_.dragging();
    if (Edit edit = pointer_.handle(event, canvas_, bench_.session.scene(), bench_.readout.poses,
                                    bench_.controls, free)) {
      strokes_.push_back(std::move(edit));
    }
    if (was_dragging && !pointer_.dragging()) {
      flush_strokes();
      bench_.guarded([&] { bench_.end_gesture(); });
    }
  }

  /// A mouse may report a thousand moves a second, so one frame's moves are applied as one edit.
  void flush_strokes() {
    if (const std::vector<Edit> edits = std::exchange(strokes_, {}); !edits.empty()) {
      bench_.guarded([&] {
        bench_.session.edit([&](Scene& next) {
          for (const Edit& edit : edits) {
            edit(next);
          }
        });
      });
    }
  }

  void carry_out(Ui& ui) {
    for (const Edit& edit : std::exchange(ui.edits, {})) {
      bench_.guarded([&] { bench_.session.edit(edit); });
      pointer_.forget_selection();
    }
    for (const Request& request : std::exchange(ui.requests, {})) {
      bench_.guarded([&] { execute(request); });
    }
    if (auto plots = std::exchange(ui.plots_to_save, {})) {
      documents_.ask_to_save_plots(*std::move(plots));
    }
  }

  void quit() {
    quitting_ = bench_.controls.paused = true;
    capture_.stop();
  }

  void open(NamedScene document) {
    pointer_.cancel();
    bench_.open(std::move(document));
  }

  void execute(const Request& request) {
    if (request.command == Command::undo || request.command == Command::redo) {
      pointer_.cancel();
    }
    if (request.command == Command::record) {
      capture_.recorded_seconds() ? capture_.stop()
                                  : capture_.start(bench_.session.document().name, sight());
    } else if (request.command == Command::screenshot) {
      wants_screenshot_ = true;
    } else if (!bench_.execute(request)) {
      documents_.execute(request);
    }
  }

  /// Passes controls in, and the picture and figures out. The stepping waits for this every frame.
  void exchange(Runner::State& state, bool visible) {
    Simulation& simulation = state.simulation;
    bench_.steer(state);
    bench_.guarded([&] {
      const double radius = brush_radius(bench_.controls, bench_.session.scene());
      stirrer_.update(simulation, pointer_.grip(), radius);
      stirrer_.color(simulation, bench_.controls.stirs_smoke ? pointer_.grip() : std::nullopt,
                     radius);
      bench_.timeline.follow(simulation);
    });
    bench_.guarded([&] { solves_.solve(state, bench_.controls, editing()); });
    viewer_.read(state, canvas_, visible);
  }

  void paint(glm::ivec2 pixels) {
    viewer_.draw(canvas_, pixels);
    Desktop::draw_panels();
  }

  Preferences preferences_ = Preferences::load();
  Desktop desktop_;
  DisplayPath path_;
  Workbench bench_;
  Viewer viewer_{bench_, path_};
  Capture capture_{path_, bench_.runner};

  Clock::time_point last_input_;
  Canvas canvas_;
  Pointer pointer_;
  LiveSolves solves_;
  Stirrer stirrer_;
  std::vector<Edit> strokes_;
  Gallery gallery_;
  FramePreview preview_;
  Documents documents_{{bench_.session, bench_.runner, bench_.controls, preferences_,
                        [this](const std::string& text) { bench_.tell(text); },
                        [this](NamedScene document) { open(std::move(document)); },
                        [this] { quit(); }}};
  FramePacer pacer_{
      std::chrono::microseconds(bench_.device->kind() == DeviceKind::cuda ? 12000 : 16000)};
  bool had_panels_ = true, wants_screenshot_ = false, quitting_ = false;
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
