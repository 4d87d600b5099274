#pragma once

namespace eddyline {

/// After this call, Ctrl+C stops the work cleanly, and another one a second or two later ends the
/// program. Two signals at once count as one, since `timeout` and batch systems send pairs.
void catch_interrupts();
bool interrupted();

} // namespace eddyline
