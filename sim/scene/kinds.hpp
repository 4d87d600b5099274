// Enums that both the scene and the lattice use.
#pragma once

#include <cstdint>

namespace eddyline {

enum class Collision : std::uint8_t { bgk, trt, regularized };
enum class Precision : std::uint8_t { fp32, fp64 };
enum class EdgeType : std::uint8_t { wall, slip, periodic, inlet, outlet, pressure };
enum class Profile : std::uint8_t { uniform, parabolic };

/// Indices into every array that has one entry per edge of the domain.
inline constexpr int kLeft = 0, kRight = 1, kBottom = 2, kTop = 3, kSides = 4;

/// The scalars that a flow can carry.
inline constexpr int kHeat = 0, kDye = 1, kScalars = 2;

struct ScalarSet {
  bool heat = false, dye = false;
  /// The amount of the heavier of two fluids. It acts on the flow, and the functions below leave it
  /// out.
  bool phase = false, first_is_heavier = false;

  [[nodiscard]] constexpr bool has(int scalar) const { return scalar == kHeat ? heat : dye; }
  [[nodiscard]] constexpr bool any() const { return heat || dye; }
  [[nodiscard]] constexpr int count() const { return int{heat} + int{dye}; }
  bool operator==(const ScalarSet&) const = default;
};

constexpr int opposite_side(int side) { return side ^ 1; }
constexpr bool is_upright(int side) { return side < kBottom; }
/// +1 if the side's inward normal is +x or +y, otherwise -1.
constexpr int inward_sign(int side) { return side % 2 == 0 ? 1 : -1; }
constexpr bool can_be_far(EdgeType type) {
  return type == EdgeType::inlet || type == EdgeType::outlet || type == EdgeType::slip;
}
/// Fluid crosses an open edge freely.
constexpr bool is_open(EdgeType type) {
  return type == EdgeType::outlet || type == EdgeType::pressure;
}

} // namespace eddyline
