#include "render/flow_renderer.hpp"

#include "render/palette.hpp"

namespace eddyline {
namespace {

/// The palette goes on past the colour range, for looks that clip softly.
constexpr int kPaletteReach = 3;

/// The shader's function for a texture with this scale.
std::string fetch_for(glm::vec4 to_texel, const Framing& framing) {
  const bool small =
      3 * to_texel.x >= float(framing.pixels.x) && 3 * to_texel.y >= float(framing.pixels.y);
  return small ? "plain_fetch\n" : "smooth_fetch\n";
}

glm::vec2 narrowed(Vec2 v) { return {v.x, v.y}; }

} // namespace

std::string FlowRenderer::sample_layers(Delivery& delivery, const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const ViewWindow& window = levels_.domain().window;
  std::string layers;
  if (scene.second_fluid) {
    layers += scene.view.field == field_named("phase") ? "#define SURFACE\n#define LIQUID\n"
                                                       : "#define SURFACE\n";
    to_liquid_ = {scene.scalars().first_is_heavier ? -1 : 1,
                  simulation.units().speed() / scene.reference.speed};
    up_ = narrowed(scene.fluid.gravity == Vec2{}
                       ? Vec2{}
                       : scene.fluid.gravity / -length(scene.fluid.gravity));
    surface_.update(delivery, window, [window, &simulation](void* out, Memory where) {
      simulation.fields().sample({Formula::Kind::value, Source::surface}, window,
                                 static_cast<ViewSample*>(out), where);
    });
  }
  if (has_colors(scene.view.field)) {
    layers += "#define FETCH_FIELD " + fetch_for(levels_.coarsest().to_texel, framing_);
    layers += look_.relief > 0 ? "#define RELIEF\n" : "";
    layers += scene.view.isotherms && scene.view.field == field_named("temperature")
                  ? "#define ISOTHERMS\n"
                  : "";
  }
  if (const ValueRange range = simulation.fields().poisson().stream_range();
      scene.poisson.stream_function && range.most - range.least > 1e-6) {
    layers += "#define CONTOURS\n";
    constexpr double kContours = 36;
    stream_.update(delivery, simulation, field_named("stream-function"), window);
    const double per_unit = kContours / (range.most - range.least);
    to_contour_ = {per_unit / (scene.reference.speed / simulation.units().speed()),
                   -range.least * per_unit};
  }
  still_speed_.reset();
  if (scene.view.texture) {
    layers += "#define TEXTURE\n";
    still_speed_ = float(2e-4 * scene.reference.speed / simulation.units().speed());
  }
  if (simulation.fields().markers().state().tracer_count > Markers::kCrowd) {
    layers += "#define CROWD\n";
    const Vec2 corner = to_cells(framing_.low, scene.cell_size());
    const PixelGrid pixels{{float(corner.x), float(corner.y)},
                           {float(scene.cell_size() / framing_.pixel_size().x),
                            float(scene.cell_size() / framing_.pixel_size().y)},
                           framing_.pixels.x,
                           framing_.pixels.y};
    crowd_.update(delivery, {0, 0, 1, pixels.width, pixels.height},
                  [pixels, &simulation](void* out, Memory where) {
                    simulation.fields().splat_tracers(pixels, static_cast<SmokeColor*>(out), where);
                  });
    crowd_weight_ =
        65535.0F / Tracers::kSplatUnit * 0.25F / (0.3F + tracers_a_pixel(simulation, framing_));
  }
  if (const Smoke* smoke = simulation.fields().markers().smoke()) {
    smoke_window_ = visible_cells(simulation, 0, framing_, smoke->detail());
    to_smoke_texel_ = to_texels(simulation, smoke_window_, framing_, smoke->detail());
    layers += "#define FETCH_SMOKE " + fetch_for(to_smoke_texel_, framing_);
    smoke_.update(delivery, smoke_window_, [&](void* out, Memory where) {
      simulation.fields().sample_smoke(smoke_window_, static_cast<SmokeColor*>(out), where);
    });
  }
  return layers;
}

void FlowRenderer::sample(const Simulation& simulation, const Framing& framing) {
  const Scene& scene = simulation.scene();
  framing_ = framing;
  poses_ = simulation.poses();
  if (view_ != scene.view) {
    view_ = scene.view;
    look_ = appearance_of(scene.view);
    const std::vector<Rgba> colors = palette(scene.view, kPaletteReach);
    palette_ = gl::make_texture(GL_RGBA8, {static_cast<int>(colors.size()), 1}, colors.data());
  }
  Delivery delivery(*path_, simulation.device());
  levels_.sample(delivery, simulation, framing);
  const std::string layers = sample_layers(delivery, simulation);
  marks_.sample(delivery, simulation, framing);
  delivery.finish();
  program_ = &programs_.try_emplace(layers, "screen.vert", "flow.frag", layers).first->second;

  fluid_ = {narrowed(framing.to_place(levels_.fluid().low)),
            narrowed(framing.to_place(levels_.fluid().high))};
  domain_ = {narrowed(framing.to_place({})), narrowed(framing.to_place(grid_size(scene)))};
  const Field shown = scene.view.field;
  const double scale =
      simulation.units().of(entry_of(shown).dimension) / (kPaletteReach * color_range(scene));
  to_palette_ = is_signed(shown) ? glm::vec2(scale / 2, 0.5) : glm::vec2(scale, 0);
}

void FlowRenderer::draw() {
  if (program_ == nullptr) {
    return;
  }
  const GLuint streaks = still_speed_ ? streaks_.draw(levels_, framing_, *still_speed_) : 0;
  program_->use();
  set_hues(*program_, look_);
  program_->set("background", look_.background);
  program_->set("paper", look_.paper);
  program_->set("body_color", look_.body);
  program_->set("rim_color", look_.rim);
  program_->set("relief", look_.relief);
  program_->set("smoke_color", look_.smoke ? glm::vec4(*look_.smoke, 1) : glm::vec4(0));
  program_->set("to_smoke_texel", to_smoke_texel_);
  program_->set("smoke_texels", glm::vec2(smoke_window_.width, smoke_window_.height));

  program_->set_texture("palette", 1, palette_.get());
  program_->set_texture("bodies", 2, bodies_.texture());
  program_->set_texture("stream", 3, stream_.texture());
  program_->set_texture("surface", 6, surface_.texture());
  program_->set("to_liquid", to_liquid_);
  program_->set("up", up_);
  program_->set("liquid_color", look_.liquid);
  program_->set_texture("smoke", 5, smoke_.texture());
  program_->set_texture("streaks", 4, streaks);
  program_->set_texture("crowd", 7, crowd_.texture());
  program_->set("crowd_weight", glm::vec2(crowd_weight_));
  program_->set("grain", glm::vec2(framing_.pixels) / mark_unit(framing_));
  program_->set("to_contour", to_contour_);
  const ViewWindow& window = levels_.domain().window;
  program_->set("to_domain_texel", levels_.domain().to_texel);
  program_->set("domain_texels", glm::vec2(window.width, window.height));
  program_->set("domain", domain_);
  program_->set("fluid_area", fluid_);
  glBindVertexArray(no_vertices_.get());
  levels_.draw([&](const LevelLayers::Layer& layer) {
    program_->set_texture("field", 0, layer.field.texture());

    program_->set("to_texel", layer.to_texel);
    program_->set("texels", glm::vec2(layer.window.width, layer.window.height));
    program_->set("to_palette", to_palette_ * glm::vec2(layer.scale, 1));
    glDrawArrays(GL_TRIANGLES, 0, 3);
  });
  marks_.draw();
  if (look_.glow > 0) {
    glow_.add(look_, mark_unit(framing_));
  }
}

void FlowRenderer::render(const Simulation& simulation, const Framing& framing,
                          const Target& target) {
  if (const Scene& scene = simulation.scene();
      !simulation.divergence() &&
      (is_solved_for(source_of(scene.view.field)) || scene.poisson.stream_function)) {
    simulation.fields().update_poisson();
  }
  sample(simulation, framing);
  outline(simulation.scene());
  target.bind();
  draw();
}

} // namespace eddyline
