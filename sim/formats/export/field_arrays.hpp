#pragma once

#include "sim/run/monitor.hpp"

namespace eddyline {

/// A field in SI units, which is read a row at a time so that no file needs all of it in memory.
struct FieldArray {
  std::string_view name;
  int components;                                           ///< 1, or 2 for a vector.
  std::function<void(int y, std::vector<float>& out)> read; ///< Appends one row of cells.
};

/// The flow's fields, including the time averages and the Poisson solutions if there are any.
std::vector<FieldArray> field_arrays(const Monitor& monitor);

} // namespace eddyline
