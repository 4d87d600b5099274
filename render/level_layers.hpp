#pragma once

#include "render/field_texture.hpp"

#include <deque>

namespace eddyline {

/// The shown field on each level that is in sight.
class LevelLayers {
public:
  struct Layer {
    FieldTexture field, velocity;
    ViewWindow window;
    glm::vec4 to_texel{}; ///< The scale and the offset from a place in the picture.
    double scale = 1;     ///< From its lattice's unit of the field to the domain's.
    CellRange area, hole; ///< In pixels. It draws the area without the hole.
  };

  void sample(Delivery& delivery, const Simulation& simulation, const Framing& framing);
  /// Calls `draw` for each layer, coarsest first, with a scissor for each part of it. The
  /// viewport may have another size than the picture.
  void draw(const std::function<void(const Layer&)>& draw) const;

  [[nodiscard]] const Layer& domain() const { return layers_.front(); }
  [[nodiscard]] const Layer& coarsest() const { return layers_[coarsest_]; }
  /// Where there is fluid to show, in metres.
  [[nodiscard]] const Box& fluid() const { return fluid_; }

private:
  void add(Delivery& delivery, const Simulation& simulation, const Framing& framing, int level,
           const CellRange& area);

  std::deque<Layer> layers_;
  std::size_t count_ = 0; ///< The others keep their textures for later.
  std::size_t coarsest_ = 0;
  glm::ivec2 picture_{1, 1};
  Box fluid_;
};

} // namespace eddyline
