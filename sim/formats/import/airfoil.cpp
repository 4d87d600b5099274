// Joins the points of airfoil files into outlines, and checks that each outline is valid.
#include "sim/formats/import/airfoil_table.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/import/overlap.hpp"
#include "sim/scene/outline.hpp"

#include <fmt/ranges.h>

#include <utility>

namespace eddyline {
namespace {

using Points = std::span<const ListedPoint>;

/// One element of an airfoil, built point by point.
class Element {
public:
  [[nodiscard]] Points points() const { return points_; }

  /// Whether the outline is nearly closed. A blunt trailing edge leaves a gap.
  [[nodiscard]] bool closed() const {
    return has_straight_side() || (points_.size() >= 4 && gap() < 0.25 * length(box_.size()));
  }
  /// Whether the last point went back to the start in one line, as along a flat bottom.
  [[nodiscard]] bool has_straight_side() const { return straight_side_; }
  /// Whether the points are a polygon's corners, with a last side that is like the others.
  [[nodiscard]] bool is_polygon() const {
    const auto spans_gap = [&](const ListedPoint& from, const ListedPoint& to) {
      return 1.01 * length(to.at - from.at) >= gap();
    };
    return points_.size() <= 6 && std::ranges::adjacent_find(points_, spans_gap) != points_.end();
  }
  /// Whether its sides were listed from the same end, as in Lednicer's order.
  [[nodiscard]] bool turned() const { return turned_; }

  /// Whether the outline is closed, and the next point does not bring it nearer to its start.
  [[nodiscard]] bool ends_before(const ListedPoint& next) const {
    return closed() && (next.after_gap || last() == first()) &&
           length(next.at - first()) >= gap() && next.at != last();
  }

  /// Whether the point jumps back over the whole chord, so that the second side starts where the
  /// first side started.
  [[nodiscard]] bool starts_second_side(Vec2 point) const {
    const double width = box_.size().x;
    return points_.size() >= 4 && std::abs(last().x - first().x) > 0.95 * width &&
           std::abs(point.x - first().x) < 0.05 * width;
  }

  void add(const ListedPoint& point) {
    straight_side_ = !turned_ && starts_second_side(point.at);
    if (straight_side_) {
      std::ranges::reverse(points_);
      turned_ = true;
    }
    if (points_.empty() || point.at != last()) {
      points_.push_back(point);
      box_.include(point.at);
    }
    last_line_ = point.line;
  }
  [[nodiscard]] std::size_t last_line() const { return last_line_; }

private:
  [[nodiscard]] Vec2 first() const { return points_.front().at; }
  [[nodiscard]] Vec2 last() const { return points_.back().at; }
  [[nodiscard]] double gap() const { return length(last() - first()); }

  std::vector<ListedPoint> points_;
  Box box_;
  bool turned_ = false, straight_side_ = false;
  std::size_t last_line_ = 0;
};

Element first_element(Points points) {
  Element element;
  for (std::size_t i = 0; i < points.size() && !element.ends_before(points[i]); ++i) {
    element.add(points[i]);
  }
  return element;
}

Box bounds_of_points(Points points) {
  Box box;
  std::ranges::for_each(points, [&](const ListedPoint& point) { box.include(point.at); });
  return box;
}

/// The distance of a point outside a box, divided by the box's diagonal.
double remoteness(Vec2 point, const Box& box) {
  const Vec2 nearest{std::clamp(point.x, box.low.x, box.high.x),
                     std::clamp(point.y, box.low.y, box.high.y)};
  return length(point - nearest) / length(box.size());
}

bool are_counts(Vec2 pair) {
  return pair.x >= 2 && pair.y >= 2 && pair.x == std::floor(pair.x) && pair.y == std::floor(pair.y);
}

/// Lednicer's first line counts the points on the two sides.
bool starts_with_counts(Points points) {
  return are_counts(points[0].at) && points[0].at.x + points[0].at.y + 1 == double(points.size());
}

/// Finds mistyped points: the outline jumps far out and back, and then keeps its direction.
std::vector<ListedPoint> spikes_in(Points points, double size) {
  const auto edge = [&](std::size_t from, std::size_t to) {
    return points[to].at - points[from].at;
  };
  std::vector<ListedPoint> spikes;
  for (std::size_t i = 2; i + 2 < points.size(); ++i) {
    const double detour = length(edge(i - 1, i)) + length(edge(i, i + 1));
    if (detour > std::max(2 * length(edge(i - 1, i + 1)), 0.05 * size) &&
        dot(edge(i - 2, i - 1), edge(i + 1, i + 2)) > 0) {
      spikes.push_back(points[i]);
    }
  }
  return spikes;
}

std::string text_of(Vec2 point) { return fmt::format("({}, {})", point.x, point.y); }

class AirfoilFile {
public:
  AirfoilFile(const std::string& file, std::vector<std::string>& warnings)
      : lines_(file, 2), warnings_(&warnings) {}

  void add_outlines(Rings& rings) {
    const std::vector<ListedPoint> listed = read_points(lines_, *warnings_);
    if (listed.size() < 4) {
      lines_.fail_at(0, "this is not an airfoil: it needs at least four lines of x and y");
    }
    Points points = listed;
    for (int extra = 0; extra < 2 && starts_with_extra_row(points); ++extra) {
      points = points.subspan(1);
    }
    refuse_stray_point(points);
    Element element;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const ListedPoint& point = points[i];
      if (element.ends_before(point)) {
        rings.push_back(ring_of(std::exchange(element, {})));
        // An outline may start where the last one closed.
        if (!point.after_gap && (points[i - 1].after_gap || points[i - 1].at == points[i - 2].at)) {
          element.add(points[i - 1]);
        }
      } else if (point.doubtful_line != 0 && !element.points().empty() &&
                 !element.starts_second_side(point.at)) {
        lines_.fail_at(point.doubtful_line, "expected x and y, since the outline goes on below");
      }
      element.add(point);
    }
    rings.push_back(ring_of(element));
  }

private:
  void warn(std::size_t line, const std::string& text) const {
    constexpr std::size_t kMostWarnings = 10;
    if (warnings_->size() < kMostWarnings) {
      warnings_->push_back(lines_.about(line, text));
    }
  }

  /// Whether the first row is not a point: Lednicer's counts, a title such as `63 412`, or a pivot.
  [[nodiscard]] bool starts_with_extra_row(Points points) const {
    const Points rest = points.subspan(1);
    if (starts_with_counts(points) || (are_counts(points[0].at) && starts_with_counts(rest))) {
      return true;
    }
    const Element element = first_element(rest);
    if (are_counts(points[0].at) && remoteness(points[0].at, bounds_of_points(rest)) > 1) {
      if (element.turned()) {
        lines_.fail_at(points[0].line,
                       fmt::format("this line promises {} and {} points, but {} follow",
                                   points[0].at.x, points[0].at.y, rest.size()));
      }
      return true;
    }
    if (!element.closed() || first_element(points).closed() ||
        remoteness(points[0].at, bounds_of_points(rest)) > 1) {
      return false;
    }
    warn(points[0].line,
         "the point " + text_of(points[0].at) + " is not on the outline, and is left out");
    return true;
  }

  /// A point in other units, or with a lost decimal point, would give a wrong chord.
  void refuse_stray_point(Points points) const {
    std::vector<Box> after(points.size() + 1);
    for (std::size_t i = points.size(); i-- > 0;) {
      after[i] = after[i + 1];
      after[i].include(points[i].at);
    }
    Box before;
    for (std::size_t i = 0; i < points.size(); before.include(points[i++].at)) {
      Box others = before;
      if (i + 1 < points.size()) {
        others.include(after[i + 1].low);
        others.include(after[i + 1].high);
      }
      // A wedge or a diamond of a few points has its corners far from the others.
      if (points.size() > 6 && remoteness(points[i].at, others) > 2) {
        refuse_stray(points[i]);
      }
    }
  }

  [[noreturn]] void refuse_stray(const ListedPoint& point) const {
    lines_.fail_at(point.line, "the point " + text_of(point.at) +
                                   " lies apart from the outline; correct it or remove it");
  }

  [[nodiscard]] Ring ring_of(const Element& element) const {
    const Points points = element.points();
    if (points.size() == 1) {
      refuse_stray(points[0]);
    }
    Ring ring(points.size());
    std::ranges::transform(points, ring.begin(), &ListedPoint::at);
    const Vec2 size = bounds_of(ring).size();
    if (!(element.closed() || element.is_polygon()) ||
        !(std::abs(area_of(ring)) > 1e-6 * dot(size, size))) {
      lines_.fail_at(element.last_line(),
                     "the points up to here do not go round an airfoil: both sides are needed");
    }
    const std::vector<ListedPoint> spikes = spikes_in(points, length(size));
    if (const auto loop = reversed_loop(ring, 0.05)) {
      const auto distance = [&](const ListedPoint& point) { return length(point.at - *loop); };
      lines_.fail_at(
          std::ranges::min(spikes.empty() ? points : Points(spikes), {}, distance).line,
          "the outline crosses itself near here; check the signs and the order of the points");
    }
    if (!element.has_straight_side() &&
        std::abs(ring.back().x - ring.front().x) > 0.06 * length(size)) {
      warn(element.last_line(),
           fmt::format("the outline ends at {}, and is closed by a straight line to {}",
                       text_of(ring.back()), text_of(ring.front())));
    }
    for (const ListedPoint& spike : spikes) {
      warn(spike.line, "the point " + text_of(spike.at) +
                           " makes a spike in the outline; check it for a typing error");
    }
    if (ring.back() == ring.front()) {
      ring.pop_back();
    }
    return ring;
  }

  NumberLines lines_;
  std::vector<std::string>* warnings_;
};

} // namespace

Imported parse_airfoil(std::span<const std::string> files, Elements elements) {
  Rings rings;
  std::vector<std::string> warnings;
  for (const std::string& file : files) {
    AirfoilFile(file, warnings).add_outlines(rings);
  }
  if (std::optional<Rings> united =
          elements == Elements::united ? union_if_overlapping(rings) : std::nullopt) {
    rings = *std::move(united);
    warnings.push_back(fmt::format("{}: outlines overlap, and the body is their union; if they are "
                                   "variants of one section, keep only one",
                                   fmt::join(files, ", ")));
  }
  const double chord = bounds_of(Outline{{}, rings}).size().x;
  Vec2 nose{Box::kFar, 0};
  for (const Ring& ring : rings) {
    nose = std::ranges::min(nose, std::ranges::min(ring, {}, &Vec2::x), {}, &Vec2::x);
  }
  move_points(rings, [&](Vec2 point) { return (point - nose) / chord; });
  return Imported(std::move(rings), std::move(warnings));
}

} // namespace eddyline
