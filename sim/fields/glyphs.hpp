#pragma once

#include "sim/core/random.hpp"
#include "sim/fields/field_kernels.hpp"
#include "sim/fields/path.hpp"

namespace eddyline::glyphs {

/// A short line each way from each seed, fading at its ends. The seeds are jittered, so that the
/// lines of an even stream do not fall on each other.
template <class Real> struct Streamline {
  Paths<Real> paths;
  SeedGrid seeds;
  LineVertex* out;

  static constexpr int kEachWay = (FieldKernels::kStreamlineVertices - 2) / 2;

  EDDY_INLINE void follow(Spot spot, int way, LineVertex* middle) const {
    const float stride = float(way) * seeds.spacing / 8;
    const auto heading = [&](Point velocity) { return velocity * (stride / length(velocity)); };
    for (int k = 0; k <= kEachWay; ++k) {
      const Point velocity = paths.velocity(spot);
      const float fade = std::min(2 * (1 - (float(k) / kEachWay)), 1.0F);
      const float vigour = std::min(0.35F + (length(velocity) / seeds.speed), 1.0F);
      if (!(length(velocity) > 1e-5F * seeds.speed)) {
        return;
      }
      middle[way * k] = {spot.place(), 0.75F * fade * vigour, -1};
      const Point ahead = paths.velocity(paths.walked(spot, heading(velocity) * 0.5F));
      const Spot next = paths.walked(spot, heading(length(ahead) > 0 ? ahead : velocity));
      const Point jump = next.place() + (spot.place() * -1);
      if (next.left_by >= 0 || length(jump) > 2 * std::abs(stride) + 1 ||
          (ahead.x * velocity.x) + (ahead.y * velocity.y) <= 0) {
        return;
      }
      spot = next;
    }
  }

  EDDY_INLINE void operator()(int i, int j) const {
    LineVertex* own =
        out + (((std::ptrdiff_t{j} * seeds.columns) + i) * FieldKernels::kStreamlineVertices);
    for (int k = 0; k < FieldKernels::kStreamlineVertices; ++k) {
      own[k] = no_vertex();
    }
    const int column = seeds.first_column + i;
    const int row = seeds.first_row + j;
    const Point seed = Point{float(column) + random_unit(column, 2 * row),
                             float(row) + random_unit(column, (2 * row) + 1)} *
                       seeds.spacing;
    if (paths.holds(seed) && !paths.solid(paths.spot_at(seed))) {
      follow(paths.spot_at(seed), 1, own + kEachWay);
      follow(paths.spot_at(seed), -1, own + kEachWay);
    }
  }
};

template <class Real> struct Arrow {
  Paths<Real> paths;
  SeedGrid seeds;
  LineVertex* out;

  EDDY_INLINE void operator()(int i, int j) const {
    const Point seed =
        Point{float(seeds.first_column + i) + 0.5F, float(seeds.first_row + j) + 0.5F} *
        seeds.spacing;
    const bool fluid = paths.holds(seed) && !paths.solid(paths.spot_at(seed));
    const Point velocity = fluid ? paths.velocity(paths.spot_at(seed)) : Point{0, 0};
    const Point shaft =
        velocity * (0.6F * seeds.spacing / std::max(seeds.speed, length(velocity) / 2));
    const Point tip = seed + (shaft * 0.5F);
    const Point back = shaft * -0.32F;
    const Point side = Point{-shaft.y, shaft.x} * 0.17F;
    const float opacity = fluid ? 0.85F : -1;
    const std::array<LineVertex, FieldKernels::kArrowVertices> vertices{
        {{seed + (shaft * -0.5F), opacity, -1},
         {tip, opacity, -1},
         no_vertex(),
         {tip + back + side, opacity, -1},
         {tip, opacity, -1},
         {tip + back + (side * -1), opacity, -1},
         no_vertex()}};
    for (int k = 0; k < FieldKernels::kArrowVertices; ++k) {
      out[(((std::ptrdiff_t{j} * seeds.columns) + i) * FieldKernels::kArrowVertices) + k] =
          vertices[k];
    }
  }
};

template <class Real> struct Velocity {
  Paths<Real> paths;
  EDDY_INLINE Point operator()(int x, int y) const {
    return paths.solid({x, y, {0, 0}}) ? Point{0, 0} : paths.velocity_of({x, y});
  }
};

} // namespace eddyline::glyphs
