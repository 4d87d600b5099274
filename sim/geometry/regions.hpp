#pragma once

#include "sim/geometry/geometry.hpp"

#include <map>

namespace eddyline {

/// Which fluid cells are joined by open links. Plain tiles count as one node each, so the cost
/// follows the number of tiles and not of cells. Valid until the geometry changes.
class Regions {
public:
  explicit Regions(const Geometry& geometry);

  /// The same number, on every rank, for fluid cells that are joined, and different ones otherwise.
  int of(int x, int y) { return shared_root(first_number_ + root(node(x, y))); }
  [[nodiscard]] int count();

private:
  [[nodiscard]] int node(int x, int y) const;
  int root(int node);
  [[nodiscard]] int shared_root(int number) const;
  void join_across_border(int index);
  void join_across_seams();

  const Geometry* geometry_;
  std::vector<int> first_node_; ///< By held tile.
  std::vector<int> parent_;
  int first_number_ = 0;      ///< Of this rank's nodes among those of all.
  std::map<int, int> shared_; ///< The parents of every rank's regions that reach a seam.
};

/// By edge_index: 1 for each inlet cell whose fluid has nowhere to go, or to come from.
std::vector<std::uint8_t> find_sealed_inlets(const Geometry& geometry,
                                             const std::array<Edge, kSides>& edges);

} // namespace eddyline
