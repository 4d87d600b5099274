#include "render/flow_renderer.hpp"

#include "render/palette.hpp"

namespace eddyline {
namespace {

gl::Handle palette_texture(bool diverging) {
  const std::vector<Rgba> colors = palette(diverging);
  return gl::make_texture(GL_RGBA8, {static_cast<int>(colors.size()), 1}, colors.data());
}

glm::vec2 narrowed(Vec2 v) { return {v.x, v.y}; }

} // namespace

FlowRenderer::FlowRenderer(DisplayPath& path)
    : field_(path), stream_(path), sequential_(palette_texture(false)),
      diverging_(palette_texture(true)) {}

void FlowRenderer::sample(const Simulation& simulation, const Framing& framing) {
  const Scene& scene = simulation.scene();
  field_.update(simulation, framing, scene.view.field);
  to_contour_ = {};
  if (const ValueRange range = simulation.poisson().stream_range();
      scene.poisson.stream_function && range.most - range.least > 1e-6) {
    constexpr double kContours = 36;
    stream_.update(simulation, framing, Quantity::stream_function);
    const double per_unit = kContours / (range.most - range.least);
    to_contour_ = {per_unit / simulation.now().instant.speed, -range.least * per_unit};
  }
  const ViewWindow& window = field_.window();
  const Vec2 corner =
      to_cells(framing.low, scene.cell_size()) - Vec2{double(window.x0), double(window.y0)};
  framing_ = framing;
  to_texel_ = {narrowed((framing.high - framing.low) / (scene.cell_size() * window.stride)),
               narrowed(corner / window.stride)};
  domain_ = {narrowed(framing.to_place({})), narrowed(framing.to_place(grid_size(scene)))};
  const double scale = simulation.units().of(window.quantity) / color_range(scene);
  to_palette_ = is_signed(window.quantity) ? glm::vec2(scale / 2, 0.5) : glm::vec2(scale, 0);
}

void FlowRenderer::draw() const {
  const ViewWindow& window = field_.window();
  program_.use();
  program_.set_texture("field", 0, field_.texture());
  program_.set_texture("palette", 1, (is_signed(window.quantity) ? diverging_ : sequential_).get());
  program_.set_texture("bodies", 2, bodies_.texture());
  program_.set_texture("stream", 3, stream_.texture());
  program_.set("to_contour", to_contour_);
  program_.set("to_texel", to_texel_);
  program_.set("texels", glm::vec2(window.width, window.height));
  program_.set("domain", domain_);
  program_.set("to_palette", to_palette_);
  glBindVertexArray(no_vertices_.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void FlowRenderer::render(const Simulation& simulation, const Camera& camera,
                          const Target& target) {
  if (const Scene& scene = simulation.scene();
      is_solved_for(scene.view.field) || scene.poisson.stream_function) {
    simulation.update_poisson();
  }
  sample(simulation, camera.frame(simulation.scene(), target.size()));
  outline(simulation.scene());
  target.bind();
  draw();
}

} // namespace eddyline
