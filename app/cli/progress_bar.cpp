#include "app/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace eddyline {
namespace {

std::string clock_text(double seconds) {
  const auto whole = static_cast<long long>(std::min(seconds, 1e12));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_text(double share, double elapsed) {
  constexpr int kWidth = 24;
  if (!(share > 0)) {
    return fmt::format(": {} so far", clock_text(elapsed));
  }
  return fmt::format(" [{:<{}}] {:3.0f} %, {} left",
                     std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                     100 * share, clock_text(std::ceil(elapsed * (1 - share) / share)));
}

} // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) != 0), next_(terminal_ ? 0.1 : 1) {}

void ProgressBar::clear() const {
  if (terminal_) {
    static_cast<void>(std::fputs("\r\033[K", stderr));
  }
}

void ProgressBar::show(double share) {
  const double elapsed = seconds_since(start_);
  if (elapsed < next_) {
    return;
  }
  next_ = elapsed + (terminal_ ? 0.1 : std::clamp(elapsed, 2.0, 60.0));
  fmt::print(stderr, "{}{}{}{}", terminal_ ? "\r" : "", label_,
             progress_text(std::min(share, 1.0), elapsed), terminal_ ? "\033[K" : "\n");
}

} // namespace eddyline
