// The part of Simulation that tells the lattice what drives it: the scene, and the user's hand.
#include "sim/scene/outline.hpp"
#include "sim/simulation.hpp"

namespace eddyline {
namespace {

/// Cells a step, for a dragged body's surface or a spoon.
constexpr double kFastestHand = 0.1;

Vec2 at_most(Vec2 velocity, double speed) {
  return velocity * (speed / std::max(length(velocity), speed));
}

} // namespace

void Simulation::set_hand(Hand hand) {
  if (hand != hand_) {
    unprojected_ = unprojected_ || hand.velocity != hand_.velocity || hand.turn != hand_.turn;
    hand_ = std::move(hand);
    configure();
    load_cargo();
  }
}

void Simulation::stir(Vec2 at, double radius, Vec2 velocity) {
  const Grid& grid = geometry_->grid();
  const Vec2 center = to_cells(at, scene_.cell_size());
  const Cell cell{int(std::clamp(std::round(center.x), 0.0, grid.nx - 1.0)),
                  int(std::clamp(std::round(center.y), 0.0, grid.ny - 1.0))};
  if (divergence_ || team().any(geometry_->solid(cell.x, cell.y))) {
    return;
  }
  const Moments<double> now = backend_->flow_at(std::array{cell})[0];
  const Vec2 slip = at_most(velocity / units().speed(), kFastestHand) - Vec2{now.ux, now.uy};
  backend_->stir(center, std::max(radius / scene_.cell_size(), 3.0), slip / 2);
  ++revision_;
  poisson_->flow_changed();
  glance_soon();
}

void Simulation::configure() {
  LatticeSettings settings = progress_.drive.settings(scene_, *geometry_, units());
  settings.smagorinsky = smagorinsky();
  settings.shut_inlets = sealed_inlets_;
  if (const auto held = std::ranges::find(scene_.bodies, hand_.body, &Body::name);
      held != scene_.bodies.end()) {
    BodyMotion<double>& motion = settings.bodies[geometry_->slot_of(held - scene_.bodies.begin())];
    const double fastest_turn = kFastestHand * scene_.cell_size() / reach_of(held->shape);
    const double turn = std::clamp(hand_.turn * units().time(), -fastest_turn, fastest_turn);
    settings.fresh_velocity = at_most(hand_.velocity / units().speed(), kFastestHand);
    motion.ux += settings.fresh_velocity.x;
    motion.uy += settings.fresh_velocity.y;
    motion.spin = {motion.spin.from + turn, motion.spin.to + turn};
  }
  backend_->configure(settings);
}

} // namespace eddyline
