#include "sim/solvers/poisson/coarsening.hpp"

namespace eddyline {
namespace {

/// A node, numbered as in the whole level. Its links follow the links of the previous node.
struct SentNode {
  Cell cell;
  int node, unlisted_row, links; ///< The row is 0 for a listed node.
  double size;
};

} // namespace

MultigridLevel gather(MultigridLevel& slab, const Communicator& communicator) {
  const Grid& grid = slab.grid;
  const auto extras = static_cast<int>(slab.extra_rows.size());
  MultigridLevel whole({grid.nx, slab.all_rows, grid.periodic_x, grid.periodic_y},
                       Communicator::alone(), slab.regular_size);
  const int first_extra = whole.nodes() + communicator.sum_before(extras);
  whole.extra_rows.resize(communicator.sum(extras));
  slab.gathered_extras_at = first_extra;
  slab.components.clear();

  std::vector<int> numbers(slab.nodes());
  std::iota(numbers.begin(), numbers.end() - extras, slab.first_row * grid.nx);
  std::iota(numbers.end() - extras, numbers.end(), first_extra);
  BySeam<std::vector<int>> ours;
  BySeam<std::vector<int>> theirs;
  for (const int seam : {kAbove, kBelow}) {
    for (const int node : slab.seams[seam]) {
      ours[seam].push_back(numbers[node]);
    }
    theirs[seam].resize(slab.copies[seam]);
  }
  communicator.exchange(ours, theirs);
  for (const std::vector<int>& copies : theirs) {
    numbers.insert(numbers.end(), copies.begin(), copies.end());
  }

  std::vector<SentNode> nodes;
  std::vector<SideLink> links;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const Cell at{cell % grid.nx, slab.first_row + (cell / grid.nx)};
    int row = slab.view().row_of(cell);
    if (row == kVoid) {
      nodes.push_back({at, numbers[cell], row, 0, 0});
    }
    for (; row >= 0 && row < std::ssize(slab.row_cells) && slab.row_cells[row] == cell; ++row) {
      SentNode& sent =
          nodes.emplace_back(SentNode{at, numbers[slab.rows[row].node], 0, 0, slab.row_sizes[row]});
      slab.for_links(slab.rows[row].node, row, [&](const SideLink& link) {
        links.push_back(
            {link.side, link.node == kGround ? kGround : numbers[link.node], link.weight});
        ++sent.links;
      });
    }
  }

  links = communicator.join(links);
  nodes = communicator.join(nodes);
  whole.fill(1, false, [&](int /*index*/, LevelPart& part) {
    std::span<const SideLink> rest = links;
    for (const SentNode& sent : nodes) {
      if (sent.unlisted_row < 0) {
        part.mark(sent.cell.x, sent.cell.y, sent.unlisted_row);
      } else {
        part.add_row(sent.cell, sent.node, sent.size, rest.first(sent.links), {});
        rest = rest.subspan(sent.links);
      }
    }
  });
  return whole;
}

} // namespace eddyline
