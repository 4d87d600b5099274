#pragma once

#include "app/window/desktop.hpp"
#include "app/window/ui.hpp"

namespace eddyline {

/// What the mouse does on the canvas: paint, erase, pan, zoom and place probes.
class Pointer {
public:
  /// `free` is false while a menu or a dialog has the mouse. Returns the edit to make, if any.
  Edit handle(const InputEvent& event, const Canvas& canvas, const Scene& scene, Controls& controls,
              bool free);

  [[nodiscard]] bool dragging() const { return drag_.has_value(); }
  /// Lets go, for when the scene under the drag has been replaced.
  void cancel() { drag_.reset(); }

private:
  struct Drag {
    Tool tool;
    int button;
    Vec2 last;        ///< In window coordinates.
    std::string name; ///< Of what is being drawn.
  };

  Edit press(const InputEvent& event, const Canvas& canvas, const Scene& scene, Controls& controls);
  static Edit move(Drag& drag, Vec2 at, const Canvas& canvas, const Scene& scene,
                   Controls& controls);

  std::optional<Drag> drag_;
};

/// Applies a key's shortcut, if it has one.
void handle_key(const InputEvent& event, Ui& ui);

} // namespace eddyline
