#pragma once

#include "sim/solvers/poisson/hierarchy.hpp"

namespace eddyline {

/// The Cholesky factor of a coarse level, on the host. It ends the V-cycle early, since coarser
/// levels would merge a whole winding corridor into one node, and each level costs kernel launches.
class DirectSolver {
public:
  /// None unless the level is small enough, or thin enough, to be factored in about a millisecond.
  static std::optional<DirectSolver> if_cheap(const MultigridLevel& level);

  /// Turns a source into a solution. One node of each sealed component stays at zero.
  void solve(std::span<float> values) const;

private:
  void factor();
  /// Row i of the factor, indexed by column. It holds the columns from `firsts_[i]` to i.
  [[nodiscard]] std::size_t row(int i) const { return row_ends_[i] - i - 1; }

  std::vector<int> order_, firsts_;
  std::vector<std::size_t> row_ends_;
  std::vector<double> entries_; ///< The diagonal is kept as its inverse.
};

} // namespace eddyline
