// The part of Simulation that checks the flow, and keeps the time step and the regime suited to it.
#include "sim/bodies/components.hpp"
#include "sim/run/simulation.hpp"

#include <bit>
#include <utility>

namespace eddyline {
namespace {

// Peak speeds in cells per step. Above kTooFast an automatic time step is shortened, to bring the
// peak back to kComfortable; it is lengthened again below kRoomy. Past kBlownUp no flow is real.
// While it is above kBrisk, or heading there, the flow is checked every kGlanceSteps.
constexpr double kTooFast = 0.25, kBrisk = 0.2, kComfortable = 0.15, kRoomy = 0.1, kBlownUp = 1;

constexpr int kGlanceSteps = 32;

} // namespace

void Simulation::change_time_step(double time_step) {
  backend_->rescale(time_step / progress_.time_step);
  progress_.epoch_time = progress_.time();
  progress_.epoch_step = progress_.steps;
  progress_.time_step = time_step;
  progress_.drive.retarget(scene_, scene_, progress_.steps, time_step, true);
}

int Simulation::check_interval() const {
  // A check costs as much as five steps on a GPU and ten on a CPU. A blow-up spreads by at most
  // a cell a step, so it is still a patch when it is found.
  const auto side =
      static_cast<unsigned>(std::sqrt(static_cast<double>(geometry_->grid().cells())));
  return static_cast<int>(std::clamp(std::bit_ceil(side / 4), 128U, 1024U));
}

void Simulation::limit_time_step(double longest) {
  if (longest < progress_.time_step) {
    change_time_step(longest);
  }
}

void Simulation::resurvey(const Scene& scene) {
  const double cells = effort_for_grid(scene).first;
  progress_.passage = survey_passage(scene, {cells, cells});
  unsurveyed_ = false;
}

void Simulation::expect_steep_flow() {
  progress_.seen.vorticity =
      std::max(progress_.seen.vorticity, expected_speed(scene_, passage()) / scene_.cell_size());
}

void Simulation::check_and_govern() {
  constexpr int kChecksPerSnapshot = 8;
  check();
  if (divergence_) {
    return;
  }
  const bool regular = progress_.steps % check_interval() == 0;
  if (regular) {
    if (std::exchange(pockets_stale_, false)) {
      backend_->set_pockets(find_sealed_pockets(*geometry_, scene_.edges));
    }
    backend_->restore_pockets();
  }
  govern(regular);
  const double peak = totals_.peak_speed();
  const double rise = peak - std::exchange(progress_.last_peak, peak);
  if (peak + (regular ? 0 : rise * check_interval() / kGlanceSteps) > kBrisk) {
    glance_soon();
  }
  // A peak that is shooting up may be the start of a blow-up.
  if (progress_.steps % (std::int64_t{kChecksPerSnapshot} * check_interval()) == 0 &&
      rise <= peak / 6) {
    take_snapshot();
  }
}

/// A new wall can drive a jet through a gap within tens of steps: too soon for the next check.
void Simulation::glance_soon() {
  if (!scene_.lattice.speed && progress_.next_glance <= progress_.steps) {
    progress_.next_glance = progress_.steps + kGlanceSteps - (progress_.steps % kWholePasses);
  }
}

void Simulation::check() {
  if (divergence_) {
    return;
  }
  totals_ = backend_->totals(blend());
  totals_units_ = units();
  if (totals_.broken > 0 || totals_.peak_speed() > kBlownUp) {
    const Vec2 cell = totals_.broken > 0 ? Vec2{totals_.broken_x, totals_.broken_y} / totals_.broken
                                         : Vec2{double(totals_.peak_x), double(totals_.peak_y)};
    divergence_ = {progress_.steps, to_metres(cell, scene_.cell_size())};
  }
}

void Simulation::govern(bool may_lengthen) {
  const double peak = std::max(totals_.peak_speed(), 1e-9);
  const std::pair before{regime(), magnitude()};
  Extremes& seen = progress_.seen;
  seen.speed = std::max(seen.speed, totals_.peak_speed() * units().speed());
  seen.vorticity =
      std::max(seen.vorticity, std::sqrt(totals_.peak_vorticity_squared) / units().time());

  // Pressure grows with the square of the time step, and can turn into speed at any moment.
  const double spread = std::max(totals_.most_density - totals_.least_density, 0.0);
  const double urge = std::max(peak, std::sqrt(spread / 3));
  const double now = progress_.time_step;
  const double preferred = preferred_time_step(scene_, passage());
  double next = now;
  if (!scene_.lattice.speed && urge > kTooFast) {
    next = std::max(now * kComfortable / urge, preferred / 1024);
  } else if (may_lengthen && now < preferred && blend() == 1 && !dammed()) {
    const double allowed = std::max(kComfortable, 3 * scene_.lattice.speed.value_or(0)) / urge;
    if (allowed > kComfortable / kRoomy || now * allowed >= preferred) {
      next = std::min(preferred, now * std::min(allowed, 4.0));
    }
  }
  if (next != now) {
    change_time_step(next);
  }
  if (next != now || std::pair{regime(), magnitude()} != before) {
    configure();
  }
}

} // namespace eddyline
