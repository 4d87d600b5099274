#include "sim/scene/bulk.hpp"

#include <deque>
#include <map>
#include <span>

namespace eddyline {
namespace {

/// Where a level line enters or leaves a part of a shape, or a cut.
struct Threshold {
  double x;
  int solids, cuts;
};

void add_stretch(double from, double to, bool cut, std::vector<Threshold>& out) {
  out.push_back({from, int{!cut}, int{cut}});
  out.push_back({to, -int{!cut}, -int{cut}});
}

void add_chord(const Capsule& capsule, double y, bool cut, std::vector<Threshold>& out) {
  const auto [a, b, radius] = capsule;
  if (y <= std::min(a.y, b.y) - radius || y >= std::max(a.y, b.y) + radius) {
    return;
  }
  Box chord;
  for (const Vec2 end : {a, b}) {
    if (const double square = (radius * radius) - std::pow(y - end.y, 2); square > 0) {
      chord.include({end.x, y}, std::sqrt(square));
    }
  }
  for (const double side : {-radius, radius}) {
    const Vec2 from = a + (Vec2{a.y - b.y, b.x - a.x} * (side / length(b - a)));
    if (const double along = (y - from.y) / (b.y - a.y); along >= 0 && along <= 1) {
      chord.include(from + ((b - a) * along));
    }
  }
  if (chord.low.x < chord.high.x) {
    add_stretch(chord.low.x, chord.high.x, cut, out);
  }
}

/// Calls `visit(from, to)` for each stretch that is in some solid and in no cut.
template <class Visit> void for_stretches(std::vector<Threshold>& thresholds, const Visit& visit) {
  std::ranges::sort(thresholds, {}, &Threshold::x);
  Threshold last{};
  for (const Threshold& next : thresholds) {
    if (last.solids > 0 && last.cuts == 0) {
      visit(last.x, next.x);
    }
    last = {next.x, last.solids + next.solids, last.cuts + next.cuts};
  }
}

/// A body, less its cuts.
struct Silhouette {
  explicit Silhouette(const Body& body) : outline(outline_of(body)), cuts(cuts_of(body)) {}

  /// Adds its stretches of a level line, as solids or as cuts.
  void add_row(double y, bool as_cut, std::vector<Threshold>& out) const {
    std::vector<Threshold> own;
    for (const double x : crossings_at(outline.rings, y)) {
      own.push_back({x, own.size() % 2 == 0 ? 1 : -1, 0});
    }
    for (const auto* capsules : {&outline.capsules, &cuts}) {
      for (const Capsule& capsule : *capsules) {
        add_chord(capsule, y, capsules == &cuts, own);
      }
    }
    for_stretches(own, [&](double from, double to) { add_stretch(from, to, as_cut, out); });
  }

  Outline outline;
  std::vector<Capsule> cuts;
  Box box = bounds_of(outline);
};

/// Of the part of a shape that is in the box, and under none of the covers.
Bulk bulk_in(const Box& box, const Silhouette& shape, std::span<const Silhouette* const> covers) {
  constexpr int kRows = 256;
  const double height = box.size().y / kRows;
  Bulk bulk;
  std::vector<Threshold> thresholds;
  for (int row = 0; row < kRows; ++row) {
    const double y = box.low.y + ((row + 0.5) * height);
    thresholds.clear();
    shape.add_row(y, false, thresholds);
    for (const Silhouette* cover : covers) {
      cover->add_row(y, true, thresholds);
    }
    for_stretches(thresholds, [&](double from, double to) {
      const double left = std::max(from, box.low.x);
      const double width = std::min(to, box.high.x) - left;
      bulk.add({width * height,
                {left + (width / 2), y},
                width * height * ((width * width) + (height * height)) / 12});
    });
  }
  return bulk;
}

} // namespace

std::vector<double> crossings_at(const Rings& rings, double y) {
  std::vector<double> crossings;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 a = ring[i];
      const Vec2 b = ring[i + 1 < ring.size() ? i + 1 : 0];
      if ((a.y > y) != (b.y > y)) {
        crossings.push_back(a.x + ((b.x - a.x) * (y - a.y) / (b.y - a.y)));
      }
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

Bulk bulk_of(const Body& body, const std::optional<Box>& within) {
  const Silhouette shape(body);
  const Box& box = shape.box;
  return bulk_in(within ? Box{within->nearest(box.low), within->nearest(box.high)} : box, shape,
                 {});
}

void update_bulks(Scene& scene) {
  std::map<std::string_view, std::deque<Silhouette>> groups;
  for (Body& body : scene.bodies) {
    body.bulk = {};
    if (is_moving(body)) {
      Silhouette shape(body);
      std::vector<const Silhouette*> covers;
      if (body.carried) {
        for (const Silhouette& earlier : groups[body.group]) {
          covers.insert(covers.end(), earlier.box.overlaps(shape.box) ? 1 : 0, &earlier);
        }
      }
      body.bulk = {bulk_in(shape.box, shape, covers)};
      if (body.carried) {
        groups[body.group].push_back(std::move(shape));
      }
    }
  }
}

} // namespace eddyline
