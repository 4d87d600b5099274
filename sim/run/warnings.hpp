// Warnings, in plain words, that the results may be unreliable.
#pragma once

#include "sim/run/divergence.hpp"
#include "sim/run/monitor.hpp"

namespace eddyline {

struct Warning {
  enum class Kind : std::uint8_t {
    too_few_cells,
    narrow_gap,
    eddy_viscosity,
    high_tau,
    lattice_mach,
    compressible_gas,
    rounding,
    blockage,
    near_inlet,
    sealed_inlet,
    no_fluid,
    dry_body,
    doubtful_file,
    unsettled,
    left_out,
    cut_body,
    creeping_open_air,
    dry_opening,
    fast_change,
    thermal_layer,
    grid_mixing,
    boussinesq,
    mixed_scales,
    small_drop,
    fluid_ratio,
    body_left,
    runaway_jet,
  };

  Kind kind;
  std::string subject; ///< The body that it is about, if any.
  std::string finding;
  std::string advice{}; ///< It may name scene keys. The window offers a button instead.
  double cell_size = 0; ///< If more cells would help, the size that would do.

  [[nodiscard]] std::string text() const {
    return advice.empty() ? finding : finding + " " + advice;
  }
};

template <>
inline constexpr auto kNames<Warning::Kind> =
    words("too-few-cells", "narrow-gap", "eddy-viscosity", "high-tau", "lattice-mach",
          "compressible-gas", "rounding", "blockage", "near-inlet", "sealed-inlet", "no-fluid",
          "dry-body", "doubtful-file", "unsettled", "left-out", "cut-body", "creeping-open-air",
          "dry-opening", "fast-change", "thermal-layer", "grid-mixing", "boussinesq",
          "mixed-scales", "small-drop", "fluid-ratio", "body-left", "runaway-jet");

/// What makes the figures of the present scene and flow unreliable.
std::vector<Warning> flow_warnings(const Simulation& simulation);
std::optional<Warning> settling_warning(const Monitor& monitor);
/// Adds those of `found` whose kind and subject are new to `given`, and returns them.
std::vector<Warning> add_new(std::vector<Warning>& given, const std::vector<Warning>& found);
std::vector<std::string> texts_of(std::span<const Warning> warnings);

/// Estimates of how much the tunnel raises the forces on all its bodies, as fractions of the forces
/// in an unbounded stream.
struct Blockage {
  double closed_share = 0; ///< The blocked fraction of the narrowest cross-section.
  double by_sides = 0;     ///< Only slip sides count. No-slip walls are part of the problem.
  double by_inlet = 0;
  const Body* nearest = nullptr; ///< The body whose force the inlet affects most.
};

Blockage estimate_blockage(const Simulation& simulation);

} // namespace eddyline
