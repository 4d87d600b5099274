// The path that the main stream takes through a scene, found before any flow is computed.
#pragma once

#include "sim/run/choices/starting_fluids.hpp"

namespace eddyline {

/// In metres. The figures are those of thin-channel theory along the path of least resistance:
/// exact in a straight channel, and within a factor of about two among bodies.
struct Passage {
  /// The widest distance between walls. It sets how long viscosity takes to cross the fluid.
  double width = 1;
  bool walled = false; ///< Some surface has no slip.
  /// The narrowest distance between walls along the path. 0 if it is not known, or there is none.
  double gap = 0;
  Vec2 reach; ///< From the path's start to its end.
  /// The mean speed at the narrowest cross-section, divided by the mean speed at the inlet.
  double contraction = 1;
  /// The pressure drop over the density is viscous nu v + inertial v^2, for a mean speed v in the
  /// gap.
  double viscous = 0, inertial = 0;
  double peak = 1; ///< The highest speed in the gap, divided by v.
  /// A fluid with sound speed c needs a time of storage nu / c^2 to build up that pressure drop.
  double storage = 0;
  double length = 0; ///< Along the path.
  Trapped trapped{};
};

/// The cells that a survey starts with, and the most that it may use where gaps are narrow.
struct SurveyEffort {
  double first = 1 << 14, most = 1 << 20;
};

/// The result does not depend on the scene's grid, unless that has exactly `effort.first` cells.
Passage survey_passage(const Scene& scene, SurveyEffort effort = {});

} // namespace eddyline
