#include "sim/solvers/poisson/level_tables.hpp"

#include <limits>

namespace eddyline {

MultigridLevel::MultigridLevel(const Grid& shape, const Communicator& communicator,
                               double cells_in_a_node)
    : grid(shape), first_row(communicator.sum_before(shape.ny)),
      all_rows(communicator.sum(shape.ny)), page_starts(shape.tiles()),
      pages(kVoidPage + kTileCells, kVoid), rows(1), regular_size(cells_in_a_node) {}

void MultigridLevel::mark(int x, int y, int row) {
  int& start = page_starts[grid.tile_at(x, y)];
  if (start == 0 && row != kRegular) {
    start = static_cast<int>(pages.size());
    pages.resize(pages.size() + kTileCells, kRegular);
  }
  if (row != kRegular) {
    pages[start + place_in_tile(x, y)] = row;
  }
}

void MultigridLevel::add_row(Cell cell, int node, double size, std::span<const SideLink> its_links,
                             std::span<const int> its_children) {
  const int row = static_cast<int>(row_cells.size());
  row_cells.push_back((cell.y * grid.nx) + cell.x);
  row_sizes.push_back(size);
  if (node == row_cells.back()) {
    mark(cell.x, cell.y, row);
  } else {
    extra_rows[node - grid.cells()] = row;
  }
  if (its_links.empty()) {
    components.push_back({node, size});
  } else {
    const int y = first_row + cell.y;
    const bool seam =
        (odd_seam_x() && cell.x == grid.nx - 1) != (odd_seam_y() && y == all_rows - 1);
    rows_by_color[((cell.x + y) % 2) + (seam ? 2 : 0)].push_back(row);
    if (grid.nx == 1 && all_rows == 1) {
      components.push_back({node, std::numeric_limits<double>::infinity()});
    }
  }
  for (const SideLink& link : its_links) {
    links.push_back({link.node, static_cast<float>(link.weight)});
    link_sides.push_back(link.side);
  }
  children.insert(children.end(), its_children.begin(), its_children.end());
  rows.back().node = node;
  rows.push_back({0, static_cast<int>(links.size()), static_cast<int>(children.size())});
}

std::optional<int> MultigridLevel::unlisted_row(Cell cell, std::span<const SideLink> its) const {
  int row = kVoid;
  for (const SideLink& link : its) {
    if (link.weight != 1 || on_border(cell, link.side) ||
        link.node != (cell.y * grid.nx) + cell.x + view().step(link.side)) {
      return std::nullopt;
    }
    row |= 1 << link.side;
  }
  return row;
}

std::size_t MultigridLevel::bytes() const {
  const auto of = [](const auto&... tables) { return (std::span(tables).size_bytes() + ...); };
  return of(page_starts, pages, rows, extra_rows, links, children, components, seams[0], seams[1]) +
         (row_cells.size() * sizeof(int));
}

} // namespace eddyline
