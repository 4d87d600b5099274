#pragma once

#include "app/panels/state/eraser.hpp"
#include "app/panels/state/ui.hpp"
#include "app/window/desktop.hpp"
#include "app/window/selecting.hpp"

namespace eddyline {

/// What the pointer is holding, for tools that act on the fluid and not only on the scene.
struct Grip {
  Tool tool;
  std::string body;
  Vec2 at;                    ///< The pointer or, with a body, its pivot.
  double degrees = 0;         ///< How far the body has been turned.
  std::optional<Vec2> held{}; ///< The point of a free body, as it is drawn, that the pointer pulls.
};

/// What the mouse does on the canvas.
class Pointer {
public:
  /// `free` is false while a menu or a dialog has the mouse. Returns the edit to make, if any.
  Edit handle(const InputEvent& event, const Canvas& canvas, const Scene& scene, const Poses& poses,
              Controls& controls, bool free);

  [[nodiscard]] bool dragging() const { return drag_.has_value(); }
  [[nodiscard]] const std::optional<Grip>& grip() const { return grip_; }
  /// Ends the drag. Use it when the scene is replaced during a drag.
  void cancel() {
    drag_.reset();
    grip_.reset();
  }

  /// Ends a drag of the select tool, which holds the scene as it was. Use it after any other edit.
  void forget_selection() {
    if (drag_ && drag_->selecting) {
      cancel();
    }
  }

private:
  struct Drag {
    Tool tool;
    int button;
    Vec2 last;          ///< In window coordinates.
    Vec2 start;         ///< In the world.
    std::string name{}; ///< The name of the item being drawn.
    std::optional<SelectDrag> selecting{};
    std::optional<Eraser> eraser{};
    std::optional<Opening> opening{};
  };

  Edit press(Drag& drag, const Canvas& canvas, const Scene& scene, Controls& controls);
  Edit release(const Drag& drag, const Scene& scene, Controls& controls) const;
  Edit move(Drag& drag, Vec2 at, const Canvas& canvas, const Scene& scene, Controls& controls);

  std::optional<Drag> drag_;
  std::optional<Grip> grip_;
  Poses poses_; ///< At the last event.
};

/// Makes a body of the corners that have been clicked, if there are enough, and forgets them.
Edit finish_polygon(const Scene& scene, Controls& controls);

/// Converts the pointer's grip, frame by frame, into the Drag that acts on the fluid.
class Stirrer {
public:
  void update(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius);
  /// Lays smoke along the stirring brush's path. Its hue changes on the way.
  void color(Simulation& simulation, const std::optional<Grip>& grip, double brush_radius);

private:
  std::optional<Vec2> colored_;
  double hue_ = 0.5;
  std::optional<Grip> last_;
  double last_time_ = 0;
  WallSpeed speed_;
};

} // namespace eddyline
