#pragma once

#include "sim/geometry/raster.hpp"
#include "sim/scene/scene.hpp"

namespace eddyline {

Grid grid_of(const Scene& scene);

/// A scene's bodies on its grid. An edit costs time in proportion to the area that it touches.
class Geometry {
public:
  Geometry(const Grid& grid, double cell_size);

  /// Brings the tiles up to date, and returns those that changed.
  std::vector<int> set_bodies(const std::vector<Body>& bodies);
  /// Likewise when a pair of edges becomes periodic, or stops being so.
  std::vector<int> set_periodic(bool in_x, bool in_y);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Null for a tile of plain fluid.
  [[nodiscard]] const Tile* tile(int index) const { return tiles_[index].get(); }
  [[nodiscard]] bool solid(int x, int y) const;
  /// Null unless the cell is fluid and has a cut link, or is porous.
  [[nodiscard]] const WallCell* wall_at(int x, int y) const;
  /// Whether link q of a fluid cell leads to another fluid cell with no wall between them.
  [[nodiscard]] bool open(int x, int y, int q) const;

  [[nodiscard]] std::int64_t solid_cells() const { return solid_cells_; }
  [[nodiscard]] std::int64_t wall_cells() const { return wall_cells_; }
  /// The number that wall cells know the scene's body at this index by.
  [[nodiscard]] int slot_of(std::size_t body) const { return placed_[body].slot; }
  /// In lattice coordinates.
  [[nodiscard]] Vec2 pivot_of(std::size_t body) const { return placed_[body].pivot; }
  [[nodiscard]] int slot_count() const { return static_cast<int>(links_by_slot_.size()); }
  /// Whether the body cuts any link, or holds any porous cell.
  [[nodiscard]] bool wetted(std::size_t body) const { return links_by_slot_[slot_of(body)] > 0; }

private:
  [[nodiscard]] PlacedBody place(const Body& body, std::uint16_t slot) const;
  std::uint16_t take_slot();
  template <class Visit> void for_tiles_near(const Box& box, Visit visit) const;
  void mark(const PlacedBody& body, std::size_t first_capsule, std::vector<int>& dirty) const;
  std::vector<int> redraw(std::vector<int> dirty);
  void count(const Tile* tile, int sign);

  Grid grid_;
  double cell_size_;
  std::vector<Body> bodies_;
  std::vector<PlacedBody> placed_;
  std::vector<std::uint16_t> free_slots_;
  std::vector<std::int64_t> links_by_slot_;
  std::vector<std::unique_ptr<Tile>> tiles_;
  std::int64_t solid_cells_ = 0, wall_cells_ = 0;
};

} // namespace eddyline
