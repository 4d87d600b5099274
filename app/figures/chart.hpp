#pragma once

#include "sim/formats/export/image.hpp"

#include <string>

namespace eddyline {

struct Trace {
  std::string label;
  std::vector<double> x, y;
};

struct Plot {
  std::string title, x_label;
  std::vector<Trace> traces;
  bool logarithmic = false;
  bool marked = false; ///< Each point is a result of its own.
};

/// The plots side by side, on white.
Image draw_chart(const std::vector<Plot>& plots);

} // namespace eddyline
