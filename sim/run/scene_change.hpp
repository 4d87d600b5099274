#pragma once

#include "sim/scene/driving.hpp"

namespace eddyline {

/// What differs between two scenes, and so what an edit makes stale.
struct SceneChange {
  SceneChange(const Scene& before, const Scene& after)
      : grid(before.domain.size != after.domain.size || before.domain.nx != after.domain.nx ||
             before.domain.ny != after.domain.ny || before.precision() != after.precision()),
        bodies(before.bodies != after.bodies), edges(before.edges != after.edges),
        passage(bodies || before.reference.length != after.reference.length),
        stream(main_stream(before) != main_stream(after) ||
               !std::ranges::equal(before.edges, after.edges, {}, &Edge::type, &Edge::type)),
        speeds(edges || before.fluid != after.fluid ||
               before.reference.length != after.reference.length ||
               before.reference.speed != after.reference.speed),
        physics(speeds || bodies || before.lattice != after.lattice) {}

  bool grid; ///< The grid or the precision differs, so the flow must start again.
  bool bodies, edges;
  bool passage; ///< The survey of the passage is stale. It may wait for the end of a brush stroke.
  bool stream;  ///< The fluid takes another way, so the survey cannot wait.
  bool speeds;  ///< The speeds seen so far say nothing about the new flow.
  bool physics; ///< The flow will be different, so the averages must start again.
};

/// Gives `after` the grid and the precision of `before`, where it leaves them to the program.
inline void inherit_choices(const Scene& before, Scene& after) {
  if (after.domain.automatic && after.domain.size == before.domain.size) {
    after.domain = before.domain;
  }
  if (!after.lattice.precision) {
    after.lattice.precision = before.lattice.precision;
  }
}

} // namespace eddyline
