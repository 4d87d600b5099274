#include "sim/solvers/sparse/csr.hpp"

#include <algorithm>
#include <numeric>

namespace eddyline {

std::vector<double> CsrMatrix::times(std::span<const double> vector) const {
  std::vector<double> product(rows());
  for (int row = 0; row < rows(); ++row) {
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      product[row] += values[k] * vector[columns[k]];
    }
  }
  return product;
}

bool CsrMatrix::symmetric() const {
  for (int row = 0; row < rows(); ++row) {
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      const auto end = columns.begin() + starts[columns[k] + 1];
      const auto mirror = std::lower_bound(columns.begin() + starts[columns[k]], end, row);
      if (values[k] != (mirror != end && *mirror == row ? values[mirror - columns.begin()] : 0)) {
        return false;
      }
    }
  }
  return true;
}

CsrMatrix compress(int rows, std::span<const Entry> entries) {
  std::vector<int> ends(rows + 1);
  for (const Entry& entry : entries) {
    ++ends[entry.row + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> by_row(entries.size());
  for (int k = 0; k < std::ssize(entries); ++k) {
    by_row[ends[entries[k].row]++] = k;
  }
  CsrMatrix matrix;
  for (int row = 0; row < rows; ++row) {
    const auto own = std::span(by_row).first(ends[row]).subspan(row > 0 ? ends[row - 1] : 0);
    std::ranges::sort(own, {}, [&](int k) { return std::pair(entries[k].column, k); });
    for (const int k : own) {
      if (k != own.front() && matrix.columns.back() == entries[k].column) {
        matrix.values.back() += entries[k].value;
      } else {
        matrix.columns.push_back(entries[k].column);
        matrix.values.push_back(entries[k].value);
      }
    }
    matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

std::string zero_on_diagonal(std::ptrdiff_t row) {
  return "row " + std::to_string(row + 1) +
         " has a zero on the diagonal, and every method here divides by it";
}

CsrMatrix five_point_matrix(int side) {
  CsrMatrix matrix;
  const auto put = [&](bool inside, int column, double value) {
    if (inside) {
      matrix.columns.push_back(column);
      matrix.values.push_back(value);
    }
  };
  for (int row = 0; row < side * side; ++row) {
    put(row >= side, row - side, -1);
    put(row % side > 0, row - 1, -1);
    put(true, row, 4);
    put(row % side < side - 1, row + 1, -1);
    put(row < side * (side - 1), row + side, -1);
    matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

} // namespace eddyline
