#include "sim/solvers/sparse/sweep_order.hpp"

#include "sim/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace eddyline {
namespace {

void require_well_formed(const CsrMatrix& matrix) {
  if (matrix.rows() < 1 || matrix.starts.front() != 0 || !std::ranges::is_sorted(matrix.starts) ||
      matrix.starts.back() != std::ssize(matrix.columns) ||
      matrix.columns.size() != matrix.values.size()) {
    throw InputError("the matrix has no rows, or its row starts do not match its entries");
  }
  for (int row = 0; row < matrix.rows(); ++row) {
    double diagonal = 0;
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      if (matrix.columns[k] < 0 || matrix.columns[k] >= matrix.rows()) {
        throw InputError(fmt::format("row {} has an entry outside the matrix", row + 1));
      }
      diagonal += matrix.columns[k] == row ? matrix.values[k] : 0;
    }
    if (diagonal == 0) {
      throw InputError(zero_on_diagonal(row));
    }
  }
}

/// A row comes one level after the last earlier row that it touches. Read backwards, the same
/// levels serve the backward sweep.
std::vector<int> levels_of(const CsrMatrix& matrix) {
  std::vector<int> levels(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row) {
    const auto own =
        std::span(matrix.columns).first(matrix.starts[row + 1]).subspan(matrix.starts[row]);
    for (const int column : own) {
      levels[row] = std::max(levels[row], column < row ? levels[column] + 1 : 0);
    }
    for (const int column : own) {
      levels[column] = std::max(levels[column], column > row ? levels[row] + 1 : 0);
    }
  }
  return levels;
}

/// Greedy colouring: each row takes the lowest colour that none of its earlier neighbours has.
std::vector<int> colors_of(const CsrMatrix& matrix) {
  const auto for_pairs = [&](const auto& visit) {
    for (int row = 0; row < matrix.rows(); ++row) {
      for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        if (matrix.columns[k] != row) {
          visit(std::min(row, matrix.columns[k]), std::max(row, matrix.columns[k]));
        }
      }
    }
  };
  std::vector<int> ends(matrix.rows() + 1);
  for_pairs([&](int /*earlier*/, int later) { ++ends[later + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> earlier_rows(ends.back());
  for_pairs([&](int earlier, int later) { earlier_rows[ends[later]++] = earlier; });

  std::vector<int> colors(matrix.rows());
  std::vector<int> barred_for(matrix.rows() + 1, -1);
  for (int row = 0, k = 0; row < matrix.rows(); ++row) {
    for (; k < ends[row]; ++k) {
      barred_for[colors[earlier_rows[k]]] = row;
    }
    while (barred_for[colors[row]] == row) {
      ++colors[row];
    }
  }
  return colors;
}

} // namespace

SweepOrder plan_sweep(const CsrMatrix& matrix, Order order, bool serial) {
  require_well_formed(matrix);
  std::vector<int> groups(matrix.rows());
  if (order == Order::color || !serial) {
    groups = order == Order::color ? colors_of(matrix) : levels_of(matrix);
  }
  SweepOrder plan;
  plan.group_starts.resize(std::ranges::max(groups) + 2);
  for (const int group : groups) {
    ++plan.group_starts[group + 1];
  }
  std::partial_sum(plan.group_starts.begin(), plan.group_starts.end(), plan.group_starts.begin());

  std::vector<int> next = plan.group_starts;
  std::vector<int> places(matrix.rows());
  plan.rows.resize(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row) {
    places[row] = next[groups[row]]++;
    plan.rows[places[row]] = row;
  }
  CsrMatrix& rest = plan.off_diagonal;
  rest.columns.reserve(matrix.columns.size() - matrix.rows());
  rest.values.reserve(rest.columns.capacity());
  for (const int row : plan.rows) {
    double& diagonal = plan.diagonal.emplace_back();
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      if (matrix.columns[k] == row) {
        diagonal += matrix.values[k];
      } else {
        rest.columns.push_back(places[matrix.columns[k]]);
        rest.values.push_back(matrix.values[k]);
      }
    }
    rest.starts.push_back(static_cast<int>(rest.columns.size()));
  }
  return plan;
}

} // namespace eddyline
