#pragma once

#include "sim/geometry/geometry.hpp"

namespace eddyline {

/// Which fluid cells are joined by open links. Plain tiles count as one node each, so the cost
/// follows the number of tiles and not of cells. Valid until the geometry changes.
class Regions {
public:
  explicit Regions(const Geometry& geometry);

  /// The same number for fluid cells that are joined, and different ones otherwise.
  int of(int x, int y) { return root(node(x, y)); }
  [[nodiscard]] int count() const;

private:
  [[nodiscard]] int node(int x, int y) const;
  int root(int node);
  void join_across_border(int index);

  const Geometry* geometry_;
  std::vector<int> first_node_; ///< By tile.
  std::vector<int> parent_;
};

/// By edge_index: 1 for each inlet cell whose fluid has nowhere to go, or to come from.
std::vector<std::uint8_t> find_sealed_inlets(const Geometry& geometry,
                                             const std::array<Edge, kSides>& edges);

} // namespace eddyline
