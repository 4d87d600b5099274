#pragma once

namespace eddyline {

/// From now on Ctrl+C ends the work in good order, and another a second or two later ends the
/// program. Two signals at once count as one, since `timeout` and batch systems send them in pairs.
void catch_interrupts();
bool interrupted();

} // namespace eddyline
