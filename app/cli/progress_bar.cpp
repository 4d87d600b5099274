#include "app/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace eddyline {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) != 0), next_(terminal_ ? 0.1 : 1) {}

void ProgressBar::clear() const {
  if (terminal_) {
    static_cast<void>(std::fputs("\r\033[K", stderr));
  }
}

void ProgressBar::show(double share) {
  constexpr int kWidth = 24;
  const double elapsed = seconds_since(start_);
  if (elapsed < next_ || !(share > 0)) {
    return;
  }
  next_ = elapsed + (terminal_ ? 0.1 : std::clamp(elapsed, 2.0, 60.0));
  share = std::min(share, 1.0);
  const auto left =
      static_cast<long long>(std::min(std::ceil(elapsed * (1 - share) / share), 1e12));
  fmt::print(stderr, "{}{} [{:<{}}] {:3.0f} %, {}:{:02}:{:02} left{}", terminal_ ? "\r" : "",
             label_, std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
             100 * share, left / 3600, left / 60 % 60, left % 60, terminal_ ? "\033[K" : "\n");
}

} // namespace eddyline
