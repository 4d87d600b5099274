#include "sim/run/soundness.hpp"

#include "sim/core/error.hpp"

namespace eddyline {

// A full check would advance the `change` diagnostic, so this only samples every eighth cell.
bool looks_sound(const Simulation& simulation) {
  constexpr int kStride = 8;
  constexpr int kLines = 32;
  const Grid& grid = simulation.geometry().grid();
  const int width = divide_up(grid.nx, kStride) + 1;
  std::vector<ViewSample> cells(std::size_t(width) * kLines);
  for (int y = 0; y < grid.ny + kStride; y += kStride * kLines) {
    simulation.fields().sample(entry_of(field_named("speed")).formula,
                               {0, y, kStride, width, kLines}, cells.data(), Memory::host);
    if (!std::ranges::all_of(cells, [](ViewSample cell) { return cell.value < 0.6F; })) {
      return false;
    }
  }
  return !simulation.divergence();
}

void require_sound(const Simulation& simulation) {
  if (!looks_sound(simulation)) {
    throw InputError("a flow that has blown up cannot be saved");
  }
}

} // namespace eddyline
