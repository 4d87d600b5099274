#pragma once

#include <span>
#include <string>
#include <vector>

namespace eddyline {

/// A square matrix in compressed rows. Row i's entries run from `starts[i]` to `starts[i + 1]`.
struct CsrMatrix {
  std::vector<int> starts{0}, columns;
  std::vector<double> values;

  [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] std::vector<double> times(std::span<const double> vector) const;
  /// The columns of each row must be in ascending order.
  [[nodiscard]] bool symmetric() const;
};

struct Entry {
  int row, column;
  double value;
};

/// Entries may come in any order. Entries with the same row and column are added.
CsrMatrix compress(int rows, std::span<const Entry> entries);

/// The error message for a zero diagonal. `row` counts from 0, and the message counts from 1.
std::string zero_on_diagonal(std::ptrdiff_t row);

/// Minus the five-point Laplacian of a square grid, with zero values on the boundary.
CsrMatrix five_point_matrix(int side);

} // namespace eddyline
