// The data that the window and its panels exchange. Panels read the scene and the readout, and emit
// edits and commands. They change nothing directly except the controls.
#pragma once

#include "app/panels/state/canvas.hpp"
#include "app/panels/state/readout.hpp"
#include "app/panels/state/recording.hpp"
#include "app/panels/state/session.hpp"
#include "app/panels/state/tools.hpp"
#include "sim/run/choices/grid_choice.hpp"

namespace eddyline {

/// The comments say what a Request's text holds.
enum class Command : std::uint8_t {
  step,
  reset,
  rewind,
  go_back, ///< To the Request's time.
  undo,
  redo,
  open,
  open_file,     ///< Its path.
  open_built_in, ///< Its name.
  import_body,
  import_drawing,
  choose_table,  ///< For `Controls::table_wanted`.
  replace_files, ///< The body's name.
  save,
  save_as,
  save_anyway,  ///< Overwrites a file that has changed on disk.
  export_file,  ///< Its ending.
  files_chosen, ///< The file dialog has closed with a choice.
  record,
  screenshot,
  add_noise,
  start_smoothing,
  sweep_once,
  solve_again,
  race,
  next_stage,
  time_schemes,
  sweep,
  check_grid,
  stop_study,
  discard,
  recover,
  quit
};

struct Request {
  Command command;
  std::string text{};
  double time = 0;
};

enum class Tab : std::uint8_t { flow, objects, view, record, diagnostics, poisson, lattice, study };
enum class PoissonPage : std::uint8_t { solve, race, smooth };

/// A result that later ones are compared with.
struct Pinned {
  std::optional<LoadResults> loads;
  double pressure_drop = kNoValue;
  std::vector<Plot> plots;
};

/// A control that takes a file of times and values.
struct TableTarget {
  Box place; ///< In the window.
  std::string_view key;
  std::function<Edit(const Signal&)> edit;
};

/// Settings of the window itself, which no scene file holds.
struct Controls {
  Tool tool = Tool::paint;
  double brush = 0.025; ///< The radius, as a share of the domain's shorter side.
  bool paused = false, flat_out = false;
  Scheme scheme = Scheme::tiled;
  Camera camera;
  bool panels = true, full_screen = false;
  Tab tab = Tab::flow;
  Selection selection;
  Scene clipboard;
  bool snap = false;
  bool show_keys = false, show_gallery = false;
  std::string naca = "2412"; ///< The NACA code of the next airfoil drawn.
  std::vector<Vec2> corners; ///< The corners of the polygon being drawn.
  std::optional<Box> box;    ///< The box that is being dragged out.
  std::optional<std::pair<Vec2, Vec2>> ruler;
  bool steady_smoke = false, stirs_smoke = true;
  Paint paint = Paint::hot;
  bool pours_second = true;   ///< Which of two fluids the brush lays.
  double text_height = 0.2;   ///< Of the next text, as a share of the domain's shorter side.
  std::optional<Body> typing; ///< The text that is being typed, as it was at the start.
  Watch watch;
  Subject listed_subject; ///< The last one that was picked from the list of results.
  std::optional<Pinned> pinned;
  std::string enlarged_plot;   ///< Its id.
  float plot_height = 15;      ///< Of a row of plots, in heights of the text.
  double solve_budget = 0.006; ///< Seconds of each frame that the Poisson solves may take.

  PoissonPage poisson_page = PoissonPage::solve;
  bool keeps_sweeping = true;  ///< Smoothing goes on by itself, and not only at a click.
  double noise_wavelength = 0; ///< In cells. With 0, the noise has every wavelength.
  bool show_lattice = true;
  Stage stage = Stage::collided;

  SweepChoices sweep;
  std::vector<TableTarget> table_targets; ///< Those that are in sight.
  std::optional<TableTarget> table_wanted;
  std::vector<Vec2> opening; ///< The path of the opening that is being dragged out.

  Recording recording;

  /// The results follow a selected body, group or opening.
  void select(Selection items) {
    selection = std::move(items);
    if (selection.size() == 1 && selection.begin()->kind == ItemKind::opening) {
      watch.subject = {Subject::kPorts, ""};
    }
    if (selection.size() == 1 && selection.begin()->kind <= ItemKind::body) {
      watch.subject = {selection.begin()->kind == ItemKind::group ? Subject::kGroups
                                                                  : Subject::kBodies,
                       selection.begin()->name};
    }
  }
};

struct Ui {
  const Session& session;
  const Scene& scene;
  const Scene& shown; ///< The scene on the canvas: `scene`, or the running case of a study.
  const Readout& readout;
  Controls& controls;
  CellBudget budget{};                      ///< For a grid that is chosen again.
  std::span<const std::string> recent{};    ///< Scene files, the latest first.
  std::optional<double> recorded_seconds{}; ///< Set while recording.
  std::string saving{};                     ///< The progress of saving a stopped recording.

  Box frame{}; ///< The part of the world that a video or a screenshot shows.

  std::vector<Edit> edits{};
  std::vector<Request> requests{};
  std::optional<std::vector<Plot>> plots_to_save{};

  void edit(Edit change) { edits.push_back(std::move(change)); }
  void command_if(bool asked, Command command, std::string text = {}) {
    if (asked) {
      requests.push_back({command, std::move(text)});
    }
  }
  /// Emits an edit that assigns one field of one part of the scene.
  template <class Part, class Field, class Value>
  void set(Part Scene::* part, Field Part::* field, const Value& value) {
    edit([=](Scene& next) { next.*part.*field = value; });
  }
};

// What both a key and a button can do to the selection.
void paste_into(Ui& ui, const Scene& copies);
void delete_selected(Ui& ui);
/// Makes a group of the selected bodies. If only groups are selected, it dissolves them.
void group_selected(Ui& ui);

inline double brush_radius(const Controls& controls, const Scene& scene) {
  return controls.brush * std::min(scene.domain.size.x, scene.domain.size.y);
}
inline constexpr double kFinestBrush = 0.001, kWidestBrush = 0.25;

} // namespace eddyline
