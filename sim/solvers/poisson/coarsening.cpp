#include "sim/solvers/poisson/coarsening.hpp"

#include "sim/device/cpu/threads.hpp"

#include <unordered_map>
#include <utility>

namespace eddyline {
namespace {

/// Works on bands that are one coarse tile high, each on any thread. First it finds the parts of
/// all blocks, and then it joins them.
class Coarsening {
public:
  /// With `lists_all`, every node is listed (none stays regular), and every node gets a parent.
  Coarsening(const MultigridLevel& fine, bool lists_all, const Communicator& communicator)
      : fine_(&fine), view_(fine.view()), lists_all_(lists_all),
        coarse_({divide_up(fine.grid.nx, 2), divide_up(fine.grid.ny, 2), fine.grid.periodic_x,
                 fine.grid.periodic_y},
                communicator, 4 * fine.regular_size),
        bands_(coarse_.grid.tiles_y()), row_parts_(fine.row_cells.size()),
        cell_parts_(fine.pages.size()) {}

  MultigridLevel finish(const Communicator& communicator) && {
    const int count = static_cast<int>(bands_.size());
    const bool threaded = fine_->row_cells.size() + (fine_->pages.size() / kTileSide) > 4096;
    const int columns = coarse_.grid.tiles_x();
    cpu::for_each_task(count, threaded ? cpu::thread_count() : 1, [&](int index) {
      Band band;
      for (int tile = index * columns; tile < (index + 1) * columns; ++tile) {
        include_irregular_blocks(tile, band.blocks);
      }
      Block block;
      for (const Cell at : band.blocks) {
        gather(at, block);
        find_parts(block, band.extras);
      }
      bands_[index] = std::move(band);
    });
    for (Band& band : bands_) {
      band.first_extra = coarse_.nodes();
      coarse_.extra_rows.resize(coarse_.extra_rows.size() + band.extras);
    }
    if (fine_->split()) {
      meet_neighbours(communicator);
    }
    coarse_.fill(count, threaded, [&](int index, LevelPart& part) {
      Block block;
      for (const Cell at : bands_[index].blocks) {
        gather(at, block);
        join_parts(at, block, part);
      }
    });
    return std::move(coarse_);
  }

private:
  struct Band {
    std::vector<Cell> blocks; ///< Its other blocks become regular cells, or lie in void tiles.
    int extras = 0, first_extra = 0;
  };
  struct Member {
    int node, row;
    Cell cell;
    int part;
  };
  /// The block that a thread is working on.
  struct Block {
    std::vector<Member> members;
    // Those of one part.
    std::vector<SideLink> links;
    std::vector<int> children;
  };
  /// The far end of a link that leaves a block.
  struct FarEnd {
    int parent;
    double reach;
  };

  /// Adds each block of a coarse tile that has a cell that is not regular, or lies beside one.
  void include_irregular_blocks(int tile, std::vector<Cell>& blocks) {
    const CellRange range = coarse_.grid.cells_of(tile);
    const CellRange cells = CellRange{2 * range.x0, 2 * range.y0, 2 * range.x1, 2 * range.y1};
    const auto any_page = [&](CellRange area, const auto& test) {
      area = area.within({0, 0, view_.nx, view_.ny});
      bool found = false;
      for (int y = area.y0 / kTileSide * kTileSide; y < area.y1; y += kTileSide) {
        for (int x = area.x0 / kTileSide * kTileSide; x < area.x1; x += kTileSide) {
          found = found || test(view_.page_at(x, y));
        }
      }
      return found;
    };
    if (!any_page(cells, [](int page) { return page != MultigridLevel::kVoidPage; })) {
      coarse_.page_starts[tile] = MultigridLevel::kVoidPage;
      return;
    }
    if (!lists_all_ && !any_page(cells.grown(1), [](int page) { return page != 0; })) {
      return;
    }
    // The bits of four fine tiles in a row, of which the middle two lie under the coarse tile.
    const auto irregular = [&](int y) {
      std::uint64_t bits = 0;
      for (int i = 0; i < 4; ++i) {
        bits |= std::uint64_t{fine_->irregular_cells((cells.x0 / kTileSide) + i - 1, y)}
                << (i * kTileSide);
      }
      return bits;
    };
    std::uint64_t below = irregular(cells.y0 - 1);
    std::uint64_t low = irregular(cells.y0);
    for (int y = range.y0; y < range.y1; ++y) {
      const std::uint64_t high = irregular((2 * y) + 1);
      const std::uint64_t above = irregular((2 * y) + 2);
      const std::uint64_t own = low | high;
      const std::uint64_t near = (own | own << 1 | own >> 1 | below | above) >> kTileSide;
      for (int x = range.x0; x < range.x1; ++x) {
        if (lists_all_ || (near >> 2 * (x - range.x0) & 3) != 0) {
          blocks.push_back({x, y});
        }
      }
      below = high;
      low = above;
    }
  }

  /// Finds a block's nodes that have links.
  void gather(Cell at, Block& block) const {
    block.members.clear();
    for (int y = 2 * at.y; y < std::min(2 * (at.y + 1), view_.ny); ++y) {
      for (int x = 2 * at.x; x < std::min(2 * (at.x + 1), view_.nx); ++x) {
        const int cell = (y * view_.nx) + x;
        int row = view_.row_at(x, y);
        if (row < 0 && row != kVoid) {
          block.members.push_back({cell, row, {x, y}, 0});
        }
        for (; row >= 0 && row < std::ssize(fine_->row_cells) && fine_->row_cells[row] == cell;
             ++row) {
          if (lists_all_ || view_.rows[row].first_link < view_.rows[row + 1].first_link) {
            block.members.push_back({view_.rows[row].node, row, {x, y}, 0});
          }
        }
      }
    }
  }

  /// Whether a link from a cell towards a side ends in the same block.
  [[nodiscard]] bool stays(Cell from, int side) const {
    const int at = is_upright(side) ? from.x : from.y;
    const int count = is_upright(side) ? view_.nx : view_.ny;
    const int to = at - inward_sign(side);
    if (to >= 0 && to < count) {
      return to >> 1 == at >> 1;
    }
    return count <= 2 && (is_upright(side) || !fine_->split()); // Across a periodic edge.
  }

  /// The part of a node that is not regular. It is 0 for the part that becomes the block's first
  /// node. The band's other parts count from 1.
  template <class Self> static auto& part_of(Self& self, int row, Cell cell) {
    return row >= 0 ? self.row_parts_[row]
                    : self.cell_parts_[self.view_.page_at(cell.x, cell.y) +
                                       place_in_tile(cell.x, cell.y)];
  }
  [[nodiscard]] int parent_of(int row, Cell cell) const {
    const int part = row == kRegular ? 0 : part_of(*this, row, cell);
    return part == 0 ? ((cell.y >> 1) * coarse_.grid.nx) + (cell.x >> 1)
                     : bands_[cell.y / (2 * kTileSide)].first_extra + part - 1;
  }

  void find_parts(Block& block, int& extras) {
    std::vector<Member>& members = block.members;
    const int count = static_cast<int>(members.size());
    // A block's regular cells are all connected, and their part must become its first node.
    int first = 0;
    std::array<int, 4> of_corner{};
    const auto corner = [](Cell cell) { return (2 * (cell.y & 1)) + (cell.x & 1); };
    for (int i = 0; i < count; ++i) {
      Member& member = members[i];
      member.part = i;
      first = member.row == kRegular ? i : first;
      (member.node < fine_->grid.cells() ? of_corner[corner(member.cell)]
                                         : row_parts_[member.row]) = i;
    }
    const auto root = [&](int i) {
      while (members[i].part != i) {
        i = members[i].part = members[members[i].part].part;
      }
      return i;
    };
    for (int i = 0, parts = count; i < count && parts > 1; ++i) {
      const Cell cell = members[i].cell;
      fine_->for_links(members[i].node, members[i].row, [&](const SideLink& link) {
        if (link.node != kGround && stays(cell, link.side)) {
          const int here = root(i);
          const int there = root(link.node < fine_->grid.cells()
                                     ? of_corner[corner(fine_->beside(cell, link.side))]
                                     : row_parts_[view_.row_of(link.node)]);
          members[std::max(here, there)].part = std::min(here, there);
          parts -= here != there ? 1 : 0;
        }
      });
    }
    for (int i = 0; i < count; ++i) {
      if (members[i].row != kRegular) {
        const Member& least = members[root(i)];
        int& part = part_of(*this, members[i].row, members[i].cell);
        if (root(i) == root(first)) {
          part = 0;
        } else {
          part = root(i) == i ? ++extras : part_of(*this, least.row, least.cell);
        }
      }
    }
  }

  /// The resistance from a node to the middle of its block, for flux that leaves by `side`. It is
  /// half the resistance of the node's links in the opposite direction, within the block.
  [[nodiscard]] double reach(int row, Cell cell, int side) const {
    const int back = opposite_side(side);
    if (!stays(cell, back)) {
      return 0;
    }
    if (row < 0) {
      return has_link(row, back) ? 0.5 : 0;
    }
    double inwards = 0;
    for (int k = view_.rows[row].first_link; k < view_.rows[row + 1].first_link; ++k) {
      const Link& link = view_.links[k];
      inwards += fine_->link_sides[k] == back && link.node != kGround ? link.weight : 0;
    }
    return inwards > 0 ? 0.5 / inwards : 0;
  }

  /// The far end of a link that enters one of this rank's nodes through `side`.
  [[nodiscard]] FarEnd far_end(int node, Cell cell, int side) const {
    const bool first = node < fine_->grid.cells();
    const int row = first ? view_.row_at(cell.x, cell.y) : view_.row_of(node);
    return {parent_of(row, cell), reach(row, cell, side)};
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
  void join_parts(Cell at, Block& block, LevelPart& out) const {
    auto& [members, links, children] = block;
    if (members.empty()) {
      out.mark(at.x, at.y, kVoid);
    }
    for (Member& member : members) {
      member.part = parent_of(member.row, member.cell);
    }
    if (!std::ranges::is_sorted(members, {}, &Member::part)) {
      std::ranges::sort(members, {},
                        [](const Member& each) { return std::pair(each.part, each.node); });
    }
    for (auto member = members.begin(); member != members.end();) {
      const int part = member->part;
      double size = 0;
      links.clear();
      children.clear();
      for (; member != members.end() && member->part == part; ++member) {
        children.push_back(member->node);
        size += member->row >= 0 ? fine_->row_sizes[member->row] : fine_->regular_size;
        fine_->for_links(member->node, member->row, [&](const SideLink& link) {
          if (link.node == kGround || !stays(member->cell, link.side)) {
            carry_up(*member, link, links);
          }
        });
      }
      const auto is_cell = [&](int node) { return node < fine_->grid.cells(); };
      if (lists_all_ || members.size() != 4 || children.size() != 4 ||
          size != coarse_.regular_size || !std::ranges::all_of(children, is_cell) ||
          coarse_.unlisted_row(at, links) != kRegular) {
        out.add_row(at, part, size, links, children);
      }
    }
  }

  void carry_up(const Member& from, const SideLink& link, std::vector<SideLink>& links) const {
    FarEnd end{kGround, 0};
    if (link.node >= fine_nodes_) {
      end = copied_[link.node - fine_nodes_];
    } else if (link.node != kGround) {
      end = far_end(link.node, fine_->beside(from.cell, link.side), opposite_side(link.side));
    }
    const double resistance =
        (1 / link.weight) + (reach(from.row, from.cell, link.side) + end.reach);
    for (SideLink& known : links) {
      if (known.side == link.side && known.node == end.parent) {
        known.weight += 1 / resistance;
        return;
      }
    }
    links.push_back({link.side, end.parent, 1 / resistance});
  }

  const MultigridLevel* fine_;
  MultigridView view_;
  int fine_nodes_ = fine_->nodes();
  bool lists_all_;
  MultigridLevel coarse_;
  std::vector<Band> bands_;
  /// By fine row, and by entry of the fine pages. See `part_of`.
  UnclearedVector<int> row_parts_, cell_parts_;
  std::vector<FarEnd> copied_; ///< By this rank's copy of another rank's fine node.
};

} // namespace

MultigridLevel coarsen(const MultigridLevel& fine, const Communicator& communicator) {
  return Coarsening(fine, false, communicator).finish(communicator);
}

MultigridLevel leave_out(const MultigridLevel& middle, int finest_nx,
                         const Communicator& communicator) {
  MultigridLevel level = Coarsening(middle, true, communicator).finish(communicator);
  UnclearedVector<int> grandchildren;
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
