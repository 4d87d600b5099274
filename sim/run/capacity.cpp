#include "sim/run/capacity.hpp"

#include "sim/fields/fields.hpp"
#include "sim/lattice/arrays.hpp"
#include "sim/run/choices/numerics.hpp"
#include "sim/scene/combinations.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/validate.hpp"
#include "sim/system/memory.hpp"

#include <fmt/format.h>

#include <thread>

namespace eddyline {

namespace {

/// The passage may not have been surveyed yet. A narrow one, with no speed-up, favours TRT most.
Collision costliest_collision(const Scene& scene, int depth) {
  Passage narrow;
  narrow.gap = std::numeric_limits<double>::min();
  return regime_of(scene, narrow, {}, depth).collision;
}

} // namespace

double bytes_needed(const Scene& scene) {
  const double real = scene.precision() == Precision::fp64 ? sizeof(double) : sizeof(float);
  const double averages = scene.run.average_fields ? sizeof(CellAverage) : 0;
  const double owners = std::ranges::any_of(scene.bodies, conducts) ? sizeof(std::uint16_t) : 0;

  const std::optional<LevelLayout> moving =
      has_moving_bodies(scene) ? level_of_motion(scene) : std::nullopt;
  double bytes =
      (averages * scene.domain.nx * scene.domain.ny) + poisson_bytes(scene) + marker_bytes(scene);
  for (const LevelLayout& level : lay_out_levels(scene)) {
    // Two sets of values, a code, and under a byte for tile tables and the watched velocities.
    const int values =
        values_of(costliest_collision(scene, level.depth)) + values_of(scene.scalars());
    const double for_motion = level == moving ? (values * real) + (2 * sizeof(CellCode)) : 0;
    const double per_cell = (2 * values * real) + sizeof(CellCode) + 1 + owners + for_motion;
    bytes += per_cell * staggered_pitch_for(level.nx) * level.ny;
  }
  return bytes;
}

Scene largest_that_fits(Scene scene, std::size_t bytes, int ranks) {
  // Under `ulimit -v`, an OpenGL driver that is loaded after the grid needs addresses too: for its
  // libraries and, if it draws in software, for two threads on each core.
  const auto addresses = static_cast<double>(free_address_space());
  const double for_drawing = 350e6 + (2.0 * std::thread::hardware_concurrency() *
                                      static_cast<double>(thread_stack_bytes()));
  const double room = 0.96 * std::min(static_cast<double>(bytes),
                                      ranks * std::max(addresses - for_drawing, addresses / 3));
  int low = 1;
  for (int high = kMostCellsPerSide >> most_refinement(scene); low < high;) {
    const int middle = (low + high + 1) / 2;
    set_columns(scene, middle);
    if (bytes_needed(scene) <= room) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  set_columns(scene, low);
  return scene;
}

CellBudget cell_budget(const Device& device) {
  constexpr double kRoomyBytesPerCell =
      400; // In FP64, with the Poisson solves and a last good state.
  const bool on_gpu = !device.communicator().any(device.kind() != DeviceKind::cuda);
  const double fitting = static_cast<double>(device.room()) / kRoomyBytesPerCell;
  return {0, on_gpu ? std::clamp(fitting, kCpuBudget.most, kGpuBudget.most) : kCpuBudget.most};
}

void require_room(const Scene& scene, const Device& device, double freed) {
  const int ranks = device.communicator().size();
  std::ignore = slab_of(grid_of(scene), device.communicator());
  if (const std::string refusal = refusal_of(scene, Capability::ranks);
      ranks > 1 && !refusal.empty()) {
    throw InputError(refusal);
  }
  if (ranks > 1 && marker_bytes(scene) > 0) {
    throw InputError("tracers and smoke cannot run across ranks");
  }
  const std::size_t free_bytes = device.room() + static_cast<std::size_t>(freed);
  if (poisson_bytes(scene) > 0 && grid_of(scene).cells() / ranks > kMostPoissonCells) {
    throw InputError(
        fmt::format("the Poisson solve takes at most {} cells on each rank", kMostPoissonCells));
  }
  if (bytes_needed(scene) > static_cast<double>(free_bytes)) {
    const Scene::Domain fits = largest_that_fits(scene, free_bytes, ranks).domain;
    throw InputError(fmt::format(
        "a grid of {}x{}{} needs {} of memory and {} is free on {}; {}x{} fits", scene.domain.nx,
        scene.domain.ny,
        most_refinement(scene) > 0
            ? fmt::format(" with {} levels of refinement", most_refinement(scene))
            : "",
        format_bytes(bytes_needed(scene)), format_bytes(static_cast<double>(free_bytes)),
        ranks > 1 ? fmt::format("{} ranks of {}", ranks, device.name()) : device.name(), fits.nx,
        fits.ny));
  }
  // A step cannot be interrupted, so one that would take seconds is refused.
  const double most_updates =
      ranks * (device.communicator().any(device.kind() != DeviceKind::cuda) ? 0x1p28 : 0x1p35);
  Layout finer = lay_out_levels(scene);
  std::erase_if(finer, [](const LevelLayout& level) { return level.depth <= 0; });
  if (const double updates = updates_per_step(finer); updates > most_updates) {
    throw InputError(fmt::format(
        "the refinement needs {:.2g} cell updates for each step, and the limit on {} is {:.2g}; "
        "use fewer levels or smaller boxes",
        updates, device.name(), most_updates));
  }
}

std::string format_bytes(double bytes) {
  return bytes >= 1e9 ? fmt::format("{:.1f} GB", bytes / 1e9)
                      : fmt::format("{:.1f} MB", bytes / 1e6);
}

} // namespace eddyline
