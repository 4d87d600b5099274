// The edits of heat and dye that the window's controls share.
#pragma once

#include "app/panels/state/session.hpp"
#include "app/panels/state/tools.hpp"
#include "sim/scene/moving.hpp"

namespace eddyline {

/// Where an edit has set one of two keys that exclude each other, it drops the other. It also
/// switches on the scalars that the scene now speaks of, and shows one that is new.
void follow_scalars(const Scene& before, Scene& next);

/// Makes the body at a point hot or cold. Elsewhere it starts a stroke with this name.
Edit start_painting(Paint paint, const std::string& name, Vec2 point, double radius,
                    const Poses& poses = {});

} // namespace eddyline
