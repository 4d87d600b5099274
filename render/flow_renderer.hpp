#pragma once

#include "render/body_mask.hpp"
#include "render/glow.hpp"
#include "render/marks.hpp"
#include "render/streaks.hpp"

namespace eddyline {

/// Draws the flow and the bodies, for the window, pictures and video alike.
class FlowRenderer {
public:
  explicit FlowRenderer(DisplayPath& path) : path_(&path) {}

  /// Copies what it needs from the simulation. Only this call must wait for the stepping.
  void sample(const Simulation& simulation, const Framing& framing);
  /// Call between `sample` and `draw`. It may change the bound framebuffer.
  void outline(const Scene& scene) {
    poses_.empty() ? bodies_.update(scene, framing_)
                   : bodies_.update(posed(scene, poses_), framing_);
  }
  /// Fills the viewport of the bound framebuffer.
  void draw();

  /// Runs `sample`, `outline` and `draw`, into a target.
  void render(const Simulation& simulation, const Framing& framing, const Target& target);

private:
  /// Returns the shader's definitions for the layers that are on.
  std::string sample_layers(Delivery& delivery, const Simulation& simulation);

  DisplayPath* path_;
  LevelLayers levels_;
  FieldTexture stream_, surface_, smoke_{FieldTexture::Texel::four_shorts},
      crowd_{FieldTexture::Texel::four_shorts};
  Marks marks_;
  BodyMask bodies_;
  /// One program for each set of layers that has been shown. With a single program, a software
  /// driver would spend time even on layers that are switched off.
  std::map<std::string, gl::Program> programs_;
  const gl::Program* program_ = nullptr;
  gl::Handle no_vertices_ = gl::make_vertex_array();
  Glow glow_;
  Streaks streaks_;
  gl::Handle palette_ = gl::make_texture(GL_RGBA8, {1, 1});
  std::optional<Scene::View> view_; ///< What the palette was made for.
  Appearance look_{};

  Framing framing_;
  Poses poses_;
  ViewWindow smoke_window_;
  glm::vec4 to_smoke_texel_{};
  std::optional<float> still_speed_; ///< Only while the streaks are shown.
  float crowd_weight_ = 0;
  glm::vec4 fluid_{}, domain_{};
  glm::vec2 to_palette_{}, to_contour_{}, to_liquid_{}, up_{};
};

} // namespace eddyline
