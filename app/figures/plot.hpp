#pragma once

#include <string>
#include <vector>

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

} // namespace eddyline
