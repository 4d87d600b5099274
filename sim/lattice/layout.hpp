// Where a scene's levels lie. docs/method.md describes them.
//
// A checkpoint holds the cells of each level, but not the layout. So a change to the rules here
// needs a new checkpoint version, and a migration.
#pragma once

#include "sim/bodies/tile.hpp"
#include "sim/model/surroundings.hpp"
#include "sim/scene/scene.hpp"

namespace eddyline {

/// A level takes this many steps between two meetings with its parent. Each step spoils one more
/// cell from a seam inwards, so its halo is as deep.
inline constexpr int kLevelHalo = 16;
/// More boxes than this at one depth are merged.
inline constexpr int kMostBoxes = 8;

/// The parent's cells that lie wholly in a range of a child's.
constexpr CellRange parent_cells_in(const CellRange& range, Cell offset) {
  const CellRange moved = range.shifted(offset.x, offset.y);
  return {(moved.x0 + 1) >> 1, (moved.y0 + 1) >> 1, moved.x1 >> 1, moved.y1 >> 1};
}

/// One uniform grid. Its cells are half as large as its parent's, and so is its time step.
struct LevelLayout {
  int depth = 0; ///< 0 for the domain's own cells, positive for finer ones, negative for coarser.
  Vec2 corner{}; ///< Its low corner, in its own cells from the domain's low corner.
  int nx = 0, ny = 0;
  CellRange core{}; ///< Its cells without the halo. For the domain's level, this is the domain.
  std::array<bool, kSides> seams{}; ///< The sides at which it meets its parent.

  /// Cells of a coarser level that lie so deep under its child that they never act on the flow. A
  /// tiled pass skips them, and they hold nothing of use.
  CellRange idle{};

  bool operator==(const LevelLayout&) const = default;

  [[nodiscard]] CellRange all() const { return {0, 0, nx, ny}; }
  [[nodiscard]] double cells() const { return double(nx) * ny; }
  [[nodiscard]] double cell_size(const Scene& scene) const {
    return std::ldexp(scene.cell_size(), -depth);
  }
  /// From the domain's lattice coordinates to the level's.
  [[nodiscard]] Vec2 from_domain(Vec2 cell) const {
    return ((cell + Vec2{0.5, 0.5}) * std::ldexp(1.0, depth)) - Vec2{0.5, 0.5} - corner;
  }
  /// The core, in metres.
  [[nodiscard]] Box box(const Scene& scene) const {
    const auto at = [&](int x, int y) {
      return (corner + Vec2{double(x), double(y)}) * cell_size(scene);
    };
    return {at(core.x0, core.y0), at(core.x1, core.y1)};
  }
  /// Its low corner, in its own cells from its parent's.
  [[nodiscard]] Cell offset_in(const LevelLayout& parent) const {
    const Vec2 offset = corner - (parent.corner * 2);
    return {static_cast<int>(offset.x), static_cast<int>(offset.y)};
  }
  /// Moves each side of a range that is a seam inwards.
  [[nodiscard]] CellRange inset(const CellRange& range, int by) const {
    const auto at = [&](int side) { return seams[side] ? by : 0; };
    return {range.x0 + at(kLeft), range.y0 + at(kBottom), range.x1 - at(kRight),
            range.y1 - at(kTop)};
  }
  /// The parent's cells that this level writes when they meet.
  [[nodiscard]] CellRange covered_in(const LevelLayout& parent) const {
    return inset(parent_cells_in(inset(all(), kLevelHalo), offset_in(parent)), 1);
  }
  /// The steps that it has taken at a step of the domain. A coarser level waits for the finer ones,
  /// and then takes all its steps to their next meeting at once.
  [[nodiscard]] std::int64_t step_at(std::int64_t step) const {
    return depth >= 0 ? step << depth : (step >> -depth) / (kLevelHalo / 2) * (kLevelHalo / 2);
  }
};

/// The domain's level is first. The finer ones follow by depth, and then the coarser ones outwards.
using Layout = std::vector<LevelLayout>;

Layout lay_out_levels(const Scene& scene);

/// The finest level that has all the places where the moving bodies are likely to go. There is none
/// if finer cells lie over a part of those.
std::optional<LevelLayout> level_of_motion(const Scene& scene);

/// The index of a level's parent, or -1.
int parent_of(const Layout& layout, int level);

/// The depth of the finest level that has all of a box, as far as that lies in the domain.
int depth_over(const Layout& layout, const Scene& scene, const Box& box);

/// The cell updates of all levels for one step of the domain, without the idle cells.
double updates_per_step(const Layout& layout);

} // namespace eddyline
