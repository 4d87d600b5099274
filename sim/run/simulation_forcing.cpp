// The part of Simulation that tells the lattice what drives it: the scene, and the user's hand.
#include "sim/scene/outline.hpp"
#include "sim/scene/driving.hpp"
#include "sim/run/simulation.hpp"

namespace eddyline {
namespace {

/// Cells a step, for a dragged body's surface or a spoon.
constexpr double kFastestHand = 0.1;

Vec2 at_most(Vec2 velocity, double speed) {
  return velocity * (speed / std::max(length(velocity), speed));
}

} // namespace

void Simulation::set_drag(Drag hand) {
  if (hand != hand_) {
    unprojected_ = unprojected_ || hand.velocity != hand_.velocity || hand.turn != hand_.turn;
    hand_ = std::move(hand);
    configure();
    load_markers();
  }
}

void Simulation::stir(Vec2 at, double radius, Vec2 velocity) {
  const Grid& grid = geometry_->grid();
  const Vec2 center = to_cells(at, scene_.cell_size());
  const Cell cell{int(std::clamp(std::round(center.x), 0.0, grid.nx - 1.0)),
                  int(std::clamp(std::round(center.y), 0.0, grid.ny - 1.0))};
  if (divergence_ || communicator().any(geometry_->solid(cell.x, cell.y))) {
    return;
  }
  const Moments<double> now = backend_->flow_at(std::array{cell})[0];
  const Vec2 slip = at_most(velocity / units().speed(), kFastestHand) - Vec2{now.ux, now.uy};
  backend_->stir(center, std::max(radius / scene_.cell_size(), 3.0), slip / 2);
  ++revision_;
  poisson_->flow_changed();
  glance_soon();
}

void Simulation::nudge() {
  const double push = 3e-3 * scene_.reference.speed / units().speed();
  backend_->stir(to_cells(wake_of_first_body(scene_), scene_.cell_size()),
                 std::max(scene_.reference.length / 2 / scene_.cell_size(), 3.0),
                 runs_along_y(scene_) ? Vec2{-push, 0} : Vec2{0, push});
  poisson_->flow_changed();
}

double Simulation::magnitude() const {
  const double speed = std::max(expected_speed(scene_, passage()), progress_.seen.speed);
  const StillDensity still = still_density(scene_, units());
  const double of_flow = std::clamp(0x1p16 * speed / units().speed(), 1e-60, 1.0);
  const double of_still = std::abs(still.at_origin) + (std::abs(still.slope.x) * scene_.domain.nx) +
                          (std::abs(still.slope.y) * scene_.domain.ny);
  return std::exp2(std::ceil(std::log2(std::max(of_flow, of_still))));
}

void Simulation::configure() {
  LatticeSettings settings = progress_.drive.settings(scene_, *geometry_, units());
  const Regime chosen = regime();
  settings.collision = chosen.collision;
  settings.viscous_rules = chosen.viscous_rules;
  settings.eddy = chosen.eddy;
  settings.magnitude = magnitude();
  settings.blend = blend();
  settings.inlets = inlets_.links;
  for (int side = 0; side < kSides; ++side) {
    const Absorber absorber = absorber_at(scene_, passage(), side, progress_.time_step);
    settings.edges[side].impedance = absorber.impedance;
    settings.edges[side].following = absorber.following;
  }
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
