#pragma once

#include "app/window/desktop.hpp"
#include "app/window/ui.hpp"

namespace eddyline {

/// Applies a key's shortcut, if it has one.
void handle_key(const InputEvent& event, Ui& ui);

} // namespace eddyline
