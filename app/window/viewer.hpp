#pragma once

#include "app/window/workbench.hpp"
#include "render/flow_renderer.hpp"

namespace eddyline {

/// Reads the picture for the canvas and the figures for the panels: from the open flow or, while a
/// study runs, from its case.
class Viewer : Immovable {
public:
  Viewer(Workbench& bench, DisplayPath& path) : bench_(&bench), path_(&path), renderer_(path) {}

  /// Call it once a frame. The stepping waits for it.
  void read(const Runner::State& state, const Canvas& canvas, bool visible);
  /// This needs no lock on the flow, and nor does `draw`.
  void outline_bodies() { renderer_.outline(scene()); }
  /// `pixels` is the size of the whole window.
  void draw(const Canvas& canvas, glm::ivec2 pixels);

  [[nodiscard]] bool shows_case() const { return case_.has_value(); }
  [[nodiscard]] const Scene& scene() const { return case_ ? *case_ : bench_->session.scene(); }

private:
  void read_case(const Monitor& monitor, const Canvas& canvas, bool visible);
  void measure_if_due(const Monitor& monitor, const Canvas& canvas);

  Workbench* bench_;
  DisplayPath* path_;
  FlowRenderer renderer_;
  std::optional<Scene> case_;
  Clock::time_point measured_;
};

} // namespace eddyline
