// The moving bodies of a running scene: from its keys to a block's settings, and back to poses.
#pragma once

#include "sim/lattice/flow.hpp"
#include "sim/run/block_settings.hpp"

namespace eddyline {

/// For the level that the bodies move on.
void add_motion(const Scene& scene, const Progress& progress, const Drag& drag,
                const LevelLayout& level, const Geometry& geometry, BlockSettings& settings);

/// Waits for the device.
SavedMotion present_motion(const Scene& scene, const Progress& progress, const Levels& levels);
/// A body that an edit has renamed keeps its motion.
void follow_renames(const Scene& before, const Scene& after, SavedMotion& motion);
/// A body that has gone round a periodic domain is brought back into it.
BodiesNow bodies_now(const Scene& scene, const Progress& progress, const Levels& levels);

/// The bodies' poses at the time 0, and how they move then.
Poses starting_poses(const Scene& scene);
std::map<std::string, WallSpeed> starting_speeds(const Scene& scene, double time_step);

} // namespace eddyline
