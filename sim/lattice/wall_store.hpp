#pragma once

#include "sim/bodies/geometry.hpp"
#include "sim/device/buffer.hpp"
#include "sim/lattice/view.hpp"

namespace eddyline {

struct TilePatch {
  int tile;
  std::uint32_t first_wall;
  std::array<CellCode, kTileCells> codes;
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
    const CellRange range = Grid{b.nx, b.ny}.cells_of(patch.tile);
    const int x = range.x0 + (place % kTileSide);
    const int y = range.y0 + (place / kTileSide);
    if (place == 0) {
      first_wall[lattice.walls.tiles.place(patch.tile)] = patch.first_wall;
    }
    if (!range.contains(x, y) || !lattice.walls.rows.holds(y)) {
      return;
    }
    CellCode& code = codes[(std::ptrdiff_t{lattice.walls.rows.place(y)} * lattice.walls.pitch) + x];
    if (code == kSolidCell) { // What a solid cell holds depends on the scheme.
      lattice.field.store(x, y, equilibrium(fresh));
      for (int side = 0; side < kSides; ++side) {
        if (b.touches(side, x, y)) {
          lattice.outflow[edge_index(b.nx, b.ny, side, x, y)] = 0;
        }
      }
    }
    code = patch.codes[place];
  }
};

/// The geometry in a device's memory. An edited tile's wall cells go to the end of one pool, and
/// the pool is packed afresh when it is full, so an edit costs only what it touches.
template <class Device> class WallStore {
public:
  WallStore(const Grid& grid, const Slab& slab)
      : pitch_(pitch_for(grid.nx)), rows_(slab.rows()), tiles_(slab.tiles(grid)),
        codes_(static_cast<std::size_t>(pitch_) * rows_.count), first_wall_(tiles_.count) {}

  [[nodiscard]] WallMap map() const {
    return {codes_.data(), pitch_, first_wall_.data(), walls_.data(), rows_, tiles_};
  }
  /// Records in the pool, replaced ones included.
  [[nodiscard]] int records() const { return static_cast<int>(used_); }
  [[nodiscard]] std::size_t bytes() const {
    return codes_.bytes() + first_wall_.bytes() + walls_.bytes() + patches_.bytes();
  }

  template <class Real>
  void update(const Geometry& geometry, std::span<const int> changed, const Lattice<Real>& lattice,
              const Moments<Real>& fresh) {
    std::vector<int> tiles(changed.begin(), changed.end());
    std::size_t added = 0;
    for (const int index : tiles) {
      added += geometry.tile(index) != nullptr ? geometry.tile(index)->walls.size() : 0;
    }
    if (used_ + added > walls_.size()) {
      const std::size_t live = geometry.held_wall_cells();
      walls_.reserve(live + (live / 8) + 1024);
      used_ = 0;
      for (int place = 0; place < tiles_.count; ++place) {
        const int index = tiles_.item(place);
        if (geometry.tile(index) != nullptr && !geometry.tile(index)->walls.empty()) {
          tiles.push_back(index);
        }
      }
      std::sort(tiles.begin(), tiles.end());
      tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    }
    const std::size_t batch = std::max(tiles_.count / 16, 16);
    for (std::size_t first = 0; first < tiles.size(); first += batch) {
      upload(geometry, std::span(tiles).subspan(first, std::min(batch, tiles.size() - first)),
             lattice, fresh);
    }
  }

private:
  template <class Real>
  void upload(const Geometry& geometry, std::span<const int> tiles, const Lattice<Real>& lattice,
              const Moments<Real>& fresh) {
    std::vector<TilePatch> patches;
    std::vector<WallCell> walls;
    for (const int index : tiles) {
      patches.push_back({index, static_cast<std::uint32_t>(used_ + walls.size()), {}});
      if (const Tile* tile = geometry.tile(index)) {
        patches.back().codes = tile->codes;
        walls.insert(walls.end(), tile->walls.begin(), tile->walls.end());
      }
    }
    walls_.upload(walls, used_);
    used_ += walls.size();
    patches_.assign(patches);
    Device::for_each(
        kTileCells, static_cast<int>(patches.size()),
        ApplyPatches<Real>{lattice, fresh, patches_.data(), codes_.data(), first_wall_.data()});
  }

  int pitch_;
  Arc rows_, tiles_;
  Buffer<Device, CellCode> codes_;
  Buffer<Device, std::uint32_t> first_wall_;
  Buffer<Device, WallCell> walls_;
  Buffer<Device, TilePatch> patches_;
  std::size_t used_ = 0;
};

} // namespace eddyline
