#include "sim/formats/import/contour.hpp"

#include "sim/scene/outline.hpp"

#include <span>

namespace eddyline {
namespace {

/// The border's pixels are repeated this far outwards, and the outlines are then clipped to the
/// picture. So a wall that touches the border meets it without rounded corners.
constexpr int kMargin = 4;

class Tracer {
public:
  Tracer(const Shades& shades, double cutoff)
      : shades_(&shades), cutoff_(cutoff), pitch_(shades.width + (2 * kMargin)),
        seen_(static_cast<std::size_t>(pitch_) * (shades.height + (2 * kMargin))) {}

  /// Whether an outline that has not been followed passes just left of this pixel.
  [[nodiscard]] bool starts_at(int x, int y) const {
    return solid(x, y) && !solid(x - 1, y) && !seen_[index(x, y)];
  }

  /// Follows an outline with the solid on the right, from one face of a solid pixel to the next.
  Ring follow(int x, int y, std::size_t most) {
    Ring ring;
    // (dx, dy) points out of the solid. The direction of travel is that vector turned clockwise.
    for (int dx = -1, dy = 0; ring.size() <= most && (dx != -1 || !seen_[index(x, y)]);) {
      seen_[index(x, y)] = seen_[index(x, y)] || dx == -1;
      const double share = (shade(x, y) - cutoff_) / (shade(x, y) - shade(x + dx, y + dy));
      ring.push_back({x + 0.5 + (share * dx), y + 0.5 + (share * dy)});
      const int on_x = dy;
      const int on_y = -dx;
      if (solid(x + on_x + dx, y + on_y + dy)) {
        x += on_x + dx;
        y += on_y + dy;
        dx = -on_x;
        dy = -on_y;
      } else if (solid(x + on_x, y + on_y)) {
        x += on_x;
        y += on_y;
      } else {
        dx = on_x;
        dy = on_y;
      }
    }
    return ring;
  }

private:
  [[nodiscard]] double shade(int x, int y) const {
    const auto [width, height] = std::pair{shades_->width, shades_->height};
    if (x < -kMargin || y < -kMargin || x >= width + kMargin || y >= height + kMargin) {
      return 0;
    }
    const std::size_t row = height - 1 - std::clamp(y, 0, height - 1);
    return shades_->values[(row * width) + std::clamp(x, 0, width - 1)];
  }
  [[nodiscard]] bool solid(int x, int y) const { return shade(x, y) > cutoff_; }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return (static_cast<std::size_t>(y + kMargin) * pitch_) + x + kMargin;
  }

  const Shades* shades_;
  double cutoff_;
  int pitch_;
  std::vector<bool> seen_;
};

/// Taubin's (1995) smoothing, which does not shrink the outline. No point moves far enough to close
/// a gap or erase a line.
void smooth(Ring& ring) {
  constexpr int kRounds = 12;
  constexpr double kFarthest = 0.4;
  const Ring first = ring;
  for (int half = 0; half < 2 * kRounds; ++half) {
    const Ring last = ring;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 middle =
          (last[(i + 1) % last.size()] + last[(i + last.size() - 1) % last.size()]) / 2;
      ring[i] = last[i] + ((middle - last[i]) * (half % 2 == 0 ? 0.62 : -0.64));
    }
  }
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 shift = ring[i] - first[i];
    ring[i] = first[i] + (shift * (kFarthest / std::max(length(shift), kFarthest)));
  }
}

/// Drops points while the outline stays within a twentieth of a pixel. The look-ahead is bounded.
Ring thinned(const Ring& ring) {
  constexpr double kTolerance = 0.05;
  constexpr std::size_t kLongestRun = 64;
  Ring kept{ring.front()};
  for (std::size_t from = 0, to = 2; to <= ring.size(); ++to) {
    const auto strays = [&](Vec2 point) {
      return distance_to_segment(point, ring[from], ring[to % ring.size()]) > kTolerance;
    };
    if (to - from > kLongestRun ||
        std::ranges::any_of(std::span(ring).first(to).subspan(from + 1), strays)) {
      from = to - 1;
      kept.push_back(ring[from]);
    }
  }
  return kept;
}

} // namespace

std::optional<Rings> trace_contours(const Shades& shades, double cutoff, std::size_t most_points) {
  Tracer tracer(shades, cutoff);
  Rings rings;
  std::size_t room = most_points;
  std::size_t steps_left = 10 * most_points;
  for (int y = -kMargin; y < shades.height + kMargin; ++y) {
    for (int x = -kMargin; x < shades.width + kMargin; ++x) {
      if (!tracer.starts_at(x, y)) {
        continue;
      }
      Ring ring = tracer.follow(x, y, steps_left);
      if (ring.size() > steps_left) {
        return std::nullopt;
      }
      steps_left -= ring.size();
      if (ring.size() > 12) { // Smoothing would almost erase a tiny outline.
        smooth(ring);
      }
      for (Vec2& point : ring) {
        point = {std::clamp(point.x, 0.0, double(shades.width)),
                 std::clamp(point.y, 0.0, double(shades.height))};
      }
      ring = thinned(ring);
      if (ring.size() > room) {
        return std::nullopt;
      }
      if (ring.size() >= 3) {
        room -= ring.size();
        rings.push_back(std::move(ring));
      }
    }
  }
  return rings;
}

} // namespace eddyline
