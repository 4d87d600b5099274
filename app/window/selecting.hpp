#pragma once

#include "app/panels/state/ui.hpp"

namespace eddyline {

/// One drag with the select tool: it moves, turns or scales the selection, moves one of its points,
/// or draws a box round what to select.
class SelectDrag {
public:
  /// `at` is in window coordinates. With `adds`, the item there joins or leaves the selection.
  SelectDrag(Vec2 at, bool adds, const Canvas& canvas, const Scene& scene, const Poses& poses,
             Controls& controls);

  /// Returns the edit to make, if any.
  Edit move(Vec2 at, Vec2 world, const Canvas& canvas, Controls& controls);
  void release(Controls& controls) const;

  /// The one body that is being carried, if any, and its motion so far.
  [[nodiscard]] const Body* carried() const {
    return holds_ <= Hold::scale ? only_body(*held_, selection_) : nullptr;
  }
  [[nodiscard]] const Motion& motion() const { return motion_; }
  /// In a running flow, the drag of a free body pulls it, and leaves the scene as it is.
  [[nodiscard]] const std::optional<Pull>& pull() const { return pull_; }

private:
  enum class Hold : std::uint8_t { move, turn, scale, point, box, nothing };

  bool take_handle(Vec2 at, const Canvas& canvas);

  std::shared_ptr<const Scene> held_; ///< As it was when the drag began.
  Selection selection_;
  Vec2 pressed_, start_; ///< In the window, and in the world.
  Hold holds_ = Hold::move;
  std::size_t point_ = 0;
  Motion motion_{};
  bool moved_ = false;
  std::optional<Pull> pull_;
  std::optional<Item> on_click_; ///< What is selected instead, if the pointer does not move.
};

} // namespace eddyline
