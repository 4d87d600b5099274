#include "sim/solvers/poisson/hierarchy.hpp"

#include "sim/solvers/poisson/coarsening.hpp"

namespace eddyline {
namespace {

constexpr std::array<int, kSides> kTowards{kW, kE, kS, kN};

/// Up to this size, smoothing a whole level on every rank costs less than exchanging its halos.
constexpr std::int64_t kMostGatheredCells = 20000;

/// The memory budget for the tables and coarse vectors. In total, both equations then stay under 80
/// bytes a cell. A small or thin grid is nearly all border, so border cells get an extra allowance.
constexpr double kBytesPerCell = 24, kBytesPerBorderCell = 800;
constexpr int kMostLeftOut = 3;

/// `cell.y` is relative to the slab's first row.
void add_cell(MultigridLevel& level, const Geometry& geometry,
              const std::array<bool, kSides>& grounded, Cell cell) {
  const int nx = level.grid.nx;
  const int node = (cell.y * nx) + cell.x;
  const int y = level.first_row + cell.y;
  std::array<SideLink, kSides> all{};
  std::size_t count = 0;
  for (int side = 0; side < kSides && !geometry.solid(cell.x, y); ++side) {
    const int q = kTowards[side];
    const Cell next = level.beside(cell, side);
    int other = (next.y * nx) + next.x;
    if (level.split() && !is_upright(side) && level.on_border(cell, side)) {
      other = level.first_copy(side == kTop ? kAbove : kBelow) + cell.x;
    }
    if (!geometry.grid().reaches(cell.x + cx(q), y + cy(q))) {
      if (grounded[side]) {
        all[count++] = {side, kGround, 2}; // The face is half a cell away.
      }
    } else if (other != node && geometry.open(cell.x, y, q)) {
      all[count++] = {side, other, 1};
    }
  }
  const std::span<const SideLink> links = std::span(all).first(count);
  if (const std::optional<int> row = level.unlisted_row(cell, links)) {
    level.mark(cell.x, cell.y, *row);
  } else {
    level.add_row(cell, node, 1, links, {});
  }
}

MultigridLevel finest_level(const Geometry& geometry, const std::array<bool, kSides>& grounded) {
  const Grid& whole = geometry.grid();
  const Rows own = geometry.slab().own;
  MultigridLevel level({whole.nx, own.count(), whole.periodic_x, whole.periodic_y},
                       geometry.communicator(), 1);
  for (const int seam : {kAbove, kBelow}) {
    level.copies[seam] = level.split() ? whole.nx : 0;
    level.seams[seam].resize(level.copies[seam]);
    std::iota(level.seams[seam].begin(), level.seams[seam].end(),
              seam == kAbove ? (own.count() - 1) * whole.nx : 0);
  }
  const CellRange inner{1, 1, whole.nx - 1, own.count() - 1};
  for (int index = 0; index < level.grid.tiles(); ++index) {
    // The level's tile overlaps two geometry tiles, unless the slab starts on a tile boundary.
    const CellRange range = level.grid.cells_of(index);
    const auto tile_at = [&](int y) { return geometry.tile(whole.tile_at(range.x0, own.y0 + y)); };
    const auto buried = [&](int y) { return tile_at(y) != nullptr && tile_at(y)->pockets == 0; };
    if (buried(range.y0) && buried(range.y1 - 1)) {
      level.page_starts[index] = MultigridLevel::kVoidPage;
    } else if (tile_at(range.y0) != nullptr || tile_at(range.y1 - 1) != nullptr ||
               !inner.contains(range.x0, range.y0) || !inner.contains(range.x1 - 1, range.y1 - 1)) {
      for (int y = range.y0; y < range.y1; ++y) {
        const Tile* tile = tile_at(y);
        for (int x = range.x0; x < range.x1; ++x) {
          const CellCode code =
              tile != nullptr ? tile->codes[place_in_tile(x, own.y0 + y)] : kPlainCell;
          if (code == kSolidCell) {
            level.mark(x, y, kVoid);
          } else if (code != kPlainCell || !inner.contains(x, y)) {
            add_cell(level, geometry, grounded, {x, y});
          }
        }
      }
    }
  }
  return level;
}

void add_coarse_levels(Hierarchy& levels, const Communicator& communicator) {
  while (levels.size() < 2 || levels.back().grid.cells() > 1 || levels.back().split()) {
    MultigridLevel& last = levels.back();
    if (levels.size() > 1 && last.split() &&
        communicator.any(last.grid.ny == 1 ||
                         std::int64_t{last.grid.nx} * last.all_rows <= kMostGatheredCells)) {
      levels.push_back(gather(last, communicator));
    } else {
      levels.push_back(coarsen(last, last.split() ? communicator : Communicator::alone()));
    }
  }
}

} // namespace

Hierarchy build_hierarchy(const Geometry& geometry, const std::array<bool, kSides>& grounded) {
  const Communicator& communicator = geometry.communicator();
  const Grid& grid = geometry.grid();
  const double budget =
      std::max(kBytesPerCell * double(grid.cells()),
               kBytesPerBorderCell * ((double(grid.nx) * communicator.size()) + grid.ny));
  Hierarchy levels;
  levels.push_back(finest_level(geometry, grounded));
  // With walls everywhere, the first coarse level takes most of the memory, so it is left out.
  for (int left_out = 0;; ++left_out) {
    add_coarse_levels(levels, communicator);
    double bytes = 0;
    for (const MultigridLevel& level : levels) {
      const std::size_t vectors = &level == levels.data() ? 0 : 2 * sizeof(float) * level.values();
      bytes += level.split() || communicator.is_root() ? double(level.bytes() + vectors) : 0;
    }
    if (left_out == kMostLeftOut || communicator.sum(bytes) <= budget) {
      return levels;
    }
    levels[1] = leave_out(levels[1], grid.nx, communicator);
    levels.erase(levels.begin() + 2, levels.end());
  }
}

} // namespace eddyline
