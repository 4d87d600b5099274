#include "sim/solvers/poisson/level_tables.hpp"

#include "sim/device/cpu/threads.hpp"

#include <limits>

namespace eddyline {

void LevelPart::mark(int x, int y, int row) {
  if (row == kRegular) {
    return;
  }
  const int tile = level_->grid.tile_at(x, y);
  int& start = level_->page_starts[tile]; // It counts this part's pages until the part is placed.
  if (start == 0) {
    start = MultigridLevel::kFirstPage + static_cast<int>(pages.size());
    pages.resize(pages.size() + kTileCells, kRegular);
    tiles_.push_back(tile);
  }
  pages[start - MultigridLevel::kFirstPage + place_in_tile(x, y)] = row;
}

void LevelPart::add_row(Cell cell, int node, double size, std::span<const SideLink> its_links,
                        std::span<const int> its_children) {
  const Grid& grid = level_->grid;
  const int row = static_cast<int>(rows.size());
  rows.push_back({node, static_cast<int>(links.size()), static_cast<int>(children.size())});
  row_cells.push_back((cell.y * grid.nx) + cell.x);
  row_sizes.push_back(size);
  if (node == row_cells.back()) {
    mark(cell.x, cell.y, row);
  }
  if (its_links.empty()) {
    components.push_back({node, size});
  } else {
    const int y = level_->first_row + cell.y;
    const bool seam = (level_->odd_seam_x() && cell.x == grid.nx - 1) !=
                      (level_->odd_seam_y() && y == level_->all_rows - 1);
    rows_by_color[((cell.x + y) % 2) + (seam ? 2 : 0)].push_back(row);
    if (grid.nx == 1 && level_->all_rows == 1) {
      components.push_back({node, std::numeric_limits<double>::infinity()});
    }
  }
  for (const SideLink& link : its_links) {
    links.push_back({link.node, static_cast<float>(link.weight)});
    link_sides.push_back(link.side);
  }
  for (const int child : its_children) {
    children.push_back(child);
  }
}

MultigridLevel::MultigridLevel(const Grid& shape, const Communicator& communicator,
                               double cells_in_a_node)
    : grid(shape), first_row(communicator.sum_before(shape.ny)),
      all_rows(communicator.sum(shape.ny)), page_starts(shape.tiles()),
      regular_size(cells_in_a_node) {}

/// Where a part starts in each of the level's tables.
struct MultigridLevel::Offsets {
  int page = kFirstPage, row = 0, link = 0, child = 0;
};

void MultigridLevel::fill(int count, bool threaded,
                          const std::function<void(int, LevelPart&)>& build) {
  std::vector<LevelPart> parts(count, LevelPart(*this));
  cpu::for_each_task(count, threaded ? cpu::thread_count() : 1, [&](int i) { build(i, parts[i]); });

  std::vector<Offsets> starts;
  Offsets end;
  for (const LevelPart& part : parts) {
    starts.push_back(end);
    for (int color = 0; color < kColors; ++color) {
      for (const int row : part.rows_by_color[color]) {
        rows_by_color[color].push_back(end.row + row);
      }
    }
    components.insert(components.end(), part.components.begin(), part.components.end());
    end = {end.page + int(part.pages.size()), end.row + int(part.rows.size()),
           end.link + int(part.links.size()), end.child + int(part.children.size())};
  }
  pages.resize(end.page);
  std::fill_n(pages.begin(), kFirstPage, kVoid);
  irregular_.resize((end.page - kVoidPage) / kTileSide);
  std::fill_n(irregular_.begin(), kTileSide, 0xffff);
  rows.resize(end.row + 1);
  rows.back() = {0, end.link, end.child};
  row_cells.resize(end.row);
  row_sizes.resize(end.row);
  links.resize(end.link);
  link_sides.resize(end.link);
  children.resize(end.child);
  cpu::for_each_task(count, threaded ? cpu::thread_count() : 1,
                     [&](int i) { place(parts[i], starts[i]); });
}

void MultigridLevel::place(const LevelPart& part, const Offsets& at) {
  for (const int tile : part.tiles_) {
    page_starts[tile] += at.page - kFirstPage;
  }
  std::ranges::transform(part.pages, pages.begin() + at.page,
                         [by = at.row](int row) { return row < 0 ? row : row + by; });
  for (std::size_t first = 0; first < part.pages.size(); first += kTileSide) {
    unsigned bits = 0;
    for (unsigned x = 0; x < kTileSide; ++x) {
      bits |= part.pages[first + x] != kRegular ? 1U << x : 0;
    }
    irregular_[(at.page - kVoidPage + first) / kTileSide] = bits;
  }
  for (int i = 0; i < std::ssize(part.rows); ++i) {
    const NodeRow& row = part.rows[i];
    rows[at.row + i] = {row.node, at.link + row.first_link, at.child + row.first_child};
    if (row.node >= grid.cells()) {
      extra_rows[row.node - grid.cells()] = at.row + i;
    }
  }
  std::ranges::copy(part.row_cells, row_cells.begin() + at.row);
  std::ranges::copy(part.row_sizes, row_sizes.begin() + at.row);
  std::ranges::copy(part.links, links.begin() + at.link);
  std::ranges::copy(part.link_sides, link_sides.begin() + at.link);
  std::ranges::copy(part.children, children.begin() + at.child);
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
  return of(page_starts, pages, rows, extra_rows, links, children, components, seams[0], seams[1],
            squares.open, squares.near_walls) +
         (row_cells.size() * sizeof(int));
}

} // namespace eddyline
