#include "sim/geometry/regions.hpp"

#include "sim/physics/boundary.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace eddyline {

Regions::Regions(const Geometry& geometry) : geometry_(&geometry) {
  const Grid& grid = geometry.grid();
  int nodes = 0;
  first_node_.reserve(grid.tiles());
  for (int tile = 0; tile < grid.tiles(); ++tile) {
    first_node_.push_back(nodes);
    nodes += geometry.tile(tile) != nullptr ? geometry.tile(tile)->pockets : 1;
  }
  parent_.resize(nodes);
  std::iota(parent_.begin(), parent_.end(), 0);
  for (int tile = 0; tile < grid.tiles(); ++tile) {
    join_across_border(tile);
  }
}

int Regions::node(int x, int y) const {
  const int index = geometry_->grid().tile_at(x, y);
  const Tile* tile = geometry_->tile(index);
  return first_node_[index] + (tile != nullptr ? tile->pocket[place_in_tile(x, y)] : 0);
}

int Regions::count() const {
  int roots = 0;
  for (int node = 0; node < std::ssize(parent_); ++node) {
    roots += parent_[node] == node ? 1 : 0;
  }
  return roots;
}

int Regions::root(int node) {
  while (parent_[node] != node) {
    node = parent_[node] = parent_[parent_[node]];
  }
  return node;
}

void Regions::join_across_border(int index) {
  const Grid& grid = geometry_->grid();
  const CellRange range = grid.cells_of(index);
  const Tile* tile = geometry_->tile(index);
  std::pair last{0, 0};
  const auto join = [&](int x, int y, int q) {
    const int to_x = x + cx(q);
    const int to_y = y + cy(q);
    if (range.contains(to_x, to_y) || !grid.reaches(to_x, to_y)) {
      return;
    }
    const std::pair ends{first_node_[index] +
                             (tile != nullptr ? tile->pocket[place_in_tile(x, y)] : 0),
                         node(wrap_once(to_x, grid.nx), wrap_once(to_y, grid.ny))};
    if (std::exchange(last, ends) != ends) {
      const int here = root(ends.first);
      const int there = root(ends.second);
      parent_[std::max(here, there)] = std::min(here, there);
    }
  };
  // A plain cell needs only its links east and north: its other neighbours are plain and join it in
  // their turn, or try every link of their own.
  if (tile == nullptr) {
    // Beside a tile with walls, each cell may meet another pocket.
    const auto mixed = [&](int x, int y) {
      return geometry_->tile(grid.tile_at(wrap_once(x, grid.nx), wrap_once(y, grid.ny))) != nullptr;
    };
    for (int y = mixed(range.x1, range.y0) ? range.y0 : range.y1 - 1; y < range.y1; ++y) {
      join(range.x1 - 1, y, kE);
    }
    for (int x = mixed(range.x0, range.y1) ? range.x0 : range.x1 - 1; x < range.x1; ++x) {
      join(x, range.y1 - 1, kN);
    }
    return;
  }
  for (int y = range.y0; y < range.y1 && tile->pockets > 0; ++y) {
    const bool whole_row = y == range.y0 || y == range.y1 - 1;
    for (int x = range.x0; x < range.x1; x += whole_row ? 1 : std::max(1, range.width() - 1)) {
      const WallCell* wall = tile->wall_at(x, y);
      const int last_link =
          wall != nullptr ? kSE : (tile->codes[place_in_tile(x, y)] == kPlainCell ? kN : kRest);
      for (int q = 1; q <= last_link; ++q) {
        if (wall == nullptr || !wall->cut(q)) {
          join(x, y, q);
        }
      }
    }
  }
}

std::vector<std::uint8_t> find_sealed_inlets(const Geometry& geometry,
                                             const std::array<Edge, kSides>& edges) {
  const Grid& grid = geometry.grid();
  std::vector<std::uint8_t> sealed(edge_cell_count(grid.nx, grid.ny));
  if (std::ranges::none_of(edges, [](const Edge& e) { return e.type == EdgeType::inlet; })) {
    return sealed;
  }

  struct Balance {
    double net = 0, gross = 0;
    bool open = false;
    std::vector<int> inlet_cells;
  };
  std::map<int, Balance> balances;
  Regions regions(geometry);
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = edges[side];
    const int length = is_upright(side) ? grid.ny : grid.nx;
    for (int i = 0; i < length; ++i) {
      const auto [x, y] = edge_cell(grid.nx, grid.ny, side, i);
      if (geometry.solid(x, y)) {
        continue;
      }
      Balance& balance = balances[regions.of(x, y)];
      balance.open = balance.open || is_open(edge.type);
      if (edge.type == EdgeType::inlet) {
        const auto shape = [&](double at) { return profile_shape(edge.profile, i + at, length); };
        const double inflow = edge.speed * (shape(0) + (4 * shape(0.5)) + shape(1)) / 6;
        balance.net += inflow;
        balance.gross += std::abs(inflow);
        balance.inlet_cells.push_back(edge_index(grid.nx, grid.ny, side, x, y));
      }
    }
  }
  for (const auto& [region, balance] : balances) {
    // One inlet may draw off what another brings in.
    if (!balance.open && std::abs(balance.net) > 1e-6 * balance.gross) {
      for (const int cell : balance.inlet_cells) {
        sealed[cell] = 1;
      }
    }
  }
  return sealed;
}

} // namespace eddyline
