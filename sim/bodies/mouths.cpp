#include "sim/bodies/mouths.hpp"

namespace eddyline {
namespace {

/// Those of the stretches that overlap one of the `others`. Both lists are in order.
std::vector<Stretch> overlapping(std::vector<Stretch> stretches, std::span<const Stretch> others) {
  std::erase_if(stretches, [&](const Stretch& stretch) {
    const double sliver = 1e-6 * (stretch.to - stretch.from);
    const auto other = std::ranges::upper_bound(others, stretch.from + sliver, {}, &Stretch::to);
    return other == others.end() || other->from > stretch.to - sliver;
  });
  return stretches;
}

Mouth mouth_of(const Scene& scene, const Solids& solids, int port) {
  constexpr double kLeastTaper = 0.03; // The change of the width over the distance.
  const int side = side_of(scene, port);
  const double cell = scene.cell_size();
  const auto [from, to] = ends_of_edge(scene, side);
  const Vec2 inwards = (is_upright(side) ? Vec2{cell, 0} : Vec2{0, cell}) * inward_sign(side);
  const std::vector<Stretch> own = solids.wet_stretches(port);
  const std::vector<Stretch> on_edge = overlapping(solids.wet_stretches(from, to), own);
  const double room = length_of(on_edge);
  if (room - length_of(own) > cell) {
    return {false, length_of(own) / room};
  }
  const double further_in =
      length_of(overlapping(solids.wet_stretches(from + inwards, to + inwards), on_edge));
  return {std::abs(further_in - room) < kLeastTaper * cell};
}

} // namespace

std::vector<Mouth> mouths_of(const Scene& scene) {
  std::vector<Mouth> mouths(port_count(scene));
  std::optional<Solids> solids;
  for (int port = 0; port < port_count(scene); ++port) {
    if (is_open(rule_of(scene, port).type) && !scene.is_far(side_of(scene, port))) {
      mouths[port] = mouth_of(scene, solids ? *solids : solids.emplace(scene), port);
    }
  }
  return mouths;
}

} // namespace eddyline
