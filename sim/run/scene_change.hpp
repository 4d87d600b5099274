#pragma once

#include "sim/bodies/sites.hpp"
#include "sim/scene/driving.hpp"

#include <unordered_map>

namespace eddyline {

/// Whether the open air round the domain is the same, apart from the speed of its stream.
inline bool same_open_air(const Scene& before, const Scene& after) {
  for (int side = 0; side < kSides; ++side) {
    if (before.is_far(side) != after.is_far(side) ||
        (after.in_open_air() && before.edges[side].type != after.edges[side].type)) {
      return false;
    }
  }
  return before.in_open_air() == after.in_open_air();
}

inline Body without_spin(Body body) {
  body.spin = 0;
  return body;
}

/// What differs between two scenes, and so what an edit makes stale.
struct SceneChange {
  SceneChange(const Scene& before, const Scene& after)
      : grid(before.domain.size != after.domain.size || before.domain.nx != after.domain.nx ||
             before.domain.ny != after.domain.ny || before.precision() != after.precision() ||
             !same_open_air(before, after) || before.scalars().phase != after.scalars().phase ||
             before.scalars().first_is_heavier != after.scalars().first_is_heavier),
        bodies(before.bodies != after.bodies),
        edges(before.edges != after.edges || before.openings != after.openings),
        passage((bodies && !std::ranges::equal(before.bodies, after.bodies, {}, without_spin,
                                               without_spin)) ||
                (after.second_fluid && (edges || before.regions != after.regions)) ||
                before.reference.length != after.reference.length),
        stream(main_stream(before) != main_stream(after) ||
               !std::ranges::equal(before.edges, after.edges, {}, &Edge::type, &Edge::type) ||
               !std::ranges::equal(before.openings, after.openings, same_place)),
        speeds(edges || before.fluid != after.fluid || before.domain.depth != after.domain.depth ||
               before.heat != after.heat || before.second_fluid != after.second_fluid ||
               before.reference.length != after.reference.length ||
               before.reference.speed != after.reference.speed),
        arrangement(passage || stream ||
                    without_drives({before.edges, before.openings}) !=
                        without_drives({after.edges, after.openings}) ||
                    before.fluid != after.fluid || before.domain.depth != after.domain.depth ||
                    before.heat != after.heat || before.second_fluid != after.second_fluid ||
                    before.lattice != after.lattice || before.refinements != after.refinements ||
                    before.groups != after.groups || before.dye != after.dye ||
                    before.regions != after.regions),
        physics(speeds || bodies || arrangement), gust(FarStream(after) != FarStream(before)) {}

  /// The grid, the open air, the precision or the heavier of two fluids differs, so the flow must
  /// start again.
  bool grid;
  bool bodies, edges;
  bool passage; ///< The survey of the passage is stale. It may wait for the end of a brush stroke.
  bool stream;  ///< The fluid takes another way, so the survey cannot wait.
  bool speeds;  ///< The speeds seen so far say nothing about the new flow.
  bool arrangement; ///< More differs than the speeds and pressures of the walls and the ports.
  bool physics;     ///< The figures will be different, so the averages must start again.
  bool gust; ///< The stream of the open air differs. All the fluid gains the difference at once.
};

/// What an edit paints into a running flow: the new regions, and the new end of a stroke that is
/// being drawn. Any other change of a region waits for the next start.
inline std::vector<Region> newly_painted(const Scene& before, const Scene& after) {
  std::vector<Region> painted;
  for (std::size_t i = 0; i < after.regions.size(); ++i) {
    const Region& region = after.regions[i];
    const auto old = std::ranges::find(before.regions, region.name, &Region::name);
    const bool renamed = i < before.regions.size() && before.regions[i].shape == region.shape;
    if (old == before.regions.end()) {
      painted.insert(painted.end(), renamed ? 0 : 1, region);
      continue;
    }
    const auto* was = std::get_if<Stroke>(&old->shape);
    const auto* now = std::get_if<Stroke>(&region.shape);
    if (was != nullptr && now != nullptr && was->points.size() < now->points.size() &&
        std::equal(was->points.begin(), was->points.end(), now->points.begin())) {
      painted.emplace_back(region).shape = Stroke{
          {now->points.begin() + std::ssize(was->points) - 1, now->points.end()}, now->radius};
    }
  }
  return painted;
}

/// Gives `after` the grid and the precision of `before`, where it leaves them to the program.
inline void inherit_choices(const Scene& before, Scene& after) {
  if (after.domain.automatic && after.domain.size == before.domain.size) {
    after.domain.nx = before.domain.nx;
    after.domain.ny = before.domain.ny;
    after.domain.automatic = before.domain.automatic;
    std::unordered_map<std::string_view, std::optional<int>> refined;
    for (const Body& body : before.bodies) {
      refined[body.name] = body.refine;
    }
    for (Body& body : after.bodies) {
      if (!body.refine || body.refine_chosen) {
        body.refine = refined[body.name];
        body.refine_chosen = body.refine && after.domain.automatic;
      }
    }
  }
  if (!after.lattice.precision) {
    after.lattice.precision = before.lattice.precision;
  }
}

} // namespace eddyline
