#pragma once

#include "app/panels/state/session.hpp"
#include "sim/scene/moving.hpp"

#include <set>

namespace eddyline {

/// One drag of the eraser. Each body that it touches gets a cut of its own.
class Eraser {
public:
  Eraser(const Scene& scene, Vec2 start, double radius);

  /// Erases from the last point to this one. A moving body is cut where it now is.
  Edit move_to(Vec2 point, const Poses& poses = {});
  /// Removes the bodies of which nothing is left in the domain.
  [[nodiscard]] Edit finish() const;

private:
  struct Solid {
    std::string name;
    Outline outline; ///< With its copies across periodic edges.
    Box reach;       ///< The eraser touches it only from here.
    bool inverted;
    std::optional<Vec2> last{}; ///< Where the eraser was, on the body as it is drawn.
  };

  [[nodiscard]] bool touches(const Solid& solid, Vec2 from, Vec2 to) const;

  std::vector<Solid> solids_;
  std::set<std::string> touched_;
  Vec2 start_;
  double radius_;
};

} // namespace eddyline
