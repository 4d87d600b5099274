// Curves as chains of points, and those chains joined into closed outlines.
#pragma once

#include "sim/scene/scene.hpp"

#include <filesystem>
#include <functional>

namespace eddyline {

using Chain = std::vector<Vec2>;

/// Thrown when the chains of a drawing pass the limit on points. Coarser curves may still fit.
struct TooManyPoints {};

/// Collects the chains of one drawing.
class Chains {
public:
  /// A curve that turns once round gets about this many points.
  explicit Chains(int points_per_turn) : turn_(2 * std::numbers::pi / points_per_turn) {}

  /// The points of `curve` after `from`, up to and with `to`.
  void follow(Chain& chain, const std::function<Vec2(double)>& curve, double from, double to) const;
  /// The same for a circular or elliptic arc: `center + along cos + across sin` of an angle.
  void follow_arc(Chain& chain, Vec2 center, Vec2 along, Vec2 across, double from, double to) const;

  void add(Chain chain, bool closed);

  /// Joins the open chains end to end. Throws InputError, with the place, for one that does not
  /// close. `unit` names the unit of the points.
  [[nodiscard]] Rings joined(const std::filesystem::path& file, std::string_view unit) const;

private:
  double turn_;
  std::vector<Chain> open_;
  Rings closed_;
  std::size_t points_ = 0;
};

/// A point at which the rings cross or overlap. The search gives up on a very intricate drawing.
std::optional<Vec2> find_crossing(const Rings& rings);

} // namespace eddyline
