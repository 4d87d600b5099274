
#include "app/cli/options.hpp"

#include <unistd.h>

#include <csignal>

namespace eddyline {
namespace {

/// When the first signal came, in seconds since boot, or 0. A handler can reach only a global.
volatile std::sig_atomic_t signalled_at = 0;

} // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const auto second = static_cast<std::sig_atomic_t>(now.tv_sec + 1);
    if (signalled_at == 0) {
      signalled_at = second;
    } else if (second > signalled_at + 1) {
      _exit(kFailed);
    }
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGUSR1, &action, nullptr); // mpirun forwards SIGUSR1. It kills after the others.
}

bool interrupted() { return signalled_at != 0; }

} // namespace eddyline
