// How a block lays out its cells and its walls in memory.
#pragma once

#include "sim/bodies/slab.hpp"
#include "sim/model/cell_model.hpp"
#include "sim/model/scalars.hpp"

#include <cstddef>

namespace eddyline {

/// Rows are padded to whole tiles.
constexpr int pitch_for(int nx) { return divide_up(nx, kTileSide) * kTileSide; }
/// On a CPU, runs that are a multiple of 2 kB apart would compete for the same few cache sets.
constexpr int staggered_pitch_for(int nx) {
  return pitch_for(nx) + (pitch_for(nx) % 512 == 0 ? kTileSide : 0);
}

/// Each row of cells is a run of `pitch` places for each value of its CellModel, and then for each
/// value of its scalars. So a band of rows is contiguous.
template <class Real> struct CellArray {
  Real* data;
  int pitch, values;
  Arc rows{};

  [[nodiscard]] EDDY_INLINE Real* row(int y) const {
    return data + (std::ptrdiff_t{rows.place(y)} * (values * pitch));
  }
  [[nodiscard]] EDDY_INLINE Real& at(int value, int x, int y) const {
    return row(y)[(value * pitch) + x];
  }
  template <class M> [[nodiscard]] EDDY_INLINE Stored<M, Real> load(int x, int y) const {
    Stored<M, Real> cell{};
    EDDY_UNROLL
    for (int value = 0; value < M::kValues; ++value) {
      cell[value] = at(value, x, y);
    }
    return cell;
  }
  template <std::size_t Values>
  EDDY_INLINE void store(int x, int y, const std::array<Real, Values>& cell) const {
    EDDY_UNROLL
    for (int value = 0; value < int{Values}; ++value) {
      at(value, x, y) = cell[value];
    }
  }
};

/// A CellArray of any model, for the code that is not worth compiling once for each.
template <class Real> struct StoredCells : CellArray<Real> {
  Relaxation<Real> relaxation;
  ScalarSet scalars{};
  Lift<Real> lift{};

  [[nodiscard]] constexpr int first_of(int scalar) const {
    return this->values - values_of(scalars) + place_of(scalar, scalars);
  }
  [[nodiscard]] EDDY_INLINE ScalarCell<Real> scalar_at(int scalar, int x, int y) const {
    const int first = first_of(scalar);
    return {this->at(first, x, y), this->at(first + 1, x, y), this->at(first + 2, x, y),
            this->at(first + 3, x, y)};
  }
  EDDY_INLINE void set_scalar(int scalar, int x, int y, const ScalarCell<Real>& cell) const {
    EDDY_UNROLL
    for (int value = 0; value < kScalarValues; ++value) {
      this->at(first_of(scalar) + value, x, y) = cell[value];
    }
  }
  /// With the force of the cell's own temperature. Its read has no branch, for loops in vectors.
  [[nodiscard]] EDDY_INLINE Relaxation<Real> relaxation_at(int x, int y) const {
    const Real temperature = this->at(lift.acts() ? first_of(kHeat) : 0, x, y);
    return lift.acts() ? lift.added_to(relaxation, temperature) : relaxation;
  }

  /// The populations that a cell sends in the next step, under the forces `r`.
  [[nodiscard]] EDDY_INLINE Populations<Real> leaving(int x, int y,
                                                      const Relaxation<Real>& r) const {
    Populations<Real> f{};
    with_storage(relaxation, [&]<class M>(M) { f = M::leaving(this->template load<M>(x, y), r); });
    return f;
  }
  [[nodiscard]] EDDY_INLINE Populations<Real> leaving(int x, int y) const {
    return leaving(x, y, relaxation_at(x, y));
  }
  EDDY_INLINE void set_leaving(int x, int y, const Populations<Real>& f) const {
    with_storage(relaxation,
                 [&]<class M>(M) { this->store(x, y, M::sending(f, relaxation_at(x, y))); });
  }
  /// Stores the result of the collision of `f`.
  EDDY_INLINE void collide_into(int x, int y, const Populations<Real>& f,
                                const Relaxation<Real>& r) const {
    with_model(relaxation, [&](auto model) { this->store(x, y, collided(model, f, r)); });
  }

  /// The velocity is the mean of the velocities before and after the step's body force.
  [[nodiscard]] EDDY_INLINE Moments<Real> flow(int x, int y) const {
    Moments<Real> m{};
    with_storage(relaxation, [&]<class M>(M) {
      m = M::flow(this->template load<M>(x, y), relaxation_at(x, y));
    });
    return m;
  }
  /// It keeps the stress.
  EDDY_INLINE void set_flow(int x, int y, const Moments<Real>& m) const {
    with_storage(relaxation, [&]<class M>(M) {
      this->store(x, y, M::with_flow(this->template load<M>(x, y), m, relaxation_at(x, y)));
    });
  }
  EDDY_INLINE void add_flow(int x, int y, const Moments<Real>& added) const {
    const Moments<Real> m = flow(x, y);
    set_flow(x, y, {m.density + added.density, m.ux + added.ux, m.uy + added.uy});
  }
};

struct WallMap {
  const CellCode* codes;
  int pitch;
  const std::uint32_t* first_wall; ///< By tile: where its wall cells start in `walls`.
  const WallCell* walls;
  Arc rows, tiles;
  const std::uint16_t* owners = nullptr; ///< Laid out like the codes. See Tile::owners.
  /// Only in a map that has the moving bodies too. See kFirstMovingCell.
  const WallCell* moving = nullptr;
  int moving_records = 0;

  [[nodiscard]] EDDY_INLINE const std::uint16_t* owners_from(int x, int y) const {
    return owners + (std::ptrdiff_t{rows.place(y)} * pitch) + x;
  }
  [[nodiscard]] EDDY_INLINE int owner(int x, int y) const {
    return owners != nullptr ? *owners_from(x, y) : 0;
  }

  [[nodiscard]] EDDY_INLINE const CellCode* codes_from(int x, int y) const {
    return codes + (std::ptrdiff_t{rows.place(y)} * pitch) + x;
  }
  [[nodiscard]] EDDY_INLINE CellCode code(int x, int y) const { return *codes_from(x, y); }
  /// Null unless `code`, which is that of cell (x, y), is a wall cell's.
  [[nodiscard]] EDDY_INLINE const WallCell* wall(CellCode code, int x, int y) const {
    if (code < kFirstWallCell) {
      return nullptr;
    }
    if (code >= kFirstMovingCell) {
      return moving + (code - kFirstMovingCell);
    }
    const int tile = ((y / kTileSide) * (pitch / kTileSide)) + (x / kTileSide);
    return walls + first_wall[tiles.place(tile)] + (code - kFirstWallCell);
  }
  [[nodiscard]] EDDY_INLINE const WallCell* wall_at(int x, int y) const {
    return wall(code(x, y), x, y);
  }
  [[nodiscard]] EDDY_INLINE bool solid(int x, int y) const { return code(x, y) == kSolidCell; }
  /// Counts the moving records first.
  [[nodiscard]] EDDY_INLINE const WallCell& record(int index) const {
    return index < moving_records ? moving[index] : walls[index - moving_records];
  }
  /// False for a record that an edit or a move has replaced. This rank must hold its row.
  [[nodiscard]] EDDY_INLINE bool in_use(const WallCell& cell) const {
    return wall_at(cell.x, cell.y) == &cell;
  }
};

} // namespace eddyline
