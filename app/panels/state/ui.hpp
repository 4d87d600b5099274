// The data that the window and its panels exchange. Panels read the scene and the readout, and emit
// edits and commands. They change nothing directly except the controls.
#pragma once

#include "app/panels/state/readout.hpp"
#include "app/panels/state/session.hpp"
#include "app/panels/state/tools.hpp"
#include "render/camera.hpp"
#include "sim/formats/export/video.hpp"

namespace eddyline {

enum class Command : std::uint8_t {
  step,
  reset,
  rewind,
  undo,
  redo,
  open,
  import_body,
  save,
  save_as,
  save_anyway, ///< Overwrites a file that has changed on disk.
  save_checkpoint,
  record,
  screenshot,
  add_noise,
  check_grid,
  stop_study,
  discard,
  recover,
  quit
};

struct Recording {
  std::string_view label;
  std::string_view file; ///< An ending or, for a series, the pattern of the files in its folder.
  std::optional<VideoFormat> video;
};

inline constexpr auto kRecordings = std::to_array<Recording>({
    {"MP4 video", ".mp4", VideoFormat::mp4},
    {"WebM video", ".webm", VideoFormat::webm},
    {"GIF", ".gif", VideoFormat::gif},
    {"numbered PNGs", "frame.png", VideoFormat::png_sequence},
    {"ParaView series", "flow.vti", {}},
    {"NumPy series", "flow.npz", {}},
});

/// Settings of the window itself, which no scene file holds.
struct Controls {
  Tool tool = Tool::paint;
  double brush = 0.025; ///< The radius, as a share of the domain's shorter side.
  bool paused = false, flat_out = false;
  Scheme scheme = Scheme::tiled;
  Camera camera;
  std::string selected;         ///< A body's name.
  bool show_bodies = false;     ///< A one-time request to open the Bodies section.
  bool show_refinement = false; ///< The same for the list of boxes.
  bool show_keys = false;
  std::string naca = "2412"; ///< The NACA code of the next airfoil drawn.
  std::vector<Vec2> corners; ///< The corners of the polygon being drawn.
  std::optional<Box> box;    ///< The box of finer cells that is being dragged out.
  Box canvas_button; ///< Where a button lies over the flow, in window coordinates. No tool acts
                     ///< there.
  bool steady_smoke = false;
  Watch watch;
  double solve_budget = 0.006; ///< Seconds of each frame that the Poisson solves may take.

  std::array<std::string, 2> sweep; ///< The key and its values, if the user has typed them.

  std::size_t recording = 0; ///< An index into kRecordings.
  glm::ivec2 video_size{1280, 720};
  int frame_rate = 30;
  bool with_panels = false;
};

/// A rectangle of the window, in its coordinates, and the part of the world that it shows.
struct Canvas {
  Vec2 corner, size;
  Framing framing;

  [[nodiscard]] bool contains(Vec2 at) const {
    return at.x >= corner.x && at.y >= corner.y && at.x < corner.x + size.x &&
           at.y < corner.y + size.y;
  }
  [[nodiscard]] Vec2 to_world(Vec2 at) const {
    return framing.to_world({(at.x - corner.x) / size.x, 1 - ((at.y - corner.y) / size.y)});
  }
  [[nodiscard]] Vec2 to_window(Vec2 world) const {
    const Vec2 place = framing.to_place(world);
    return corner + Vec2{place.x * size.x, (1 - place.y) * size.y};
  }
  /// Metres for one unit of window coordinates.
  [[nodiscard]] double scale() const { return (framing.high.x - framing.low.x) / size.x; }
};

struct Ui {
  const Session& session;
  const Scene& scene;
  const Readout& readout;
  Controls& controls;
  std::optional<double> recorded_seconds; ///< Set while recording.
  std::string saving{};                   ///< The progress of saving a stopped recording.

  std::vector<Edit> edits{};
  std::vector<Command> commands{};
  std::optional<std::string> to_open{}, built_in_to_open{}, to_save{};
  std::optional<std::string> to_export{}; ///< A file's ending.
  std::optional<std::string> to_sweep{};  ///< KEY=VALUES

  void edit(Edit change) { edits.push_back(std::move(change)); }
  void command_if(bool asked, Command command) {
    if (asked) {
      commands.push_back(command);
    }
  }
  /// Emits an edit that assigns one field of one part of the scene.
  template <class Part, class Field, class Value>
  void set(Part Scene::* part, Field Part::* field, const Value& value) {
    edit([=](Scene& next) { next.*part.*field = value; });
  }
};

/// Shows a field. A new field resets the colour range, which suited only the old field.
inline void show_field(Scene& scene, Field field) {
  if (field != scene.view.field) {
    scene.view.field = field;
    scene.view.range.reset();
    feed_view(scene);
  }
}

inline double brush_radius(const Controls& controls, const Scene& scene) {
  return controls.brush * std::min(scene.domain.size.x, scene.domain.size.y);
}
inline constexpr double kFinestBrush = 0.001, kWidestBrush = 0.25;

} // namespace eddyline
