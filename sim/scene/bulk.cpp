#include "sim/scene/bulk.hpp"

namespace eddyline {
namespace {

/// Where a level line enters or leaves a part of a shape, or a cut.
struct Threshold {
  double x;
  int solids, cuts;
};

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
    out.push_back({chord.low.x, int{!cut}, int{cut}});
    out.push_back({chord.high.x, -int{!cut}, -int{cut}});
  }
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
  constexpr int kRows = 256;
  const Outline outline = outline_of(body);
  const std::vector<Capsule> cuts = cuts_of(body);
  Box box = bounds_of(outline);
  if (within) {
    box = {within->nearest(box.low), within->nearest(box.high)};
  }
  const double height = box.size().y / kRows;
  Bulk bulk;
  std::vector<Threshold> thresholds;
  for (int row = 0; row < kRows; ++row) {
    const double y = box.low.y + ((row + 0.5) * height);
    thresholds.clear();
    for (const double x : crossings_at(outline.rings, y)) {
      thresholds.push_back({x, thresholds.size() % 2 == 0 ? 1 : -1, 0});
    }
    for (const auto* capsules : {&outline.capsules, &cuts}) {
      for (const Capsule& capsule : *capsules) {
        add_chord(capsule, y, capsules == &cuts, thresholds);
      }
    }
    std::ranges::sort(thresholds, {}, &Threshold::x);
    Threshold last{};
    for (Threshold next : thresholds) {
      next.x = std::clamp(next.x, box.low.x, box.high.x);
      if (const double width = next.x - last.x;
          last.solids > 0 && last.cuts == 0 && width * height > 0) {
        bulk.add({width * height,
                  {last.x + (width / 2), y},
                  width * height * ((width * width) + (height * height)) / 12});
      }
      last = {next.x, last.solids + next.solids, last.cuts + next.cuts};
    }
  }
  return bulk;
}

} // namespace eddyline
