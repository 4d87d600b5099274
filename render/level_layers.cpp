#include "render/level_layers.hpp"

#include "render/palette.hpp"
#include "render/target.hpp"

namespace eddyline {
namespace {

/// The pixels whose centres lie in a box.
CellRange pixels_of(const Box& box, const Framing& framing) {
  const Vec2 low = framing.to_place(box.low);
  const Vec2 high = framing.to_place(box.high);
  const auto at = [](double place, int pixels) {
    return int(std::lround(std::clamp(place, 0.0, 1.0) * pixels));
  };
  const glm::ivec2 size = framing.pixels;
  return {at(low.x, size.x), at(low.y, size.y), at(high.x, size.x), at(high.y, size.y)};
}

} // namespace

void LevelLayers::add(Delivery& delivery, const Simulation& simulation, const Framing& framing,
                      int level, const CellRange& area) {
  Layer& layer = count_ < layers_.size() ? layers_[count_] : layers_.emplace_back();
  const Scene& scene = simulation.scene();
  const LevelLayout& layout = simulation.levels()[level].layout;
  const ViewWindow window = layer.window = visible_cells(simulation, level, framing);
  if (has_colors(scene.view.field)) {
    layer.field.update(delivery, simulation, scene.view.field, window);
  }
  if (scene.view.field == field_named("phase")) { // A liquid is lighter where it is fast.
    layer.field.update(delivery, simulation, field_named("speed"), window);
  }
  if (scene.view.texture) {
    layer.velocity.update(delivery, window, [=, &simulation](void* out, Memory where) {
      simulation.fields().sample_velocity(window, static_cast<Point*>(out), where);
    });
  }
  layer.to_texel = to_texels(simulation, window, framing);
  const Dimension dimension = entry_of(scene.view.field).dimension;
  layer.scale =
      simulation.units().at_depth(layout.depth).of(dimension) / simulation.units().of(dimension);
  layer.area = area;
  layer.hole = {};
  ++count_;
}

void LevelLayers::sample(Delivery& delivery, const Simulation& simulation, const Framing& framing) {
  const Scene& scene = simulation.scene();
  const Levels& levels = simulation.levels();
  const CellRange picture{0, 0, framing.pixels.x, framing.pixels.y};
  const auto pixels = [&](int level) {
    return pixels_of(levels[level].layout.box(scene), framing);
  };
  picture_ = framing.pixels;
  count_ = 0;
  add(delivery, simulation, framing, 0, pixels(0));
  int outermost = 0;
  const Source source = source_of(scene.view.field);
  const bool on_all_levels = !is_averaged(source) && !is_solved_for(source);
  while (on_all_levels && levels[outermost].parent >= 0 && pixels(outermost) != picture) {
    const CellRange hole = pixels(outermost);
    outermost = levels[outermost].parent;
    add(delivery, simulation, framing, outermost, pixels(outermost));
    layers_[count_ - 1].hole = hole;
  }
  coarsest_ = count_ - 1;
  layers_[coarsest_].area = picture; // It also draws what lies outside the fluid.
  fluid_ = levels[outermost].layout.box(scene);
  for (int level = 1; on_all_levels && level < levels.count(); ++level) {
    if (levels[level].layout.depth > 0 && !pixels(level).empty()) {
      add(delivery, simulation, framing, level, pixels(level));
    }
  }
}

void LevelLayers::draw(const std::function<void(const Layer&)>& draw) const {
  const glm::ivec4 viewport = BoundPicture().viewport;
  const auto scaled = [&](const CellRange& pixels) {
    return CellRange{pixels.x0 * viewport.z / picture_.x, pixels.y0 * viewport.w / picture_.y,
                     pixels.x1 * viewport.z / picture_.x, pixels.y1 * viewport.w / picture_.y};
  };
  glEnable(GL_SCISSOR_TEST);
  for (std::size_t i = 0; i < count_; ++i) {
    const CellRange area = scaled(layers_[i].area);
    const CellRange hole = scaled(layers_[i].hole).within(area);
    for (const CellRange& part : {CellRange{area.x0, area.y0, area.x1, hole.y0},
                                  {area.x0, hole.y0, hole.x0, hole.y1},
                                  {hole.x1, hole.y0, area.x1, hole.y1},
                                  {area.x0, hole.y1, area.x1, area.y1}}) {
      if (!part.empty()) {
        glScissor(viewport[0] + part.x0, viewport[1] + part.y0, part.width(), part.height());
        draw(layers_[i]);
      }
    }
  }
  glDisable(GL_SCISSOR_TEST);
}

} // namespace eddyline
