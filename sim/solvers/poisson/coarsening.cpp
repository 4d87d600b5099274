#include "sim/solvers/poisson/coarsening.hpp"

#include <unordered_map>
#include <utility>

namespace eddyline {
namespace {

class Coarsening {
public:
  /// With `lists_all`, every node is listed (none stays regular), and every node gets a parent.
  Coarsening(const MultigridLevel& fine, bool lists_all, const Communicator& communicator)
      : fine_(&fine), view_(fine.view()), lists_all_(lists_all),
        coarse_({divide_up(fine.grid.nx, 2), divide_up(fine.grid.ny, 2), fine.grid.periodic_x,
                 fine.grid.periodic_y},
                communicator, 4 * fine.regular_size),
        taken_(coarse_.grid.cells()),
        parents_(std::make_unique_for_overwrite<int[]>(fine.nodes())) {}

  MultigridLevel finish(const Communicator& communicator) && {
    include_irregular_blocks();
    for (const Cell block : blocks_) {
      find_parts(block);
    }
    if (fine_->split()) {
      meet_neighbours(communicator);
    }
    for (const Cell block : blocks_) {
      join_parts(block);
    }
    return std::move(coarse_);
  }

private:
  struct Member {
    int node, row;
    Cell cell;
    int part;
  };
  /// The far end of a link that leaves a block.
  struct FarEnd {
    int parent;
    double reach;
  };

  [[nodiscard]] int block_of(Cell cell) const {
    return (cell.y / 2 * coarse_.grid.nx) + (cell.x / 2);
  }

  void include(int x, int y) {
    const Cell cell{std::clamp(x, 0, view_.nx - 1), std::clamp(y, 0, view_.ny - 1)};
    if (!taken_[block_of(cell)] && view_.row_at(cell.x, cell.y) != kVoid) {
      taken_[block_of(cell)] = true;
      blocks_.push_back({cell.x / 2, cell.y / 2});
    }
  }

  /// Blocks that are not included here become regular or void coarse cells.
  void include_irregular_blocks() {
    std::vector<bool> lives(coarse_.grid.tiles());
    for (int tile = 0; tile < fine_->grid.tiles(); ++tile) {
      const CellRange range = fine_->grid.cells_of(tile);
      const int page = fine_->page_starts[tile];
      if (page != MultigridLevel::kVoidPage) {
        lives[coarse_.grid.tile_at(range.x0 / 2, range.y0 / 2)] = true;
      }
      for (int y = range.y0; (page > MultigridLevel::kVoidPage || lists_all_) && y < range.y1;
           ++y) {
        for (int x = range.x0; x < range.x1; ++x) {
          if (lists_all_ || view_.row_at(x, y) != kRegular) {
            include(x, y);
            include(x + (x % 2 == 0 ? -1 : 1), y);
            include(x, y + (y % 2 == 0 ? -1 : 1));
          }
        }
      }
    }
    for (int tile = 0; tile < fine_->grid.tiles(); ++tile) {
      const CellRange range = fine_->grid.cells_of(tile);
      const int coarse_tile = coarse_.grid.tile_at(range.x0 / 2, range.y0 / 2);
      if (!lives[coarse_tile]) {
        coarse_.page_starts[coarse_tile] = MultigridLevel::kVoidPage;
      } else if (fine_->page_starts[tile] != 0) {
        mark_void_blocks(range);
      }
    }
  }

  void mark_void_blocks(const CellRange& range) {
    for (int y = range.y0; y < range.y1; y += 2) {
      for (int x = range.x0; x < range.x1; x += 2) {
        if (!taken_[block_of({x, y})] && view_.row_at(x, y) == kVoid) {
          coarse_.mark(x / 2, y / 2, kVoid);
        }
      }
    }
  }

  /// A block's nodes that have links. Regular cells come first, so that they join its first node.
  void gather(Cell block) {
    members_.clear();
    for (int y = 2 * block.y; y < std::min(2 * (block.y + 1), view_.ny); ++y) {
      for (int x = 2 * block.x; x < std::min(2 * (block.x + 1), view_.nx); ++x) {
        const int cell = (y * view_.nx) + x;
        int row = view_.row_at(x, y);
        if (row < 0 && row != kVoid) {
          members_.insert(row == kRegular ? members_.begin() : members_.end(),
                          {cell, row, {x, y}, 0});
        }
        for (; row >= 0 && row < std::ssize(fine_->row_cells) && fine_->row_cells[row] == cell;
             ++row) {
          if (lists_all_ || view_.rows[row].first_link < view_.rows[row + 1].first_link) {
            members_.push_back({view_.rows[row].node, row, {x, y}, 0});
          }
        }
      }
    }
  }

  /// Whether a link from a cell towards a side ends in the same block.
  [[nodiscard]] bool stays(Cell from, int side) const {
    return (is_upright(side) || !fine_->split() || !fine_->on_border(from, side)) &&
           block_of(fine_->beside(from, side)) == block_of(from);
  }

  void find_parts(Cell block) {
    gather(block);
    for (int i = 0; i < std::ssize(members_); ++i) {
      members_[i].part = parents_[members_[i].node] = i;
    }
    const auto root = [&](int i) {
      while (members_[i].part != i) {
        i = members_[i].part = members_[members_[i].part].part;
      }
      return i;
    };
    for (int i = 0; i < std::ssize(members_); ++i) {
      fine_->for_links(members_[i].node, members_[i].row, [&](const SideLink& link) {
        if (link.node != kGround && stays(members_[i].cell, link.side)) {
          const int here = root(i);
          const int there = root(parents_[link.node]);
          members_[std::max(here, there)].part = std::min(here, there);
        }
      });
    }
    for (int i = 0; i < std::ssize(members_); ++i) {
      int& parent = parents_[members_[i].node];
      if (i == 0) {
        parent = block_of(members_[i].cell);
      } else if (root(i) == i) {
        parent = coarse_.nodes();
        coarse_.extra_rows.push_back(0);
      } else {
        parent = parents_[members_[root(i)].node];
      }
    }
  }

  /// The resistance from a node to the middle of its block, for flux that leaves by `side`. It is
  /// half the resistance of the node's links in the opposite direction, within the block.
  [[nodiscard]] double reach(int node, int row, Cell cell, int side) const {
    double inwards = 0;
    if (stays(cell, opposite_side(side))) {
      fine_->for_links(node, row, [&](const SideLink& link) {
        inwards += link.side == opposite_side(side) && link.node != kGround ? link.weight : 0;
      });
    }
    return inwards > 0 ? 0.5 / inwards : 0;
  }

  /// The far end of a link that enters one of this rank's nodes through `side`.
  [[nodiscard]] FarEnd far_end(int node, Cell cell, int side) const {
    const bool first = node < fine_->grid.cells();
    const int row = first ? view_.row_at(cell.x, cell.y) : view_.row_of(node);
    return {taken_[block_of(cell)] ? parents_[node] : block_of(cell), reach(node, row, cell, side)};
  }

  /// Tells each neighbouring rank the far ends of its links into this slab.
  void meet_neighbours(const Communicator& communicator) {
    BySeam<std::vector<FarEnd>> ours;
    BySeam<std::vector<FarEnd>> theirs;
    for (const int seam : {kAbove, kBelow}) {
      std::unordered_map<int, int> places;
      for (const int node : fine_->seams[seam]) {
        // The neighbouring rank never reads the entry of a node with no link across the seam.
        const int row = view_.row_of(node);
        const int side = seam == kAbove ? kTop : kBottom;
        bool crosses = false;
        fine_->for_links(node, row, [&](const SideLink& link) {
          crosses = crosses || (link.side == side && link.node != kGround);
        });
        FarEnd& end = ours[seam].emplace_back(FarEnd{-1, 0});
        if (crosses) {
          const int cell = fine_->row_cells[row];
          end = far_end(node, {cell % view_.nx, cell / view_.nx}, side);
          const auto [place, fresh] = places.try_emplace(end.parent, places.size());
          if (fresh) {
            coarse_.seams[seam].push_back(end.parent);
          }
          end.parent = place->second;
        }
      }
      theirs[seam].resize(fine_->copies[seam]);
    }
    communicator.exchange(ours, theirs);
    for (const int seam : {kAbove, kBelow}) {
      for (const FarEnd& end : theirs[seam]) {
        coarse_.copies[seam] = std::max(coarse_.copies[seam], end.parent + 1);
        copied_.push_back({coarse_.first_copy(seam) + end.parent, end.reach});
      }
    }
  }

  /// A coarse link is the part's outgoing fine links in parallel, each in series with its paths to
  /// the two blocks' middles. This gives weight 1 in open fluid, and keeps a narrow gap's weight.
  void join_parts(Cell block) {
    gather(block);
    if (members_.empty()) {
      coarse_.mark(block.x, block.y, kVoid);
    }
    for (Member& member : members_) {
      member.part = parents_[member.node];
    }
    std::ranges::sort(members_, {},
                      [](const Member& each) { return std::pair(each.part, each.node); });
    for (auto member = members_.begin(); member != members_.end();) {
      const int part = member->part;
      double size = 0;
      links_.clear();
      children_.clear();
      for (; member != members_.end() && member->part == part; ++member) {
        children_.push_back(member->node);
        size += member->row >= 0 ? fine_->row_sizes[member->row] : fine_->regular_size;
        fine_->for_links(member->node, member->row,
                         [&](const SideLink& link) { carry_up(*member, link); });
      }
      const auto is_cell = [&](int node) { return node < fine_->grid.cells(); };
      if (lists_all_ || members_.size() != 4 || children_.size() != 4 ||
          size != coarse_.regular_size || !std::ranges::all_of(children_, is_cell) ||
          coarse_.unlisted_row(block, links_) != kRegular) {
        coarse_.add_row(block, part, size, links_, children_);
      }
    }
  }

  void carry_up(const Member& from, const SideLink& link) {
    if (link.node != kGround && stays(from.cell, link.side)) {
      return;
    }
    FarEnd end{kGround, 0};
    if (link.node >= fine_->nodes()) {
      end = copied_[link.node - fine_->nodes()];
    } else if (link.node != kGround) {
      end = far_end(link.node, fine_->beside(from.cell, link.side), opposite_side(link.side));
    }
    const double resistance =
        (1 / link.weight) + (reach(from.node, from.row, from.cell, link.side) + end.reach);
    const auto same = std::ranges::find_if(links_, [&](const SideLink& each) {
      return each.side == link.side && each.node == end.parent;
    });
    if (same == links_.end()) {
      links_.push_back({link.side, end.parent, 1 / resistance});
    } else {
      same->weight += 1 / resistance;
    }
  }

  const MultigridLevel* fine_;
  MultigridView view_;
  bool lists_all_;
  MultigridLevel coarse_;
  std::vector<bool> taken_;
  std::vector<Cell> blocks_;
  /// By fine node, in the included blocks. The other entries are never touched, and use no memory.
  std::unique_ptr<int[]> parents_;
  std::vector<FarEnd> copied_; ///< By this rank's copy of another rank's fine node.

  std::vector<Member> members_;
  std::vector<SideLink> links_;
  std::vector<int> children_;
};

} // namespace

MultigridLevel coarsen(const MultigridLevel& fine, const Communicator& communicator) {
  return Coarsening(fine, false, communicator).finish(communicator);
}

MultigridLevel leave_out(const MultigridLevel& middle, int finest_nx,
                         const Communicator& communicator) {
  MultigridLevel level = Coarsening(middle, true, communicator).finish(communicator);
  std::vector<int> grandchildren;
  for (std::size_t i = 0; i < level.rows.size(); ++i) {
    const int first = std::exchange(level.rows[i].first_child, int(grandchildren.size()));
    for (int k = first; i + 1 < level.rows.size() && k < level.rows[i + 1].first_child; ++k) {
      const int child = level.children[k];
      if (const int row = middle.view().row_of(child); row >= 0) {
        grandchildren.insert(grandchildren.end(),
                             middle.children.begin() + middle.rows[row].first_child,
                             middle.children.begin() + middle.rows[row + 1].first_child);
      } else {
        const int corner = 2 * ((child / middle.grid.nx * finest_nx) + (child % middle.grid.nx));
        grandchildren.insert(grandchildren.end(),
                             {corner, corner + 1, corner + finest_nx, corner + finest_nx + 1});
      }
    }
  }
  level.children = std::move(grandchildren);
  return level;
}

} // namespace eddyline
