#include "sim/run/governor.hpp"

#include "sim/run/choices/grid_choice.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace eddyline {
namespace {

// Peak speeds, in cells per step. Above kTooFast, an automatic time step is shortened to bring the
// peak back to kComfortable. It is lengthened again below kRoomy. While the peak is above kBrisk,
// or will soon be, the flow is checked every kEarlyCheckSteps.
constexpr double kTooFast = 0.25, kBrisk = 0.2, kComfortable = 0.15, kRoomy = 0.1;
constexpr int kEarlyCheckSteps = 32;

/// A stream that meets a new wall stops suddenly. This raises the density by 1.7 times its speed,
/// and by more in a corner. At this speed, the rise stays under 10 %.
constexpr double kHammerSpeed = 0.02;

/// A stream in open air starts at once, and the forces then change faster than sound crosses a body
/// at the usual time step. So the reference speed is this low for the first half of a convective
/// time. It doubles over the next two, since a sudden change would turn the sound of the start back
/// to the body.
constexpr double kStartingSpeed = 0.025;

/// The shortest automatic time step, as a share of the preferred one.
constexpr double kShortest = 1.0 / 1024;

} // namespace

int check_interval(const Scene& scene) {
  // A check costs as much as five steps on a GPU, and ten on a CPU. A blow-up spreads by at most
  // one cell a step, so it is still local when it is found.
  const auto side = static_cast<unsigned>(std::sqrt(double(scene.domain.nx) * scene.domain.ny));
  return static_cast<int>(std::clamp(std::bit_ceil(side / 4), 128U, 1024U));
}

Passage resurvey(const Scene& scene) {
  const double cells = effort_for_grid(scene).first;
  return survey_passage(scene, {cells, cells});
}

void Governor::start(bool inlets_at_speed) {
  const Passage passage = progress_->passage;
  *progress_ = {};
  progress_->passage = passage;
  progress_->time_step = preferred();
  progress_->forcing = Forcing::starting(*scene_, inlets_at_speed, progress_->time_step);
  check_soon();
}

double Governor::preferred() const {
  const Scene& scene = *scene_;
  const double usual = preferred_time_step(scene, progress_->passage);
  const double risen = std::max((progress_->time() / scene.convective_time()) - 0.5, 0.0) / 2;
  const bool sudden_start =
      scene.in_open_air() && !scene.bodies.empty() && !scene.lattice.speed && risen < 1;
  const double speed = kStartingSpeed * (1 + std::min(risen, 1.0));
  return sudden_start ? std::min(usual, speed * scene.cell_size() / scene.reference.speed) : usual;
}

void Governor::set_time_step(double time_step) {
  Progress& progress = *progress_;
  progress.epoch_time = progress.time();
  progress.epoch_step = progress.steps;
  progress.time_step = time_step;
  progress.forcing.retarget(*scene_, *scene_, progress, true);
}

/// A time step shortens at once. It lengthens at later checks, as far as the flow allows.
void Governor::shorten_to(double longest) {
  if (longest < progress_->time_step) {
    set_time_step(longest);
  }
}

void Governor::follow_survey(const Scene& scene, const Passage& passage) {
  progress_->passage = passage;
  shorten_to(preferred_time_step(scene, progress_->passage));
}

void Governor::follow_edit(const Scene& next, const SceneChange& change, bool newly_dammed) {
  Progress& progress = *progress_;
  shorten_to(preferred_time_step(next, progress.passage));
  if (newly_dammed) {
    shorten_to(kHammerSpeed * next.cell_size() / fastest_drive(next));
  }
  progress.forcing.retarget(*scene_, next, progress, false);
  scene_ = &next;
  if (change.speeds) {
    progress.seen.speed = 0;
  }
  if (change.physics) {
    progress.last_peak = 0;
    // The edit may leave a jump of the velocity between two cells.
    progress.seen.vorticity = std::max(progress.seen.vorticity,
                                       expected_speed(next, progress.passage) / next.cell_size());
    check_soon();
  }
}

void Governor::expect_jet() {
  if (!scene_->lattice.speed) {
    set_time_step(std::max(progress_->time_step / 4, preferred() * kShortest));
  }
}

void Governor::expect_speed(double speed) {
  progress_->seen.speed = std::max(progress_->seen.speed, speed);
  if (!scene_->lattice.speed) {
    shorten_to(kRoomy * scene_->cell_size() / speed);
  }
}

void Governor::check_soon() {
  Progress& progress = *progress_;
  if (!scene_->lattice.speed && progress.early_check <= progress.steps) {
    progress.early_check = progress.steps + kEarlyCheckSteps - (progress.steps % kWholePasses);
  }
}

bool Governor::follow_check(const Totals& totals, bool regular, bool dammed) {
  Progress& progress = *progress_;
  const Units units(*scene_, progress.time_step);
  const double peak = totals.peak_speed();
  Extremes& seen = progress.seen;
  seen.speed = std::max(seen.speed, peak * units.speed());
  seen.vorticity =
      std::max(seen.vorticity, std::sqrt(totals.peak_vorticity_squared) / units.time());

  // Pressure grows with the square of the time step, and can turn into speed at any moment.
  const double spread = std::max(totals.most_density - totals.least_density, 0.0);
  const double fastest = std::max({peak, 1e-9, std::sqrt(spread / 3)});
  // A flow that pulses will be as fast again as it has been.
  const double likely =
      timing_of(*scene_).any ? std::max(fastest, seen.speed / units.speed()) : fastest;
  const double now = progress.time_step;
  double next = now;
  if (!scene_->lattice.speed && fastest > kTooFast) {
    next = std::max(now * kComfortable / fastest, preferred() * kShortest);
  } else if (regular && !dammed && progress.forcing.ramp.is_over(progress.steps) &&
             now < preferred()) {
    const double allowed = std::max(kComfortable, 3 * scene_->lattice.speed.value_or(0)) / likely;
    if (allowed > kComfortable / kRoomy || now * allowed >= preferred()) {
      next = std::min(preferred(), now * std::min(allowed, 4.0));
    }
  }
  if (next != now) {
    set_time_step(next);
  }

  const double rise = peak - std::exchange(progress.last_peak, peak);
  if (peak + (regular ? 0 : rise * check_interval(*scene_) / kEarlyCheckSteps) > kBrisk) {
    check_soon();
  }
  return rise <= peak / 6;
}

std::optional<std::string> Governor::look_ahead() {
  constexpr int kLooks = 32;
  constexpr double kFastest = 0.45; // Cells a step. No edge or wall may be faster.
  const Scene& scene = *scene_;
  if (!timing_of(scene).any) {
    return std::nullopt;
  }
  const double now = progress_->time();
  const double next_check = now + (check_interval(scene) * progress_->time_step);
  const double end = now < scene.run.until ? std::min(next_check, *scene.run.until) : next_check;
  for (int look = 0; look <= kLooks; ++look) {
    const double time = std::lerp(now, end, double(look) / kLooks);
    std::optional<std::string> failure;
    for_each_timed(scene, [&](const std::string& key, const Signal& signal) {
      if (!std::isfinite(signal.at(time))) {
        failure = fmt::format("{} has no finite value at t = {:.6g} s", key, time);
      }
    });
    if (failure) {
      return failure;
    }
    const auto [speed, key] = fastest_timed_drive(scene, time);
    const double cell = scene.cell_size();
    if (!scene.lattice.speed && speed * progress_->time_step > kBrisk * cell) {
      shorten_to(std::max(kRoomy * cell / speed, preferred() * kShortest));
    }
    if (speed * progress_->time_step > kFastest * cell) {
      return fmt::format(
          "{} sets a speed of {:.4g} m/s at t = {:.6g} s, which has outgrown the time step", key,
          speed, time);
    }
  }
  return std::nullopt;
}

} // namespace eddyline
