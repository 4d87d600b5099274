#pragma once

#include "sim/device/buffer.hpp"
#include "sim/fields/path.hpp"

namespace eddyline {
namespace smoke {

using Tint = std::array<float, 4>;

EDDY_INLINE SmokeColor mixed(const SmokeColor& under, float hue, float cover) {
  SmokeColor color{};
  EDDY_UNROLL
  for (int c = 0; c < 4; ++c) {
    const float own = 65535 * (c < 3 ? channel_of_hue(hue, c) : 1);
    color.channels[c] =
        std::uint16_t(std::min((cover * own) + ((1 - cover) * float(under.channels[c])), 65535.0F));
  }
  return color;
}

template <class Real> struct CopyVelocity {
  Paths<Real> paths;
  Point* velocities;
  EDDY_INLINE void operator()(int x, int y) const {
    velocities[(std::ptrdiff_t{y} * paths.flow.boundaries.nx) + x] = paths.velocity_of({x, y});
  }
};

/// Semi-Lagrangian advection: each cell takes the smoke from where its fluid came from. Cubic
/// interpolation, clamped to the range of the four nearest values, keeps edges sharp.
template <class Real> struct Move {
  Paths<Real> paths;
  float steps;
  bool inlets;
  const Point* velocities;
  const SmokeColor* before;
  SmokeColor* after;

  [[nodiscard]] EDDY_INLINE std::ptrdiff_t index(int x, int y) const {
    return (std::ptrdiff_t{y} * paths.flow.boundaries.nx) + x;
  }

  /// The smoke that enters by an inlet: streaks of different colours, with clear fluid between.
  [[nodiscard]] EDDY_INLINE SmokeColor from_inlet(const Spot& spot) const {
    const Boundaries<Real>& b = paths.flow.boundaries;
    const bool upright = is_upright(spot.left_by);
    const auto cells = float(upright ? b.ny : b.nx);
    const float streaks = std::clamp(2 * std::floor(cells / 28), 2.0F, 18.0F);
    const float along = ((upright ? spot.place().y : spot.place().x) + 0.5F) / cells * streaks;
    const float cells_off = std::abs(along - std::floor(along) - 0.5F) * cells / streaks;
    const float cover = std::clamp((0.27F * cells / streaks) - cells_off + 0.5F, 0.0F, 1.0F);
    const float hue = (std::floor(along) + 0.5F) / streaks;
    return inlets && b.edges[spot.left_by].type == EdgeType::inlet ? mixed({}, 0.75F * hue, cover)
                                                                   : SmokeColor{};
  }

  /// Whether the 4x4 cells whose middle four start at (x, y) are free of walls and edges.
  [[nodiscard]] EDDY_INLINE bool clear_round(int x, int y) const {
    const Boundaries<Real>& b = paths.flow.boundaries;
    bool clear = (b.periodic_x() || (x > 0 && x + 2 < b.nx)) &&
                 (b.periodic_y() || (y > 0 && y + 2 < b.ny)) && b.nx >= 4 && b.ny >= 4;
    EDDY_UNROLL
    for (int k = 0; k < 4; ++k) {
      clear = clear && paths.flow.walls.code(wrap_once(x + (k % 2), b.nx),
                                             wrap_once(y + (k / 2), b.ny)) == kPlainCell;
    }
    return clear;
  }

  /// The weights of a Catmull-Rom spline.
  [[nodiscard]] EDDY_INLINE static Tint cubic_weights(float t) {
    const float s = 1 - t;
    return {-0.5F * t * s * s, 1 + (t * t * ((1.5F * t) - 2.5F)), 1 + (s * s * ((1.5F * s) - 2.5F)),
            -0.5F * s * t * t};
  }

  /// `at(i, j)` is one of the sixteen cells, counted from the first of the middle four.
  template <class At> [[nodiscard]] EDDY_INLINE static Tint cubic(Point share, const At& at) {
    const Tint across = cubic_weights(share.x);
    const Tint up = cubic_weights(share.y);
    Tint sum{};
    Tint least{65535, 65535, 65535, 65535};
    Tint most{};
    EDDY_UNROLL
    for (int j = 0; j < 4; ++j) {
      EDDY_UNROLL
      for (int i = 0; i < 4; ++i) {
        const SmokeColor color = at(i - 1, j - 1);
        for (int c = 0; c < 4; ++c) {
          const auto value = float(color.channels[c]);
          sum[c] = std::fma(across[i] * up[j], value, sum[c]);
          if (i % 3 != 0 && j % 3 != 0) {
            least[c] = value < least[c] ? value : least[c];
            most[c] = value > most[c] ? value : most[c];
          }
        }
      }
    }
    for (int c = 0; c < 4; ++c) {
      sum[c] = sum[c] < least[c] ? least[c] : (sum[c] > most[c] ? most[c] : sum[c]);
    }
    return sum;
  }

  [[nodiscard]] EDDY_INLINE static SmokeColor rounded(const Tint& tint) {
    SmokeColor color{};
    for (int c = 0; c < 4; ++c) {
      color.channels[c] = std::uint16_t(std::min(tint[c] + 0.25F, 65535.0F));
    }
    return color;
  }

  [[nodiscard]] EDDY_INLINE SmokeColor color_at(const Spot& spot) const {
    const int x = spot.offset.x < 0 ? spot.x - 1 : spot.x;
    const int y = spot.offset.y < 0 ? spot.y - 1 : spot.y;
    Tint sum{};
    if (clear_round(x, y)) {
      const Boundaries<Real>& b = paths.flow.boundaries;
      sum = cubic(spot.offset + Point{float(spot.x - x), float(spot.y - y)}, [&](int i, int j) {
        return before[index(wrap_once(x + i, b.nx), wrap_once(y + j, b.ny))];
      });
    } else {
      paths.for_corners(spot, [&](Cell cell, int /*cut*/, float weight) {
        for (int c = 0; c < 4; ++c) {
          sum[c] += weight * float(before[index(cell.x, cell.y)].channels[c]);
        }
      });
    }
    return rounded(sum);
  }

  /// Moves a cell's smoke if its path is short and far from walls and edges, as most are. Two plain
  /// cells that are at most two apart have an open way between them, so it need not walk the path.
  EDDY_INLINE bool move_freely(int x, int y, Point own) const {
    constexpr int kMargin = 6;
    const Boundaries<Real>& b = paths.flow.boundaries;
    const auto within = [](Point a, float reach) {
      return std::abs(a.x) < reach && std::abs(a.y) < reach;
    };
    const Point half_way = own * (-steps / 2);
    if (!CellRange{0, 0, b.nx, b.ny}.grown(-kMargin).contains(x, y) || !within(half_way, 2)) {
      return false;
    }
    const auto corner_of = [](Point a) { return Cell{int(std::floor(a.x)), int(std::floor(a.y))}; };
    const auto share_of = [](Point a) {
      return Point{a.x - std::floor(a.x), a.y - std::floor(a.y)};
    };
    const CellCode* codes = paths.flow.walls.codes_from(x, y);
    const auto codes_from = [&, pitch = paths.flow.walls.pitch](Cell corner) {
      const CellCode* first = codes + (corner.y * pitch) + corner.x;
      return first[0] | first[1] | first[pitch] | first[pitch + 1];
    };

    const Cell middle = corner_of(half_way);
    const Point share = share_of(half_way);
    const Point* low = velocities + index(x, y) + ((middle.y * b.nx) + middle.x);
    const auto along_x = [&](const Point* row) {
      return (row[0] * (1 - share.x)) + (row[1] * share.x);
    };
    const Point way = ((along_x(low) * (1 - share.y)) + (along_x(low + b.nx) * share.y)) * -steps;
    if (!within(way + (half_way * -1), 2)) {
      return false;
    }
    const Cell origin = corner_of(way);
    const SmokeColor* first = before + index(x, y) + ((origin.y * b.nx) + origin.x);
    const SmokeColor color =
        rounded(cubic(share_of(way), [&](int i, int j) { return first[(j * b.nx) + i]; }));
    after[index(x, y)] = color;
    return (codes[0] | codes_from(middle) | codes_from(origin)) == kPlainCell;
  }

  EDDY_INLINE void operator()(int x, int y) const {
    const Spot here{x, y, {0, 0}};
    const Point own = velocities[index(x, y)];
    if (move_freely(x, y, own)) {
      return;
    }
    if (paths.solid(here) || !(std::abs(own.x) + std::abs(own.y) < 2)) {
      after[index(x, y)] = {};
      return;
    }
    const Point middle = paths.velocity(paths.walked(here, own * (-steps / 2)), [this](Cell cell) {
      return velocities[index(cell.x, cell.y)];
    });
    const Spot origin = paths.walked(here, middle * -steps);
    after[index(x, y)] = origin.left_by >= 0 ? from_inlet(origin) : color_at(origin);
  }
};

struct Add {
  const SmokeCell* cells;
  int nx;
  SmokeColor* colors;
  EDDY_INLINE void operator()(int i) const {
    SmokeColor& color = colors[(std::ptrdiff_t{cells[i].cell.y} * nx) + cells[i].cell.x];
    color = mixed(color, cells[i].hue, cells[i].cover);
  }
};

template <class Real> struct Show {
  FlowView<Real> flow;
  const SmokeColor* colors;
  EDDY_INLINE SmokeColor operator()(int x, int y) const {
    return flow.walls.solid(x, y) ? SmokeColor{}
                                  : colors[(std::ptrdiff_t{y} * flow.boundaries.nx) + x];
  }
};

} // namespace smoke

/// The Smoke of either device.
template <class DeviceType> class DeviceSmoke final : public Smoke {
public:
  DeviceSmoke(const DeviceType& device, const Grid& grid)
      : device_(&device), nx_(grid.nx), ny_(grid.ny), now_(device, grid.cells()),
        next_(device, grid.cells()), velocities_(device, grid.cells()) {}

  void add(std::span<const SmokeCell> cells) override {
    for_each_index(*device_, "add smoke", static_cast<int>(cells.size()),
                   smoke::Add{cells.data(), nx_, now_.data()});
  }

  void move(const AnyFlowView& flow, int steps, bool inlets) override {
    with_paths(flow, [&]<class Real>(const Paths<Real>& paths) {
      device_->for_each("smoke's velocity", nx_, ny_,
                        smoke::CopyVelocity<Real>{paths, velocities_.data()});
      device_->for_each("move smoke", nx_, ny_,
                        smoke::Move<Real>{paths, float(steps), inlets, velocities_.data(),
                                          now_.data(), next_.data()});
    });
    std::swap(now_, next_);
  }

  void sample(const AnyFlowView& flow, const ViewWindow& window, SmokeColor* out) const override {
    with_paths(flow, [&]<class Real>(const Paths<Real>& paths) {
      fill_window(*device_, "sample smoke", paths.flow, window,
                  smoke::Show<Real>{paths.flow, now_.data()}, out);
    });
  }

  std::span<std::byte> state() override { return std::as_writable_bytes(now_.span()); }
  [[nodiscard]] std::size_t bytes() const override {
    return (2 * now_.bytes()) + velocities_.bytes();
  }

private:
  const DeviceType* device_;
  int nx_, ny_;
  Buffer<SmokeColor> now_, next_;
  Buffer<Point> velocities_;
};

} // namespace eddyline
