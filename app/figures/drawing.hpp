#pragma once

#include "sim/core/vec2.hpp"
#include "sim/formats/export/image.hpp"

#include <memory>
#include <span>
#include <string>

struct _cairo; // NOLINT(bugprone-reserved-identifier): Cairo's own name.

namespace eddyline {

struct Color {
  double red, green, blue, opacity = 1;
};

/// Draws lines and text on an image, without OpenGL. Positions are pixels from the top left.
class Drawing {
public:
  explicit Drawing(const Image& background);

  void box(Vec2 corner, Vec2 size, Color color, double rounding = 0);
  void line(std::span<const Vec2> points, double width, Color color);
  void dot(Vec2 center, double radius, Color color);
  /// `anchor` is the place in the line of text, from (0, 0) to (1, 1), that lies at `at`.
  void text(const std::string& words, Vec2 at, Vec2 anchor, double size, Color color);
  [[nodiscard]] double width_of(const std::string& words, double size);

  [[nodiscard]] Image image() const;

private:
  void use(Color color);

  std::shared_ptr<_cairo> cairo_;
};

} // namespace eddyline
