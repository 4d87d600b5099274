// The words for each choice, shared by scene files, the command line, JSON and the window.
#pragma once

#include "sim/scene/scene.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace eddyline {

/// In the order of the enumerators. Each entry is a literal, so `data()` ends in a zero.
template <class Enum> inline constexpr std::array<std::string_view, 0> kNames{};

template <class... Words> constexpr auto words(Words... each) {
  return std::array<std::string_view, sizeof...(Words)>{each...};
}

template <> inline constexpr auto kNames<Collision> = words("bgk", "trt", "regularized");
template <> inline constexpr auto kNames<Precision> = words("fp32", "fp64");
template <>
inline constexpr auto kNames<EdgeType> =
    words("wall", "slip", "periodic", "inlet", "outlet", "pressure");
template <> inline constexpr auto kNames<Profile> = words("uniform", "parabolic");
template <>
inline constexpr auto kNames<Start> =
    words("rest", "uniform", "taylor-green", "potential", "shear-layers");
template <>
inline constexpr auto kNames<TracerRelease> = words("off", "inlet", "everywhere", "rakes");
template <> inline constexpr auto kNames<SmokeRelease> = words("off", "inlet", "painted");
template <>
inline constexpr auto kNames<Quantity> =
    words("speed", "vorticity", "pressure", "mean-speed", "rms-speed", "poisson-pressure",
          "pressure-difference", "residual", "stream-function");
template <>
inline constexpr auto kNames<Method> =
    words("jacobi", "sor", "symgs", "cg-jacobi", "cg-symgs", "multigrid");

inline constexpr auto kSideNames = words("left", "right", "bottom", "top");
/// In the order of Shape's alternatives.
inline constexpr auto kShapeNames =
    words("circle", "rectangle", "polygon", "stroke", "airfoil", "image");

template <class Enum> constexpr std::string_view name_of(Enum value) {
  return kNames<Enum>[static_cast<std::size_t>(value)];
}

} // namespace eddyline
