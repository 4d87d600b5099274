#include "sim/geometry/regions.hpp"

#include "sim/physics/boundary.hpp"

#include <numeric>
#include <ranges>
#include <set>
#include <utility>

namespace eddyline {

Regions::Regions(const Geometry& geometry) : geometry_(&geometry) {
  const Arc& held = geometry.held_tiles();
  int nodes = 0;
  first_node_.reserve(held.count);
  for (int place = 0; place < held.count; ++place) {
    const Tile* tile = geometry.tile(held.item(place));
    first_node_.push_back(nodes);
    nodes += tile != nullptr ? tile->pockets : 1;
  }
  parent_.resize(nodes);
  std::iota(parent_.begin(), parent_.end(), 0);
  for (int place = 0; place < held.count; ++place) {
    join_across_border(held.item(place));
  }
  if (geometry.team().size() > 1) {
    join_across_seams();
  }
}

int Regions::node(int x, int y) const {
  const int index = geometry_->grid().tile_at(x, y);
  const Tile* tile = geometry_->tile(index);
  return first_node_[geometry_->held_tiles().place(index)] +
         (tile != nullptr ? tile->pocket[place_in_tile(x, y)] : 0);
}

/// A slab's first row is also in the halo of the rank below, so its cells have two numbers.
void Regions::join_across_seams() {
  const Team& team = geometry_->team();
  const Grid& grid = geometry_->grid();
  first_number_ = team.sum_before(static_cast<int>(parent_.size()));
  const auto numbers = [&](int y) {
    std::vector<int> row(grid.nx);
    for (int x = 0; x < grid.nx; ++x) {
      row[x] = geometry_->solid(x, y) ? -1 : of(x, y);
    }
    return row;
  };
  const Rows own = geometry_->slab().own;
  const std::vector<int> ours = numbers(own.y1 % grid.ny);
  BySeam<std::vector<int>> theirs{std::vector<int>(grid.nx), {}};
  team.trade<int>({std::vector<int>{}, numbers(own.y0)}, theirs);
  std::set<std::array<int, 2>> pairs;
  for (int x = 0; x < grid.nx; ++x) {
    if (ours[x] >= 0) {
      pairs.insert({ours[x], theirs[kAbove][x]});
    }
  }
  for (const auto& [one, other] : team.join(std::vector(pairs.begin(), pairs.end()))) {
    const int least = std::min(shared_root(one), shared_root(other));
    for (const int number : {shared_root(one), shared_root(other), one, other}) {
      shared_[number] = least;
    }
  }
}

int Regions::shared_root(int number) const {
  for (auto at = shared_.find(number); at != shared_.end() && at->second != number;
       at = shared_.find(number)) {
    number = at->second;
  }
  return number;
}

int Regions::count() {
  const Grid& grid = geometry_->grid();
  std::set<int> inside; // Regions that have a cell in this slab, and reach no seam.
  for (int place = 0; place < geometry_->held_tiles().count; ++place) {
    const int index = geometry_->held_tiles().item(place);
    const CellRange range = grid.cells_of(index);
    const Rows rows = Rows{range.y0, range.y1}.within(geometry_->slab().own);
    const Tile* tile = geometry_->tile(index);
    const int cells = rows.count() * range.width();
    for (int i = 0; i < cells && (tile == nullptr || tile->pockets > 0); ++i) {
      const int x = range.x0 + (i % range.width());
      const int y = rows.y0 + (i / range.width());
      if (geometry_->solid(x, y)) {
        continue;
      }
      if (!shared_.contains(of(x, y))) {
        inside.insert(of(x, y));
      }
      if (tile == nullptr || tile->pockets == 1) {
        break;
      }
    }
  }
  const auto is_root = [](const auto& entry) { return entry.first == entry.second; };
  return geometry_->team().sum(static_cast<int>(inside.size())) +
         static_cast<int>(std::ranges::count_if(shared_, is_root));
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
    const Cell to{wrap_once(to_x, grid.nx), wrap_once(to_y, grid.ny)};
    if (!geometry_->held_tiles().holds(grid.tile_at(to.x, to.y))) {
      return;
    }
    const std::pair ends{node(x, y), node(to.x, to.y)};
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
    int region = 0;
    bool open = false;
    double net = 0, gross = 0;
  };
  std::map<int, Balance> own;
  std::vector<std::pair<int, int>> inlet_cells; // With their regions.
  Regions regions(geometry);
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = edges[side];
    const int length = is_upright(side) ? grid.ny : grid.nx;
    for (int i = 0; i < length; ++i) {
      const auto [x, y] = edge_cell(grid.nx, grid.ny, side, i);
      if (!geometry.slab().own.contains(y) || geometry.solid(x, y)) {
        continue;
      }
      Balance& balance = own[regions.of(x, y)];
      balance.region = regions.of(x, y);
      balance.open = balance.open || is_open(edge.type);
      if (edge.type == EdgeType::inlet) {
        const auto shape = [&](double at) { return profile_shape(edge.profile, i + at, length); };
        const double inflow = edge.speed * (shape(0) + (4 * shape(0.5)) + shape(1)) / 6;
        balance.net += inflow;
        balance.gross += std::abs(inflow);
        inlet_cells.emplace_back(edge_index(grid.nx, grid.ny, side, x, y), balance.region);
      }
    }
  }
  std::vector<Balance> parts;
  std::ranges::copy(std::views::values(own), std::back_inserter(parts));
  std::map<int, Balance> whole;
  for (const Balance& part : geometry.team().join(parts)) {
    Balance& sum = whole[part.region];
    sum = {part.region, sum.open || part.open, sum.net + part.net, sum.gross + part.gross};
  }
  for (const auto& [cell, region] : inlet_cells) {
    // One inlet may draw off what another brings in.
    const Balance& balance = whole[region];
    sealed[cell] = !balance.open && std::abs(balance.net) > 1e-6 * balance.gross ? 1 : 0;
  }
  geometry.team().fill_in(std::span(sealed));
  return sealed;
}

} // namespace eddyline
