#pragma once

#include "sim/fields/totals.hpp"
#include "sim/run/choices/numerics.hpp"
#include "sim/run/forcing.hpp"
#include "sim/run/scene_change.hpp"

#include <map>

namespace eddyline {

/// The moving bodies by name, in the lattice units of a level and a time step.
struct SavedMotion {
  int depth = 0;
  double time_step = 1;
  std::map<std::string, MovingState> states{};
};

/// Besides the scene and the arrays, everything that decides how a flow goes on.
struct Progress : StepClock {
  Forcing forcing;
  Passage passage;
  Extremes seen;
  std::int64_t early_check = 0; ///< The step of an extra check, unless that step has passed.
  double last_peak = 0;         ///< Cells a step, at the last check since the scene changed.
  double starting_mass = 1;     ///< Per fluid cell, in lattice units.
  /// In m/s: what each body, by name, gives back of the flow that its wall loses.
  std::map<std::string, double> seepage{};
  double dye = 0; ///< What a scene that `holds_dye` must keep, summed over the domain's cells.
  std::optional<double> heavier{}; ///< The same for the heavier of two fluids.
  /// The device has the present motion. This is what it was last given, or is to be given next.
  SavedMotion motion{};
};

inline Regime regime_of(const Scene& scene, const Progress& progress) {
  return regime_of(scene, progress.passage, progress.seen);
}

/// The steps between two regular checks of the flow.
int check_interval(const Scene& scene);

/// Surveys the passage coarsely enough for an edit.
Passage resurvey(const Scene& scene);

/// Chooses the time step, and when the flow is next checked. It only changes a Progress. The caller
/// then converts the flow to the new time step.
class Governor {
public:
  Governor(const Scene& scene, Progress& progress) : scene_(&scene), progress_(&progress) {}

  /// Sets the clock to zero. With `inlets_at_speed`, the inlets start with no ramp.
  void start(bool inlets_at_speed);
  /// Takes the new passage of a scene, and suits the time step to it.
  void follow_survey(const Scene& scene, const Passage& passage);
  /// `newly_dammed` says that the edit has sealed in a large part of the inflow.
  void follow_edit(const Scene& next, const SceneChange& change, bool newly_dammed);
  /// A projection has found a jet at the lattice's limit, which will get faster before a check.
  void expect_jet();
  /// The flow is about to get this speed somewhere, in m/s.
  void expect_speed(double speed);
  /// A sudden change can drive a jet through a gap within tens of steps, before a regular check.
  void check_soon();
  /// The time step may only grow at a `regular` check, and while the inflow is not `dammed`.
  /// Returns false if the peak speed rises so quickly that a blow-up may be starting.
  bool follow_check(const Totals& totals, bool regular, bool dammed);

  /// Shortens the time step for the speeds that values of time will set before the next check.
  /// Returns why the flow cannot go on, if it cannot.
  std::optional<std::string> look_ahead();

private:
  void shorten_to(double longest);
  void set_time_step(double time_step);
  [[nodiscard]] double preferred() const;

  const Scene* scene_;
  Progress* progress_;
};

} // namespace eddyline
