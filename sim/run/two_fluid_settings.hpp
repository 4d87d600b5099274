// Turns a scene's two fluids into what a Block needs.
#pragma once

#include "sim/lattice/block.hpp"
#include "sim/run/governor.hpp"

namespace eddyline {

/// It follows the rest of the settings.
void add_fluids(const Scene& scene, const Progress& progress, const Geometry& geometry,
                BlockSettings& settings);

/// The scene's regions, and a thin layer at each `pressure` port that lets the heavier fluid in.
/// With no surface inside the domain, a wall could not draw that fluid along.
std::vector<Region> starting_regions(const Scene& scene);

/// Steps that are taken before the clock starts.
struct Preparation {
  int steps;
  std::function<void(Mixture&)> change;
};
/// The surfaces first get their profile. They are then held, while a flow with much drag finds the
/// pressure that the fluids have when they are let go.
std::vector<Preparation> preparations_for(const Scene& scene, const Progress& progress);
/// Changes the settings for one of those, and stops the inlets and the walls.
void prepare_with(const Preparation& preparation, BlockSettings& settings);

} // namespace eddyline
