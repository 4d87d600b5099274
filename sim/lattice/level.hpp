#pragma once

#include "sim/bodies/inlets.hpp"
#include "sim/lattice/block.hpp"

namespace eddyline {

/// One uniform grid of a running scene. A large level is split among the ranks. Every rank steps
/// the whole of a small one.
struct Level {
  LevelLayout layout;
  int parent = -1;
  std::unique_ptr<Geometry> geometry{}; ///< The block refers to it.
  std::unique_ptr<Block> block{};
  Inlets inlets{};

  [[nodiscard]] bool is_split() const { return geometry->communicator().size() > 1; }
};

} // namespace eddyline
