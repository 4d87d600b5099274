// Where a scene's edges, openings and lines meet its bodies. Nothing here depends on the grid.
#pragma once

#include "sim/scene/outline.hpp"
#include "sim/scene/ports.hpp"

#include <span>

namespace eddyline {

/// A piece of a line, as distances along it.
struct Stretch {
  double from, to;
};

double length_of(std::span<const Stretch> stretches);

/// A scene's solid bodies. It refers to the scene.
class Solids {
public:
  explicit Solids(const Scene& scene);

  /// The pieces of a segment that no body covers, in metres from its start. A body that only
  /// touches the domain's border from the outside covers none of that border.
  [[nodiscard]] std::vector<Stretch> wet_stretches(Vec2 from, Vec2 to) const;
  /// The same for a port on an edge, in metres along that edge. An edge ends at its openings.
  [[nodiscard]] std::vector<Stretch> wet_stretches(int port) const;

private:
  const Scene* scene_;
  std::vector<Outline> outlines_; ///< By body, with their copies across periodic edges.
  std::vector<Box> bounds_;
};

/// The index of the last body on whose outline both ends of an opening lie, and the path between
/// them. See Site.
std::optional<std::pair<std::size_t, std::vector<Vec2>>> body_under(const Scene& scene,
                                                                    const Opening& opening);

/// Whether the scene has ports whose spans depend on its bodies.
bool has_measured_ports(const Scene& scene);

inline bool same_place(const Opening& one, const Opening& other) {
  return one.from == other.from && one.to == other.to && one.rule.type == other.rule.type;
}

/// Brings the groups' turns, the ports' sites and the bodies' wetted lengths up to date. The scene
/// must be valid. Throws SceneError for openings that overlap, or that lie on nothing. The scene
/// `before` an edit saves the search for the openings that have not moved.
void update_derived(Scene& scene, const Scene* before = nullptr);

} // namespace eddyline
