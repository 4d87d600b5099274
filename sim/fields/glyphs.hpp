#pragma once

#include "sim/fields/path.hpp"
#include "sim/lattice/staging.hpp"
#include "sim/core/random.hpp"

namespace eddyline {
namespace sketcher {

/// A short line each way from each seed, fading at its ends. The seeds are jittered, so that the
/// lines of an even stream do not fall on each other.
template <class Real> struct Streamline {
  Paths<Real> paths;
  SeedGrid seeds;
  LineVertex* out;

  static constexpr int kEachWay = (Glyphs::kStreamlineVertices - 2) / 2;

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
        out + (((std::ptrdiff_t{j} * seeds.columns) + i) * Glyphs::kStreamlineVertices);
    for (int k = 0; k < Glyphs::kStreamlineVertices; ++k) {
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
    const std::array<LineVertex, Glyphs::kArrowVertices> vertices{
        {{seed + (shaft * -0.5F), opacity, -1},
         {tip, opacity, -1},
         no_vertex(),
         {tip + back + side, opacity, -1},
         {tip, opacity, -1},
         {tip + back + (side * -1), opacity, -1},
         no_vertex()}};
    for (int k = 0; k < Glyphs::kArrowVertices; ++k) {
      out[(((std::ptrdiff_t{j} * seeds.columns) + i) * Glyphs::kArrowVertices) + k] = vertices[k];
    }
  }
};

template <class Real> struct Velocity {
  Paths<Real> paths;
  EDDY_INLINE Point operator()(int x, int y) const {
    return paths.solid({x, y, {0, 0}}) ? Point{0, 0} : paths.velocity_of({x, y});
  }
};

} // namespace sketcher

/// The Glyphs of either device.
template <class Device> class DeviceSketcher final : public Glyphs {
public:
  void streamlines(const Backend& flow, double blend, const SeedGrid& seeds, LineVertex* out,
                   Memory where) override {
    from_seeds<sketcher::Streamline>(flow, blend, seeds, kStreamlineVertices, out, where);
  }
  void arrows(const Backend& flow, double blend, const SeedGrid& seeds, LineVertex* out,
              Memory where) override {
    from_seeds<sketcher::Arrow>(flow, blend, seeds, kArrowVertices, out, where);
  }
  void velocity(const Backend& flow, const ViewWindow& window, Point* out, Memory where) override {
    with_paths(flow, 1, [&]<class Real>(const Paths<Real>& paths) {
      const Boundaries<Real>& b = paths.lattice.boundaries;
      staging_.sample(window, b.nx, b.ny, sketcher::Velocity<Real>{paths}, out, where);
    });
  }
  [[nodiscard]] std::size_t bytes() const override { return staging_.bytes(); }

private:
  template <template <class> class Mark>
  void from_seeds(const Backend& flow, double blend, const SeedGrid& seeds, int vertices,
                  LineVertex* out, Memory where) {
    staging_.fill(seeds.count() * vertices, out, where, [&](LineVertex* to) {
      with_paths(flow, blend, [&]<class Real>(const Paths<Real>& paths) {
        Device::for_each(seeds.columns, seeds.rows, Mark<Real>{paths, seeds, to});
      });
    });
  }

  Staging<Device> staging_;
};

} // namespace eddyline
