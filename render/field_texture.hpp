#pragma once

#include "render/camera.hpp"
#include "render/gl.hpp"
#include "render/interop.hpp"
#include "sim/simulation.hpp"

namespace eddyline {

/// How pictures get from the simulation to OpenGL. A program's renderers share one, so that
/// interop is tried once and its failure is reported once.
struct DisplayPath {
  bool interop = true;
  std::string notice; ///< Why interop was given up. Whoever shows it clears it.

  [[nodiscard]] bool shares_with(const Machine& machine) const {
    return interop && machine.kind() == BackendKind::cuda;
  }
  [[nodiscard]] std::string_view name(const Machine& machine) const {
    return shares_with(machine) ? "interop" : "host copy";
  }
};

/// The visible cells' values, at about the screen's resolution or the grid's, whichever is less.
class FieldTexture {
public:
  explicit FieldTexture(DisplayPath& path) : path_(&path) {}

  void update(const Simulation& simulation, const Framing& framing, Quantity quantity);

  [[nodiscard]] GLuint texture() const { return texture_.get(); }
  [[nodiscard]] const ViewWindow& window() const { return window_; }

private:
  void write_through_interop(const Simulation& simulation);

  DisplayPath* path_;
  ViewWindow window_;
  glm::ivec2 capacity_{1, 1};
  gl::Handle texture_ = gl::make_texture(GL_RG32F, capacity_);
  gl::Handle buffer_ = gl::make_buffer();
  std::unique_ptr<SharedBuffer> shared_;
  std::vector<ViewSample> host_;
};

} // namespace eddyline
