#include "render/flow_renderer.hpp"

#include "render/palette.hpp"
#include "sim/random.hpp"

namespace eddyline {
namespace {

gl::Handle palette_texture(bool diverging) {
  const std::vector<Rgba> colors = palette(diverging);
  return gl::make_texture(GL_RGBA8, {static_cast<int>(colors.size()), 1}, colors.data());
}

gl::Handle noise_texture() {
  constexpr int kSide = 256;
  std::vector<std::uint8_t> bytes(std::size_t{4} * kSide * kSide);
  for (std::uint32_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(256 * random_unit(i, 0));
  }
  gl::Handle texture = gl::make_texture(GL_R8, {kSide, kSide}, bytes.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
  return texture;
}

glm::vec2 narrowed(Vec2 v) { return {v.x, v.y}; }

} // namespace

FlowRenderer::FlowRenderer(DisplayPath& path)
    : field_(path), stream_(path), velocity_(path), smoke_(path, FieldTexture::Texel::four_shorts),
      marks_(path), sequential_(palette_texture(false)), diverging_(palette_texture(true)),
      noise_(noise_texture()) {}

void FlowRenderer::sample_layers(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  field_.update(simulation, window_);
  to_contour_ = {};
  if (const ValueRange range = simulation.poisson().stream_range();
      scene.poisson.stream_function && range.most - range.least > 1e-6) {
    constexpr double kContours = 36;
    ViewWindow window = window_;
    window.quantity = Quantity::stream_function;
    stream_.update(simulation, window);
    const double per_unit = kContours / (range.most - range.least);
    to_contour_ = {per_unit / simulation.now().instant.speed, -range.least * per_unit};
  }
  textured_ = scene.view.texture;
  if (textured_) {
    velocity_.update(simulation.machine(), window_, [&](void* out, Memory where) {
      sketcher_->velocity(simulation.backend(), window_, static_cast<Point*>(out), where);
    });
  }
  smoky_ = simulation.cargo().smoke() != nullptr;
  if (smoky_) {
    smoke_.update(simulation.machine(), window_, [&](void* out, Memory where) {
      simulation.cargo().smoke()->sample(simulation.backend(), window_, static_cast<Dye*>(out),
                                         where);
    });
  }
}

void FlowRenderer::sample(const Simulation& simulation, const Framing& framing) {
  const Scene& scene = simulation.scene();
  if (!sketcher_) {
    sketcher_ = simulation.machine().make_sketcher();
  }
  window_ = visible_cells(scene, framing);
  sample_layers(simulation);
  marks_.sample(simulation, framing, *sketcher_);
  const Vec2 corner =
      to_cells(framing.low, scene.cell_size()) - Vec2{double(window_.x0), double(window_.y0)};
  framing_ = framing;
  to_texel_ = {narrowed((framing.high - framing.low) / (scene.cell_size() * window_.stride)),
               narrowed(corner / window_.stride)};
  domain_ = {narrowed(framing.to_place({})), narrowed(framing.to_place(grid_size(scene)))};
  const double scale = simulation.units().of(window_.quantity) / color_range(scene);
  to_palette_ = is_signed(window_.quantity) ? glm::vec2(scale / 2, 0.5) : glm::vec2(scale, 0);
}

void FlowRenderer::draw() const {
  program_.use();
  program_.set_texture("field", 0, field_.texture());
  program_.set_texture("palette", 1,
                       (is_signed(window_.quantity) ? diverging_ : sequential_).get());
  program_.set_texture("bodies", 2, bodies_.texture());
  program_.set_texture("stream", 3, stream_.texture());
  program_.set_texture("velocity", 4, velocity_.texture());
  program_.set_texture("smoke", 5, smoke_.texture());
  program_.set_texture("noise", 6, noise_.get());
  program_.set("textured", textured_ ? 1 : 0);
  program_.set("smoky", smoky_ ? 1 : 0);
  program_.set("grain", glm::vec2(framing_.pixels) / mark_unit(framing_));
  program_.set("to_contour", to_contour_);
  program_.set("to_texel", to_texel_);
  program_.set("texels", glm::vec2(window_.width, window_.height));
  program_.set("domain", domain_);
  program_.set("to_palette", to_palette_);
  glBindVertexArray(no_vertices_.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  marks_.draw();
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
