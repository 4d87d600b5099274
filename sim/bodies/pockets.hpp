#pragma once

#include "sim/bodies/tile.hpp"

namespace eddyline {

/// The cells that one sealed pocket of fluid has in one tile.
struct PocketPart {
  int x0, y0; ///< The tile's corner.
  int pocket;
  std::array<std::uint16_t, kTileSide> rows; ///< One bit for each cell.
};

/// Fluid that is not connected to any open edge. All ranks use the same pocket numbers.
struct SealedPockets {
  std::vector<PocketPart> parts;   ///< In this rank's own rows.
  std::vector<std::int64_t> cells; ///< The cell count of each pocket, over all ranks.
};

} // namespace eddyline
