// The ways to change a block's flow other than by stepping it. All values are in lattice units.
#pragma once

#include "sim/bodies/slab.hpp"
#include "sim/lattice/seams.hpp"
#include "sim/scene/scene.hpp"

#include <functional>
#include <span>

namespace eddyline {

/// How a body turns the stream aside, seen from afar: as a circle of this radius would.
struct Dipole {
  Vec2 center;
  double radius = 0;
};

struct InitialFlow {
  int inlet = -1;          ///< The side whose stream fills the domain, if any.
  double inlet_speed = 0;  ///< That inlet's mean speed.
  bool profiled = false;   ///< The stream has that inlet's profile.
  Vec2 drift;              ///< A uniform velocity.
  double taylor_green = 0; ///< Peak speed of one period of Taylor and Green's vortices.
  double shear = 0, shear_wavelength = 1; ///< The speed on each side of two wavy shear layers.
  Vec2 eddy_center;
  double eddy_radius = 1, eddy_speed = 0;
  std::array<Dipole, 16> dipoles{}; ///< Up to the first that has no radius.
};

/// Changes the velocity near a point by adding a pair of eddies, which has no divergence.
struct Stir {
  Vec2 center;
  double radius;
  Vec2 change;
};

/// Replaces the flow in some cells by a smooth blend of the flow round them. For one rank only.
struct SmoothOver {
  CellRange range;            ///< Of the domain's cells.
  const std::uint8_t* shares; ///< On the device: how much of each cell, out of 255, row by row.
  int depth = 0;              ///< The block's level.
  Cell corner{};              ///< The block's low corner, in its own cells from the domain's.

  /// Of a cell of the block.
  [[nodiscard]] constexpr int share(int x, int y) const {
    const int i = (x + corner.x) >> depth;
    const int j = (y + corner.y) >> depth;
    return range.contains(i, j)
               ? shares[(std::ptrdiff_t{j - range.y0} * range.width()) + i - range.x0]
               : 0;
  }
};

// The next two take the solution of a Poisson solve, in units of cells and of `speed`.
struct SubtractGradient {
  const double* potential;
  double speed;
};
/// It also makes each outlet take its present outflow as its mean. `pressure` may be null.
struct SetPressure {
  const double* pressure;
  double speed;
};

/// Gives each pocket of fluid that no open edge reaches the mass that it has at rest. It takes the
/// pockets that `Block::has_sealed_pockets` last found.
struct RestorePockets {};

/// How much of each cell of a tile a region covers, out of 255.
struct PaintedTile {
  int tile;
  std::array<std::uint8_t, kTileCells> shares;
};
struct PaintScalar {
  int scalar;
  double value;
  std::span<const PaintedTile> tiles; ///< On the device.
};

/// With no tiles, it fills the block with that fluid at rest.
struct PaintFluid {
  bool second;
  std::optional<std::span<const PaintedTile>> tiles{}; ///< On the device.
};

/// Adds slight waves to the temperature, so that a layer that is unstable starts to turn over.
struct RippleHeat {
  double height;
  int waves;
  bool along_x;
  Vec2 corner{}, domain{}; ///< See GridPlace.
};

struct ScaleDye {
  double factor;
};

using ScalarEdit = std::variant<PaintScalar, RippleHeat, ScaleDye, WriteScalar>;

/// An array in a device's memory. Each row has one or more runs of values, with padding between.
struct DeviceRows {
  void* data; ///< The first of this rank's own rows.
  int rows;   ///< Over all ranks.
  Rows own;
  std::size_t run_bytes, pitch_bytes = run_bytes, runs_per_row = 1;

  /// Without the padding.
  [[nodiscard]] std::size_t row_bytes() const { return run_bytes * runs_per_row; }
  [[nodiscard]] std::byte* row(int y) const {
    return static_cast<std::byte*>(data) + ((y - own.y0) * runs_per_row * pitch_bytes);
  }
  [[nodiscard]] std::span<std::byte> own_bytes() const { return {row(own.y0), row(own.y1)}; }
};

/// The arrays that a block's next steps depend on.
struct BlockState {
  DeviceRows
      cells; ///< Each row has a run for each value of the CellModel, in the block's precision.
  DeviceRows outflow; ///< One row, with a double for each edge cell: an outlet's mean outflow.
  Vec2 half_force;    ///< The meaning of the cells' values depends on it.
  ScalarSet scalars;  ///< Their runs follow those of the CellModel.
};

/// Writes a state that was saved earlier.
using WriteState = std::function<void(const BlockState&)>;

using FlowEdit =
    std::variant<InitialFlow, Stir, SmoothOver, SubtractGradient, SetPressure, RestorePockets,
                 WriteState, WriteCells, WriteFinely, ScalarEdit, PaintFluid>;

} // namespace eddyline
