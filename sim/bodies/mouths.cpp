#include "sim/bodies/mouths.hpp"

#include "sim/scene/still_pressure.hpp"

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
  const int flank = is_upright(side) ? kBottom : kLeft;
  const bool faces_room =
      !own.empty() &&
      ((is_open(scene.edges[flank].type) && own.front().from < cell / 2) ||
       (is_open(scene.edges[flank + 1].type) && own.back().to > length(to - from) - (cell / 2)));
  if (room - length_of(own) > cell) {
    return {false, faces_room ? 0 : length_of(own) / room};
  }
  const double further_in =
      length_of(overlapping(solids.wet_stretches(from + inwards, to + inwards), on_edge));
  return {std::abs(further_in - room) < kLeastTaper * cell, faces_room ? 0.0 : 1.0};
}

/// Whether a stream may be meant to come in by a port whose pressure is not raised.
bool draws_fluid_in(const Scene& scene, const StillPressures& pressures) {
  bool fed = false;
  bool dragged = scene.run.start == Start::uniform;
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    const Inflow inflow = inflow_of(scene, port);
    if (inflow.factor * scene.summary(inflow.signal).least < 0 || pressures.excess_is_timed(port)) {
      return true;
    }
    fed = fed || rule.type == EdgeType::inlet;
    dragged = dragged || (rule.type == EdgeType::wall && rule.speed != 0);
  }
  return dragged && !fed;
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

std::vector<Stretch> holes_of(const Scene& scene) {
  const std::vector<Mouth> mouths = mouths_of(scene);
  std::vector<Stretch> holes;
  std::optional<Solids> solids;
  for (int port = 0; port < port_count(scene); ++port) {
    if (!mouths[port].straight && mouths[port].share < 1) {
      std::ranges::copy((solids ? *solids : solids.emplace(scene)).wet_stretches(port),
                        std::back_inserter(holes));
    }
  }
  return holes;
}

std::vector<double> entry_losses(const Scene& scene, std::span<const Mouth> mouths) {
  const StillPressures pressures(scene);
  const bool drawn_in = draws_fluid_in(scene, pressures);
  std::vector<double> losses(mouths.size());
  for (int port = 0; port < port_count(scene); ++port) {
    const EdgeType type = rule_of(scene, port).type;
    if (is_open(type) && !scene.is_far(side_of(scene, port))) {
      // A port that feeds the flow continues as a pipe, as wide as the fluid along its edge.
      const bool feeds = (drawn_in || pressures.peak_excess(port) > 0) &&
                         !(scene.second_fluid && type == EdgeType::outlet);
      losses[port] = feeds ? 1 - (mouths[port].share * mouths[port].share) : 1;
    }
  }
  return losses;
}

} // namespace eddyline
