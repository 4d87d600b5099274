// The calls of Tunnel that change its scene or its flow.
#include "app/api/state.hpp"
#include "sim/formats/import/contour.hpp"
#include "sim/formats/scene/scene_edits.hpp"
#include "sim/run/soundness.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {

Rings rings_of(const Mask& mask) {
  if (mask.columns < 1 || mask.rows < 1 ||
      mask.solid.size() != std::size_t(mask.columns) * mask.rows) {
    throw InputError("a mask needs one value for each of its cells, and at least one cell");
  }
  // A rim of copies takes a shape that touches the border well past it.
  constexpr int kRim = 2;
  Shades shades{mask.columns + (2 * kRim), mask.rows + (2 * kRim), {}};
  for (int y = mask.rows + kRim - 1; y >= -kRim; --y) {
    const std::size_t row = std::size_t(std::clamp(y, 0, mask.rows - 1)) * mask.columns;
    for (int x = -kRim; x < mask.columns + kRim; ++x) {
      shades.values.push_back(mask.solid[row + std::clamp(x, 0, mask.columns - 1)] != 0 ? 255 : 0);
    }
  }
  std::optional<Rings> rings = trace_contours(shades, 127.5, kMostOutlinePoints);
  if (!rings) {
    throw InputError(fmt::format("the mask's outline is too intricate: the limit is {} points",
                                 kMostOutlinePoints));
  }
  move_points(*rings, [](Vec2 point) { return point - Vec2{kRim, kRim}; });
  return *std::move(rings);
}

std::string keys_of_mask(const Mask& mask, std::array<double, 2> size) {
  std::string outline;
  for (const Ring& ring : rings_of(mask)) {
    outline += "[";
    for (const auto [x, y] : ring) {
      outline +=
          fmt::format("[{:.9g}, {:.9g}], ", x * size[0] / mask.columns, y * size[1] / mask.rows);
    }
    outline += "], ";
  }
  if (outline.empty()) {
    throw InputError("the mask has no solid cell");
  }
  return fmt::format("shape = \"drawing\"\noutline = [{}]\n", outline);
}

void Tunnel::State::apply(Scene scene, std::optional<double> ramp) {
  simulation.apply(std::move(scene), Simulation::Finish::now, ramp);
  follow();
}

void Tunnel::State::follow() {
  monitor.follow();
  shortfall.reset();
  converged = false;
}

void Tunnel::set(const std::vector<std::string>& overrides, std::optional<double> ramp) {
  if (ramp && !(*ramp >= 0)) {
    throw InputError("a ramp must take 0 seconds or more");
  }
  state_->apply(with_overrides(state_->simulation.scene(), overrides), ramp);
}

void Tunnel::add_body(const std::string& keys) {
  state_->apply(with_body(state_->simulation.scene(), keys));
}

void Tunnel::remove_body(const std::string& name) {
  state_->apply(without_body(state_->simulation.scene(), name));
}

void Tunnel::reset() { start_from({}); }

void Tunnel::start_from(const Start& start) {
  state_->simulation.start_from({start.velocity, start.pressure, start.temperature, start.dye});
  state_->follow();
}

std::shared_ptr<const Tunnel::Snapshot> Tunnel::snapshot() const {
  require_sound(state_->simulation);
  auto copy = std::make_shared<Snapshot>(state_->device);
  state_->simulation.capture(copy->moment, true);
  return copy;
}

void Tunnel::restore(const Snapshot& snapshot) {
  Simulation& simulation = state_->simulation;
  if (SceneChange(simulation.scene(), snapshot.moment.scene).grid ||
      snapshot.device->ordinal() != simulation.device().ordinal()) {
    throw InputError("the snapshot is of another grid, or on another processor");
  }
  simulation.return_to(snapshot.moment);
  state_->follow();
}

} // namespace eddyline
