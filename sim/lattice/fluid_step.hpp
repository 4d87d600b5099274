// Steps any one cell of a lattice that has two fluids.
#pragma once

#include "sim/lattice/fluid_settings.hpp"
#include "sim/lattice/lattice.hpp"

namespace eddyline {

struct Fluids {
  Mixture mixture;
  FluidRules rules;
};

/// Takes `depth` steps in one trip through memory.
struct FluidPass : Pass<float> {
  Fluids fluids;
  int depth;
};
inline constexpr int kMostFluidDepth = 4;

/// The `Around` of a cell in three rows of Sent values, in which the values are `Pitch` apart.
template <int Pitch> struct SentRows {
  const float *below, *own, *above;

  EDDY_INLINE float operator()(int value, int dx, int dy) const {
    return (dy < 0 ? below : (dy > 0 ? above : own))[(value * Pitch) + dx];
  }
  [[nodiscard]] EDDY_INLINE SentRows shifted(std::ptrdiff_t by) const {
    return {below + by, own + by, above + by};
  }
};

template <int Pitch, std::size_t Values>
EDDY_INLINE void put_apart(float* first, const std::array<float, Values>& cell) {
  EDDY_UNROLL
  for (int value = 0; value < int{Values}; ++value) {
    first[std::ptrdiff_t{value} * Pitch] = cell[value];
  }
}

/// A copy of what a cell and its neighbours send, from the stored field. Indices wrap round.
class StoredSent {
public:
  static constexpr int kCells = 9;

  EDDY_INLINE StoredSent(const Lattice<float>& lattice, const Mixture& mixture, int x, int y) {
    const Boundaries<float>& b = lattice.boundaries;
    EDDY_KEEP_LOOP
    for (int i = 0; i < kCells; ++i) {
      put_apart<kCells>(&sent_[i], TwoFluids::leaving(lattice.field.load<TwoFluids>(
                                                          wrap_once(x + (i % 3) - 1, b.nx),
                                                          wrap_once(y + (i / 3) - 1, b.ny)),
                                                      mixture));
    }
  }
  [[nodiscard]] EDDY_INLINE SentRows<kCells> view() const {
    return {&sent_[1], &sent_[4], &sent_[7]};
  }

private:
  std::array<float, std::size_t{TwoFluids::kSentValues} * kCells> sent_{};
};

template <class Around>
EDDY_INLINE TwoFluidLinks follow_links(const Lattice<float>& lattice, const Fluids& fluids,
                                       const StepValues<float>& values, Cell cell,
                                       const Around& around) {
  const auto edges = CellEdges<float>::at(lattice.boundaries, values, cell.x, cell.y);
  return TwoFluidCell(around, lattice.walls.wall_at(cell.x, cell.y), edges, fluids.mixture,
                      fluids.rules, lattice.outflow)
      .links();
}

} // namespace eddyline
