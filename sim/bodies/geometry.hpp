#pragma once

#include "sim/bodies/distance_table.hpp"
#include "sim/bodies/raster.hpp"
#include "sim/bodies/slab.hpp"
#include "sim/system/communicator.hpp"

namespace eddyline {

Grid grid_of(const Scene& scene);
/// This rank's share of a grid. Throws InputError if there are too many ranks for the grid.
Slab slab_of(const Grid& grid, const Communicator& communicator);

/// Where a grid lies, if it is one of several levels.
struct GridPlace {
  Vec2 corner; ///< Its low corner, in its own cells from the domain's low corner.
  Vec2 domain; ///< The domain's size in those cells. Bodies end at the domain's border.
  bool whole_x = true, whole_y = true; ///< It spans the domain, and so can be periodic.
  CellRange idle{};                    ///< Cells that need not be stepped.
};

/// A scene's bodies on its grid. An edit costs time in proportion to the area that it touches. A
/// rank rasterises only the tiles of its slab and halos, but its counts cover the whole grid.
/// Bodies that move have slots, but are in no tile.
/// A copy shares the tiles and the outlines, so an edit can be prepared on a copy.
class Geometry {
public:
  Geometry(const Grid& grid, double cell_size,
           const Communicator& communicator = Communicator::alone());

  Geometry(const Grid& grid, double cell_size, const Communicator& communicator, const Slab& slab,
           std::optional<GridPlace> place);

  /// Takes the bodies and the periodic edges of a scene, and returns the tiles that have changed.
  /// Bodies get the slots that they have in `leader`, which must have taken the scene already.
  std::vector<int> update(const Scene& scene, const Geometry* leader = nullptr);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Communicator& communicator() const { return *communicator_; }
  [[nodiscard]] CellRange idle() const { return place_ ? place_->idle : CellRange{}; }
  [[nodiscard]] const Slab& slab() const { return slab_; }
  [[nodiscard]] const Arc& held_tiles() const { return held_; }
  /// Null for a tile of plain fluid, or a tile that this rank does not hold.
  [[nodiscard]] const Tile* tile(int index) const {
    return held_.holds(index) ? tiles_[held_.place(index)].get() : nullptr;
  }
  [[nodiscard]] bool solid(int x, int y) const;
  /// Null unless the cell is fluid and has a cut link, or is porous.
  [[nodiscard]] const WallCell* wall_at(int x, int y) const;
  /// Whether link q of a fluid cell leads to another fluid cell with no wall between them.
  [[nodiscard]] bool open(int x, int y, int q) const;

  [[nodiscard]] std::int64_t solid_cells() const { return counts_[kSolidCells]; }
  [[nodiscard]] std::int64_t fluid_cells() const { return grid_.cells() - solid_cells(); }
  [[nodiscard]] std::int64_t wall_cells() const { return counts_[kWallCells]; }
  /// The number of wall cells in the tiles that this rank holds.
  [[nodiscard]] std::size_t held_wall_cells() const { return held_wall_cells_; }
  /// The slot of the scene's body at this index. Wall cells refer to bodies by slot.
  [[nodiscard]] int slot_of(std::size_t body) const { return this->body(body).slot; }
  [[nodiscard]] std::size_t body_count() const { return bodies_.size(); }
  /// The scene's body at this index.
  [[nodiscard]] const PlacedBody& body(std::size_t index) const { return bodies_[index]->placed; }
  /// The shape of a body that moves. It is made when it is first asked for.
  [[nodiscard]] std::shared_ptr<const DistanceTable> distances_of(std::size_t body) const;
  [[nodiscard]] int slot_count() const {
    return (static_cast<int>(own_counts_.size()) - kFirstSlot) / kCountsOfSlot;
  }
  /// Whether the body cuts any link, or holds any porous cell.
  [[nodiscard]] bool wetted(std::size_t body) const {
    return counts_[count_of(slot_of(body), kLinks)] > 0;
  }
  /// The length of its wall as the cut links give it, in cells.
  [[nodiscard]] double wall_length(std::size_t body) const {
    return double(counts_[count_of(slot_of(body), kLength)]) * kLengthUnit;
  }
  /// The cells inside a body that conducts.
  [[nodiscard]] std::int64_t cells_inside(std::size_t body) const {
    return counts_[count_of(slot_of(body), kInside)];
  }

private:
  // The counts have two for the grid, and then three for each slot.
  static constexpr int kSolidCells = 0, kWallCells = 1, kFirstSlot = 2;
  static constexpr int kLinks = 0, kLength = 1, kInside = 2, kCountsOfSlot = 3;
  static constexpr double kLengthUnit = 0x1p-20;
  static constexpr int count_of(int slot, int which) {
    return kFirstSlot + (kCountsOfSlot * slot) + which;
  }

  struct KnownBody {
    Body source;
    PlacedBody placed;
    mutable std::shared_ptr<const DistanceTable> distances{};
  };
  using SharedBody = std::shared_ptr<const KnownBody>;

  void set_periodic(bool in_x, bool in_y, std::vector<int>& dirty);
  void set_bodies(const std::vector<Body>& bodies, const Geometry* leader, std::vector<int>& dirty);
  [[nodiscard]] Vec2 in_cells(Vec2 metres) const;
  void convert(std::vector<Capsule>& capsules) const;
  [[nodiscard]] SharedBody place(const Body& body, std::uint16_t slot) const;
  std::uint16_t new_slot();
  template <class Visit> void for_tiles_near(const Box& box, Visit visit) const;
  void mark(const PlacedBody& body, std::size_t first_capsule, std::vector<int>& dirty) const;
  void mark(std::span<const Capsule> capsules, std::vector<int>& dirty) const;
  /// Marks what differs between two states of a body.
  void mark_change(const KnownBody& before, const KnownBody& after, std::vector<int>& dirty) const;
  /// Like `mark`, for a part that is new.
  void mark_added(const PlacedBody& body, std::size_t first_capsule, std::vector<int>& dirty) const;
  std::vector<int> redraw(std::vector<int> dirty);
  void count(int index, int sign);

  Grid grid_;
  double cell_size_;
  std::optional<GridPlace> place_;
  /// The height of a closed domain, and of its cells. An outline that ends at the first goes on to
  /// the second, so that no sliver of solid or fluid lies along the top edge.
  double domain_top_ = 0, cells_top_ = 0;
  const Communicator* communicator_;
  Slab slab_;
  Arc held_;
  std::vector<SharedBody> bodies_;
  std::vector<std::uint16_t> free_slots_;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  std::vector<std::int64_t> own_counts_{0, 0}, counts_{0, 0};
  std::int64_t held_wall_cells_ = 0;
};

} // namespace eddyline
