#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/device/buffer.hpp"
#include "sim/lattice/lattice.hpp"

namespace eddyline {

struct TilePatch {
  int tile;
  std::uint32_t first_wall;
  std::array<CellCode, kTileCells> codes;
  std::array<std::uint16_t, kTileCells> owners{};

  [[nodiscard]] EDDY_INLINE Cell cell_at(int place, int nx, int ny) const {
    const CellRange range = Grid{nx, ny}.cells_of(tile);
    return {range.x0 + (place % kTileSide), range.y0 + (place / kTileSide)};
  }
};

/// It runs before ApplyPatches, while the codes are still the old ones.
template <class Real> struct RedrawScalars {
  Lattice<Real> lattice;
  const TilePatch* patches;
  std::uint16_t* owners;

  /// Between the nearest fluid cells to the left and to the right.
  [[nodiscard]] EDDY_INLINE Real value_beside(int scalar, int x, int y) const {
    constexpr int kReach = 256;
    Real sum = 0;
    Real weights = 0;
    for (int way = -1; way <= 1; way += 2) {
      for (int i = x + way; i >= 0 && i < lattice.boundaries.nx && (i - x) * way <= kReach;
           i += way) {
        if (!lattice.walls.solid(i, y)) {
          sum += lattice.field.at(lattice.field.first_of(scalar), i, y) / Real((i - x) * way);
          weights += 1 / Real((i - x) * way);
          break;
        }
      }
    }
    return weights > 0 ? sum / weights : 0;
  }

  /// A cell of two fluids becomes a copy of the nearest fluid cell: along its row, or else its
  /// column. A blend would give a gas the pressure of a liquid.
  EDDY_INLINE void copy_nearest(int x, int y) const {
    constexpr int kReach = 256;
    const StoredCells<Real>& field = lattice.field;
    Cell from{-1, -1};
    for (int i = 2; i < 4 * kReach && from.x < 0; ++i) {
      const int far = (i / 2 % kReach) * (i % 2 == 0 ? 1 : -1);
      if (const Cell at = i < 2 * kReach ? Cell{x + far, y} : Cell{x, y + far};
          CellRange{0, 0, lattice.boundaries.nx, lattice.boundaries.ny}.contains(at.x, at.y) &&
          !lattice.walls.solid(at.x, at.y)) {
        from = at;
      }
    }
    for (int value = 0; value < field.values; ++value) {
      const bool first_fluid = value == field.first_of(kHeat) && field.scalars.first_is_heavier;
      field.at(value, x, y) = from.x >= 0 ? field.at(value, from.x, from.y) : Real(first_fluid);
    }
  }

  EDDY_INLINE void operator()(int place, int index) const {
    const TilePatch& patch = patches[index];
    const auto [x, y] = patch.cell_at(place, lattice.boundaries.nx, lattice.boundaries.ny);
    if (x >= lattice.boundaries.nx || y >= lattice.boundaries.ny || !lattice.walls.rows.holds(y)) {
      return;
    }
    const StoredCells<Real>& field = lattice.field;
    const int owner = lattice.walls.owner(x, y);
    const bool new_owner = owner != patch.owners[place];
    const bool was_solid = lattice.walls.solid(x, y);
    if (field.scalars.phase && was_solid && patch.codes[place] != kSolidCell) {
      copy_nearest(x, y);
    }
    for (int scalar = 0; scalar < kScalars; ++scalar) {
      if (!field.scalars.has(scalar)) {
        continue;
      }
      if (was_solid && patch.codes[place] != kSolidCell) {
        field.set_scalar(scalar, x, y, {value_beside(scalar, x, y), 0, 0});
      } else if (was_solid && owner == 0) { // What it holds depends on the scheme.
        field.set_scalar(scalar, x, y, {});
      } else if (new_owner) { // Slopes must not be read as flows of heat.
        field.at(field.first_of(scalar) + 1, x, y) = 0;
        field.at(field.first_of(scalar) + 2, x, y) = 0;
      }
    }
    if (owners != nullptr) {
      owners[(std::ptrdiff_t{lattice.walls.rows.place(y)} * lattice.walls.pitch) + x] =
          patch.owners[place];
    }
  }
};

template <class Real> struct ApplyPatches {
  Lattice<Real> lattice;
  Moments<Real> fresh;
  const TilePatch* patches;
  CellCode* codes;
  std::uint32_t* first_wall;

  EDDY_INLINE void operator()(int place, int index) const {
    const TilePatch& patch = patches[index];
    const Boundaries<Real>& b = lattice.boundaries;
    const auto [x, y] = patch.cell_at(place, b.nx, b.ny);
    if (place == 0) {
      first_wall[lattice.walls.tiles.place(patch.tile)] = patch.first_wall;
    }
    if (x >= b.nx || y >= b.ny || !lattice.walls.rows.holds(y)) {
      return;
    }
    CellCode& code = codes[(std::ptrdiff_t{lattice.walls.rows.place(y)} * lattice.walls.pitch) + x];
    if (code == kSolidCell) { // What a solid cell holds depends on the scheme.
      const Real density = lattice.field.scalars.phase ? lattice.field.at(0, x, y) : fresh.density;
      lattice.field.set_leaving(x, y, equilibrium<Real>({density, fresh.ux, fresh.uy}));
      for (int side = 0; side < kSides; ++side) {
        if (b.touches(side, x, y)) {
          lattice.outflow[edge_index(b.nx, b.ny, side, x, y)] = 0;
        }
      }
    }
    code = patch.codes[place];
  }
};

/// The geometry in a device's memory. The wall cells of an edited tile go to the end of one pool,
/// and the pool is packed again when it is full. So the cost of an edit follows its size.
template <class DeviceType> class WallStore {
public:
  /// An update with all the memory that it needs.
  struct Update {
    const Geometry* geometry;
    std::vector<int> tiles;
    Buffer<WallCell> larger_pool;       ///< Empty if the present pool is large enough.
    Buffer<std::uint16_t> first_owners; ///< Empty unless the first body that conducts is new.
    bool repacks = false;
    std::size_t batch = 0; ///< Tiles in one upload.
    std::vector<TilePatch> patches{};
    std::vector<WallCell> walls{};
  };

  WallStore(const DeviceType& device, const Grid& grid, const Slab& slab)
      : device_(&device), pitch_(pitch_for(grid.nx)), rows_(slab.rows()), tiles_(slab.tiles(grid)),
        codes_(device, static_cast<std::size_t>(pitch_) * rows_.count),
        first_wall_(device, tiles_.count), walls_(device), owners_(device), patches_(device) {}

  [[nodiscard]] WallMap map() const {
    return {codes_.data(), pitch_, first_wall_.data(), walls_.data(),
            rows_,         tiles_, owners_.data()};
  }
  /// The records in the pool, with those that edits have replaced.
  [[nodiscard]] int records() const { return static_cast<int>(used_); }
  [[nodiscard]] std::size_t capacity() const { return walls_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return codes_.bytes() + first_wall_.bytes() + walls_.bytes() + owners_.bytes() +
           patches_.bytes();
  }

  /// Changes nothing that kernels read.
  Update prepare(const Geometry& geometry, std::span<const int> changed) {
    const auto walls_in = [&](std::span<const int> tiles) {
      std::size_t count = 0;
      for (const int index : tiles) {
        count += geometry.tile(index) != nullptr ? geometry.tile(index)->walls.size() : 0;
      }
      return count;
    };
    Update update{&geometry,
                  {changed.begin(), changed.end()},
                  Buffer<WallCell>(*device_),
                  Buffer<std::uint16_t>(*device_)};
    std::vector<int>& tiles = update.tiles;
    for (std::size_t body = 0; body < geometry.body_count() && owners_.size() == 0; ++body) {
      update.first_owners.reserve(geometry.body(body).conducts ? codes_.size() : 0);
    }
    update.repacks = used_ + walls_in(tiles) > walls_.size();
    if (update.repacks) {
      const std::size_t live = geometry.held_wall_cells();
      const std::size_t wanted = live + (live / 8) + 1024;
      update.larger_pool.reserve(wanted > walls_.size() ? wanted : 0);
      for (int place = 0; place < tiles_.count; ++place) {
        if (const int index = tiles_.item(place); walls_in({&index, 1}) > 0) {
          tiles.push_back(index);
        }
      }
      std::sort(tiles.begin(), tiles.end());
      tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    }
    update.batch = std::min<std::size_t>(std::max(tiles_.count / 16, 16), tiles.size());
    patches_.reserve(update.batch);
    update.patches.reserve(update.batch);
    for_batches(update, [&](std::span<const int> some) { update.walls.reserve(walls_in(some)); });
    return update;
  }

  /// Allocates nothing. Cells that stop being solid get the flow `fresh`.
  template <class Real>
  void commit(Update& update, const Lattice<Real>& lattice, const Moments<Real>& fresh) {
    if (update.larger_pool.size() > 0) {
      std::swap(walls_, update.larger_pool);
    }
    if (update.first_owners.size() > 0) {
      std::swap(owners_, update.first_owners);
    }
    used_ = update.repacks ? 0 : used_;
    for_batches(update, [&](std::span<const int> tiles) {
      update.patches.clear();
      update.walls.clear();
      for (const int index : tiles) {
        update.patches.push_back({index, std::uint32_t(used_ + update.walls.size()), {}});
        if (const Tile* tile = update.geometry->tile(index)) {
          update.patches.back().codes = tile->codes;
          std::ranges::copy(tile->owners, update.patches.back().owners.begin());
          update.walls.insert(update.walls.end(), tile->walls.begin(), tile->walls.end());
        }
      }
      walls_.upload(update.walls, used_);
      used_ += update.walls.size();
      patches_.upload(update.patches);
      if (values_of(lattice.field.scalars) > 0 || owners_.size() > 0) {
        device_->for_each("redraw scalars", kTileCells, static_cast<int>(tiles.size()),
                          RedrawScalars<Real>{lattice, patches_.data(), owners_.data()});
      }
      device_->for_each(
          "redraw tiles", kTileCells, static_cast<int>(tiles.size()),
          ApplyPatches<Real>{lattice, fresh, patches_.data(), codes_.data(), first_wall_.data()});
    });
  }

private:
  template <class Visit> static void for_batches(const Update& update, const Visit& visit) {
    const std::span tiles(update.tiles);
    for (std::size_t first = 0; first < tiles.size(); first += update.batch) {
      visit(tiles.subspan(first, std::min(update.batch, tiles.size() - first)));
    }
  }

  const DeviceType* device_;
  int pitch_;
  Arc rows_, tiles_;
  Buffer<CellCode> codes_;
  Buffer<std::uint32_t> first_wall_;
  Buffer<WallCell> walls_;
  Buffer<std::uint16_t> owners_;
  Buffer<TilePatch> patches_;
  std::size_t used_ = 0;
};

} // namespace eddyline
