// The rules of the domain's edges, and of openings.
#pragma once

#include "sim/core/vec2.hpp"
#include "sim/scene/derived.hpp"
#include "sim/scene/kinds.hpp"
#include "sim/scene/signal.hpp"

#include <optional>
#include <string>
#include <vector>

namespace eddyline {

/// Where the rule of an edge or an opening applies. `update_derived` finds it.
struct Site {
  /// The length that no body covers, in metres. For an edge, it is known only where it is needed.
  std::optional<double> span{};
  std::string body{};       ///< The body that an opening lies on, if any.
  std::vector<Vec2> path{}; ///< Along an opening. On a body, the fluid is on its right.
};

/// The rule of an edge of the domain, or of an opening.
struct Edge {
  EdgeType type = EdgeType::wall;
  Signal speed{}; ///< An inlet's mean speed inwards, or a wall's along +x or +y.
  Profile profile = Profile::uniform;
  Signal pressure{};
  bool far = true; ///< In open air, an inlet, an outlet or a slip edge moves far away.
  std::optional<Signal> flow_rate{}; ///< m^3/s into the domain. It takes the place of `speed`.
  /// Those of a wall, or of the fluid that comes in.
  std::optional<Signal> temperature{}, heat_flux{}, dye{};
  Derived<Site> site{};
  std::optional<bool> second_fluid{}; ///< Which fluid comes in.
  std::optional<double> contact_angle{};
  bool operator==(const Edge&) const = default;
};

/// A stretch of an edge, or of a body's wall, with a rule of its own.
struct Opening {
  std::string name;
  Vec2 from, to;
  Edge rule{EdgeType::inlet};
  bool operator==(const Opening&) const = default;
};

/// How far the ends of an opening may be from what it lies on.
inline double tolerance_of(const Opening& opening, Vec2 domain) {
  return std::min({0.1 * length(opening.to - opening.from), 0.005 * length(domain), 0.1 * domain.x,
                   0.1 * domain.y});
}

/// The side of a domain of this size that an opening lies on, or -1.
inline int side_under(const Opening& opening, Vec2 domain) {
  for (int side = 0; side < kSides; ++side) {
    const auto lies_on = [&](Vec2 point) {
      const Vec2 off = point - (domain * (side % 2));
      return std::abs(is_upright(side) ? off.x : off.y) <= tolerance_of(opening, domain);
    };
    if (lies_on(opening.from) && lies_on(opening.to)) {
      return side;
    }
  }
  return -1;
}

} // namespace eddyline
