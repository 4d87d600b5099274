#include "sim/poisson/hierarchy.hpp"

#include "sim/physics/boundary.hpp"

namespace eddyline {
namespace {

constexpr std::array<int, kSides> kTowards{kW, kE, kS, kN};

struct SideLink {
  int side, node;
  double weight;
};

void add_row(Level& level, int x, int y, int node, std::span<const SideLink> links,
             std::span<const int> children) {
  const Grid& grid = level.grid;
  const int row = static_cast<int>(level.row_cells.size());
  const int cell = (y * grid.nx) + x;
  if (node == cell) {
    int& start = level.page_starts[grid.tile_at(x, y)];
    if (start == 0) {
      start = static_cast<int>(level.pages.size());
      level.pages.resize(level.pages.size() + kTileCells, -1);
    }
    level.pages[start + place_in_tile(x, y)] = row;
  } else {
    level.extra_rows[node - grid.cells()] = row;
  }
  const bool seam_x = grid.periodic_x && grid.nx % 2 == 1 && x == grid.nx - 1;
  const bool seam_y = grid.periodic_y && grid.ny % 2 == 1 && y == grid.ny - 1;
  level.rows_by_color[((x + y) % 2) + (seam_x != seam_y ? 2 : 0)].push_back(row);
  level.row_cells.push_back(cell);
  for (const SideLink& link : links) {
    level.links.push_back({link.node, static_cast<float>(link.weight)});
    level.link_sides.push_back(link.side);
  }
  level.children.insert(level.children.end(), children.begin(), children.end());
  level.rows.back().node = node;
  level.rows.push_back(
      {0, 0, static_cast<int>(level.links.size()), static_cast<int>(level.children.size())});
}

/// Across an edge of the domain, it is the cell on the other side.
Cell beside(const Grid& grid, int x, int y, int side) {
  return {wrap_once(x + cx(kTowards[side]), grid.nx), wrap_once(y + cy(kTowards[side]), grid.ny)};
}

int cell_beside(const Grid& grid, int x, int y, int side) {
  const Cell cell = beside(grid, x, y, side);
  return (cell.y * grid.nx) + cell.x;
}

bool is_regular(const Grid& grid, int x, int y, std::span<const SideLink> links) {
  return links.size() == kSides && CellRange{1, 1, grid.nx - 1, grid.ny - 1}.contains(x, y) &&
         std::ranges::all_of(links, [&](const SideLink& link) {
           return link.weight == 1 && link.node == cell_beside(grid, x, y, link.side);
         });
}

void add_cell(Level& level, const Geometry& geometry, const std::array<bool, kSides>& grounded,
              int x, int y) {
  const Grid& grid = level.grid;
  const int cell = (y * grid.nx) + x;
  const bool solid = geometry.solid(x, y);
  std::array<SideLink, kSides> links{};
  std::size_t count = 0;
  for (int side = 0; side < kSides; ++side) {
    const int q = kTowards[side];
    const Cell next = beside(grid, x, y, side);
    const int other = (next.y * grid.nx) + next.x;
    if (!grid.reaches(x + cx(q), y + cy(q))) {
      if (grounded[side] && !solid) {
        links[count++] = {side, kGround, 2}; // The face is half a cell away.
      }
    } else if (other != cell && (solid ? geometry.solid(next.x, next.y) : geometry.open(x, y, q))) {
      links[count++] = {side, other, 1};
    }
  }
  if (!is_regular(grid, x, y, std::span(links).first(count))) {
    add_row(level, x, y, cell, std::span(links).first(count), {});
  }
}

Level finest_level(const Geometry& geometry, const std::array<bool, kSides>& grounded) {
  const Grid& grid = geometry.grid();
  const CellRange inner{1, 1, grid.nx - 1, grid.ny - 1};
  Level level(grid);
  for (int index = 0; index < grid.tiles(); ++index) {
    const Tile* tile = geometry.tile(index);
    const CellRange range = grid.cells_of(index);
    if (tile == nullptr && inner.contains(range.x0, range.y0) &&
        inner.contains(range.x1 - 1, range.y1 - 1)) {
      continue;
    }
    const auto code = [&](int x, int y) {
      return tile != nullptr ? tile->codes[place_in_tile(x, y)] : kPlainCell;
    };
    const auto buried = [&](int x, int y) {
      return range.grown(-1).contains(x, y) && std::ranges::all_of(kTowards, [&](int q) {
               return code(x + cx(q), y + cy(q)) == kSolidCell;
             });
    };
    for (int y = range.y0; y < range.y1; ++y) {
      for (int x = range.x0; x < range.x1; ++x) {
        if (!inner.contains(x, y) || code(x, y) >= kFirstWallCell ||
            (code(x, y) == kSolidCell && !buried(x, y))) {
          add_cell(level, geometry, grounded, x, y);
        }
      }
    }
  }
  return level;
}

/// Makes one coarse node of each joined-up part of each block of 2x2 cells, as in Dick, Rogowsky
/// and Westermann (2016).
class Coarsening {
public:
  explicit Coarsening(Level& fine)
      : fine_(&fine), view_(fine.view()),
        coarse_({divide_up(fine.grid.nx, 2), divide_up(fine.grid.ny, 2), fine.grid.periodic_x,
                 fine.grid.periodic_y}) {}

  Level finish() && {
    const std::vector<Cell> blocks = blocks_near_listed_nodes();
    for (const Cell block : blocks) {
      find_parts(block);
    }
    for (const Cell block : blocks) {
      join_parts(block);
    }
    return std::move(coarse_);
  }

private:
  struct Member {
    int node, row, x, y, part;
  };

  [[nodiscard]] std::vector<Cell> blocks_near_listed_nodes() const {
    const Grid& grid = coarse_.grid;
    std::vector<bool> seen(grid.cells());
    std::vector<Cell> blocks;
    const auto take = [&](int x, int y) {
      const Cell block{std::clamp(x, 0, view_.nx - 1) / 2, std::clamp(y, 0, view_.ny - 1) / 2};
      if (const int index = (block.y * grid.nx) + block.x; !seen[index]) {
        seen[index] = true;
        blocks.push_back(block);
      }
    };
    for (const int cell : fine_->row_cells) {
      const int x = cell % view_.nx;
      const int y = cell / view_.nx;
      take(x, y);
      take(x + (x % 2 == 0 ? -1 : 1), y);
      take(x, y + (y % 2 == 0 ? -1 : 1));
    }
    return blocks;
  }

  /// Regular cells come first, so that they join the block's first node.
  void gather(Cell block) {
    members_.clear();
    for (int y = 2 * block.y; y < std::min((2 * block.y) + 2, view_.ny); ++y) {
      for (int x = 2 * block.x; x < std::min((2 * block.x) + 2, view_.nx); ++x) {
        const int cell = (y * view_.nx) + x;
        int row = view_.row_at(x, y);
        if (row < 0) {
          members_.insert(members_.begin(), {cell, row, x, y, 0});
        }
        for (; row >= 0 && row < std::ssize(fine_->row_cells) && fine_->row_cells[row] == cell;
             ++row) {
          members_.push_back({view_.rows[row].node, row, x, y, 0});
        }
      }
    }
  }

  template <class Visit> void for_links(const Member& member, const Visit& visit) const {
    if (member.row < 0) {
      for (int side = 0; side < kSides; ++side) {
        visit(SideLink{side, cell_beside(fine_->grid, member.x, member.y, side), 1});
      }
      return;
    }
    for (int k = view_.rows[member.row].first_link; k < view_.rows[member.row + 1].first_link;
         ++k) {
      visit(SideLink{fine_->link_sides[k], view_.links[k].node, view_.links[k].weight});
    }
  }

  /// The node at the far end of a link.
  [[nodiscard]] Member across(const Member& from, const SideLink& link) const {
    const auto [x, y] = beside(fine_->grid, from.x, from.y, link.side);
    const int cell = (y * view_.nx) + x;
    return {link.node, link.node == cell ? view_.row_at(x, y) : view_.row_of(link.node), x, y, 0};
  }

  [[nodiscard]] int parent_of(const Member& member) const {
    return member.row >= 0 ? view_.rows[member.row].parent
                           : (member.y / 2 * coarse_.grid.nx) + (member.x / 2);
  }

  /// Whether a link from a cell towards a side ends in the same block.
  [[nodiscard]] bool stays(const Member& from, int side) const {
    const int at = is_upright(side) ? from.x : from.y;
    const int cells = is_upright(side) ? view_.nx : view_.ny;
    const int to = at - inward_sign(side);
    return to >= 0 && to < cells ? to / 2 == at / 2 : cells <= 2;
  }

  void find_parts(Cell block) {
    gather(block);
    for (std::size_t i = 0; i < members_.size(); ++i) {
      members_[i].part = static_cast<int>(i);
    }
    const auto root = [&](int i) {
      while (members_[i].part != i) {
        i = members_[i].part = members_[members_[i].part].part;
      }
      return i;
    };
    for (int i = 0; i < std::ssize(members_); ++i) {
      for_links(members_[i], [&](const SideLink& link) {
        if (link.node != kGround && stays(members_[i], link.side)) {
          const int here = root(i);
          const int there = root(static_cast<int>(
              std::ranges::find(members_, link.node, &Member::node) - members_.begin()));
          members_[std::max(here, there)].part = std::min(here, there);
        }
      });
    }
    for (int i = 0; i < std::ssize(members_); ++i) {
      if (members_[i].row < 0) {
        continue;
      }
      int& parent = fine_->rows[members_[i].row].parent;
      if (root(i) == 0) {
        parent = (block.y * coarse_.grid.nx) + block.x;
      } else if (root(i) == i) {
        parent = static_cast<int>(coarse_.nodes());
        coarse_.extra_rows.push_back(0);
      } else {
        parent = parent_of(members_[root(i)]);
      }
    }
  }

  /// The resistance from a node to the middle of its block, for flux that leaves by a side: half
  /// that of its links to the rest of the block the other way.
  [[nodiscard]] double reach(const Member& member, int side) const {
    double inwards = 0;
    if (stays(member, opposite_side(side))) {
      for_links(member, [&](const SideLink& link) {
        inwards += link.side == opposite_side(side) && link.node != kGround ? link.weight : 0;
      });
    }
    return inwards > 0 ? 0.5 / inwards : 0;
  }

  /// A coarse link is the fine ones that leave the part, side by side, each in series with its way
  /// to the two blocks' middles. That gives weight 1 in open fluid, and keeps a narrow gap's.
  void join_parts(Cell block) {
    gather(block);
    for (Member& member : members_) {
      member.part = parent_of(member);
    }
    std::ranges::sort(members_, {},
                      [](const Member& each) { return std::pair(each.part, each.node); });
    for (auto member = members_.begin(); member != members_.end();) {
      const int part = member->part;
      links_.clear();
      children_.clear();
      for (; member != members_.end() && member->part == part; ++member) {
        children_.push_back(member->node);
        for_links(*member, [&](const SideLink& link) { carry_up(*member, link); });
      }
      const auto is_cell = [&](int node) { return node < fine_->grid.cells(); };
      if (members_.size() != 4 || children_.size() != 4 ||
          !std::ranges::all_of(children_, is_cell) ||
          !is_regular(coarse_.grid, block.x, block.y, links_)) {
        add_row(coarse_, block.x, block.y, part, links_, children_);
      }
    }
  }

  void carry_up(const Member& from, const SideLink& link) {
    double resistance = 1 / link.weight;
    int node = kGround;
    if (link.node == kGround) {
      resistance += reach(from, link.side);
    } else if (stays(from, link.side)) {
      return;
    } else {
      const Member to = across(from, link);
      resistance += reach(from, link.side) + reach(to, opposite_side(link.side));
      node = parent_of(to);
    }
    const auto same = std::ranges::find_if(
        links_, [&](const SideLink& each) { return each.side == link.side && each.node == node; });
    if (same == links_.end()) {
      links_.push_back({link.side, node, 1 / resistance});
    } else {
      same->weight += 1 / resistance;
    }
  }

  Level* fine_;
  LevelView view_;
  Level coarse_;
  std::vector<Member> members_;
  std::vector<SideLink> links_;
  std::vector<int> children_;
};

} // namespace

Level::Level(const Grid& shape) : grid(shape), page_starts(shape.tiles()), pages(1), rows(1) {}

Hierarchy build_hierarchy(const Geometry& geometry, const std::array<bool, kSides>& grounded) {
  Hierarchy levels;
  levels.push_back(finest_level(geometry, grounded));
  while (levels.size() < 2 || levels.back().grid.cells() > 1) {
    levels.push_back(Coarsening(levels.back()).finish());
  }
  return levels;
}

} // namespace eddyline
