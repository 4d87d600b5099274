// Changes to the bodies that the panel, the keys and the mouse share.
#pragma once

#include "app/panels/state/ui.hpp"

namespace eddyline {

/// Null if none is selected.
const Body* selected_body(const Scene& scene, const Controls& controls);

/// Changes the body of this name, if it is still there.
Edit edit_body(std::string name, std::function<void(Body&)> change);
void duplicate_selected(Ui& ui);
void delete_selected(Ui& ui);

/// A body from an airfoil file or a picture, placed and sized to suit the scene. Throws InputError.
Body import_body(const Scene& scene, const std::filesystem::path& file);

/// Where a selected body's frame and handles are, in window coordinates.
struct Handles {
  Vec2 low, high, turn, scale;
  double reach; ///< How near the pointer must be to a handle.
};
Handles handles_of(const Body& body, const Canvas& canvas);

} // namespace eddyline
