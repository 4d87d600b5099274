#pragma once

#include "sim/bodies/tile.hpp"

namespace eddyline {

/// The cells that one sealed pocket of fluid has in one tile.
struct PocketPart {
  int x0, y0; ///< The tile's corner.
  int pocket;
  std::array<std::uint16_t, kTileSide> rows; ///< One bit for each cell.
};

/// Fluid that no open edge reaches. The pockets are numbered alike on every rank.
struct SealedPockets {
  std::vector<PocketPart> parts;   ///< In this rank's own rows.
  std::vector<std::int64_t> cells; ///< By pocket, over all ranks.
};

} // namespace eddyline
