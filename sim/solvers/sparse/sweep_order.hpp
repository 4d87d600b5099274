// Both sweep orders are represented in the same way: as groups of independent rows.
#pragma once

#include "sim/scene/names.hpp"
#include "sim/solvers/sparse/csr.hpp"

namespace eddyline {

enum class Order : std::uint8_t {
  natural, ///< The result of a serial sweep down the rows and back.
  color,   ///< A few large groups. Equal to a serial sweep in another row order.
};
template <> inline constexpr auto kNames<Order> = words("natural", "color");

/// A matrix with its rows and columns renumbered into the order of the sweep. Each row keeps its
/// entries in their original order, so renumbering does not change how its sum rounds.
struct SweepOrder {
  std::vector<int> rows;         ///< The original number of each renumbered row.
  std::vector<int> group_starts; ///< Has one extra entry, which ends the last group.
  CsrMatrix off_diagonal;
  std::vector<double> diagonal;
};

/// Two rows touch if either has an entry in the other's column. With `serial`, the natural order
/// is left as it is, in one group, for a device that will take the rows one after another.
/// Throws InputError, naming the row, if the matrix is malformed or has a zero on its diagonal.
SweepOrder plan_sweep(const CsrMatrix& matrix, Order order, bool serial);

} // namespace eddyline
