// Flows against exact and published results.
#pragma once

#include "sim/run/monitor.hpp"

namespace eddyline {

struct Comparison {
  std::string quantity;
  double measured = 0, reference = 0;
  double error = 0, limit = 0; ///< Both relative to the reference, or both absolute.
  bool relative = true;

  [[nodiscard]] bool passed() const { return std::abs(error) <= limit; }
};

inline Comparison relative(std::string quantity, double measured, double reference, double limit) {
  return {std::move(quantity), measured, reference, (measured / reference) - 1, limit, true};
}

inline Comparison absolute(std::string quantity, double measured, double reference, double limit) {
  return {std::move(quantity), measured, reference, measured - reference, limit, false};
}

/// Replaces `worst` with `other` if `other` has the larger error. NaN counts as the largest.
inline void keep_worst(Comparison& worst, Comparison other) {
  if (!std::isnan(worst.error) && !(std::abs(other.error) < std::abs(worst.error))) {
    worst = std::move(other);
  }
}

/// What a case runs on.
struct Trial {
  std::shared_ptr<Device> device;
  bool coarse = false;                ///< Smaller grids, with limits to match.
  std::vector<std::string> overrides; ///< The user's overrides, applied after the case's own.
  /// Takes the share of the present run that is done. A case may have many runs, and 1 ends each.
  std::function<void(double)> progress = [](double /*share*/) {};

  /// Reads a scene whose grid is left to the program. `cells` are those of a coarse trial.
  [[nodiscard]] Scene scene(const std::string& text, Cell cells,
                            std::vector<std::string> settings = {}) const;
  /// Runs a built-in scene to its end and lets `look` measure it. Throws if it diverges.
  void run(std::string_view scene, std::vector<std::string> settings,
           const std::function<void(const Monitor&)>& look) const;
  /// Like the overload above, for any scene.
  void run(Scene scene, const std::function<void(const Monitor&)>& look) const;
};

using Comparisons = std::vector<Comparison>;

struct ValidationCase {
  std::string_view name;
  Comparisons (*run)(const Trial&);
  bool heavy = false; ///< Too large for a CPU, and without a coarse version.
};

std::span<const ValidationCase> validation_cases();

Comparisons poiseuille_by_force(const Trial& trial);
Comparisons poiseuille_by_pressure(const Trial& trial);
Comparisons taylor_green(const Trial& trial);
Comparisons exact_flows(const Trial& trial);
Comparisons long_exact_flows(const Trial& trial);
Comparisons cavity_100(const Trial& trial);
Comparisons cavity_1000(const Trial& trial);
Comparisons schaefer_turek_1(const Trial& trial);
Comparisons schaefer_turek_2(const Trial& trial);
Comparisons schaefer_turek_1_fine(const Trial& trial);
Comparisons schaefer_turek_2_fine(const Trial& trial);
Comparisons schaefer_turek_1_refined(const Trial& trial);
Comparisons open_cylinder(const Trial& trial);
Comparisons steady_open_cylinder(const Trial& trial);
Comparisons impulsive_cylinder(const Trial& trial);
Comparisons naca0012(const Trial& trial);
Comparisons schaefer_turek_3(const Trial& trial);
Comparisons pulsing_channel(const Trial& trial);
Comparisons t_junction(const Trial& trial);
Comparisons wall_shear(const Trial& trial);
Comparisons flat_plate(const Trial& trial);
Comparisons heated_channel(const Trial& trial);
Comparisons taylor_aris(const Trial& trial);
Comparisons conjugate_channel(const Trial& trial);
Comparisons heated_cylinder(const Trial& trial);
Comparisons concentric_circles(const Trial& trial);
Comparisons convection_onset(const Trial& trial);
Comparisons heated_cavity(const Trial& trial);
Comparisons laplace_drop(const Trial& trial);
Comparisons sessile_drop(const Trial& trial);
Comparisons rising_bubble(const Trial& trial);
Comparisons dam_break(const Trial& trial);
Comparisons sloshing(const Trial& trial);
Comparisons oscillating_cylinder(const Trial& trial);
Comparisons spring_cylinder(const Trial& trial);
Comparisons flapping_foil(const Trial& trial);
Comparisons towed_cylinder(const Trial& trial);
Comparisons solver_factors(const Trial& trial);

} // namespace eddyline
