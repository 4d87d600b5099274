#include "sim/run/choices/starting_fluids.hpp"

#include "sim/bodies/tile.hpp"
#include "sim/model/surroundings.hpp"
#include "sim/scene/two_fluids.hpp"

namespace eddyline {
namespace {

class BubbleFinder {
public:
  explicit BubbleFinder(const Scene& scene)
      : scene_(&scene), all_(points_for(scene)),
        spacing_{scene.domain.size.x / all_.x1, scene.domain.size.y / all_.y1},
        heavier_(heavier_at(scene, {spacing_ / 2, spacing_, all_.x1, all_.y1}, true)),
        seen_(heavier_) {}

  Trapped find() {
    std::vector<Bubble> bubbles;
    bool any_open = false;
    for (int port = 0; port < port_count(*scene_); ++port) {
      const Edge& rule = rule_of(*scene_, port);
      any_open = any_open || is_open(rule.type);
      const bool brings_lighter =
          rule.second_fluid.value_or(false) == scene_->scalars().first_is_heavier;
      if (const Cell mouth = cell_at(middle_of(*scene_, port));
          rule.type == EdgeType::inlet && brings_lighter && heavier_[index_of(mouth)]) {
        bubbles.push_back({{depth_over(mouth), span_of(*scene_, port) / 2}, false});
      }
    }
    for (int i = 0; i < all_.x1 * all_.y1; ++i) {
      if (!seen_[i]) {
        bubbles.push_back(fill_from({i % all_.x1, i / all_.x1}));
      }
    }
    // In a closed box, the largest bubble keeps its pressure, and all else follows it.
    if (!any_open && !bubbles.empty()) {
      std::ranges::max_element(bubbles, {}, [](const Bubble& each) { return each.radius; })->open =
          true;
    }
    Trapped worst;
    for (const Bubble& bubble : bubbles) {
      if (!bubble.open) {
        worst = {std::max(worst.depth, bubble.depth),
                 worst.radius > 0 ? std::min(worst.radius, bubble.radius) : bubble.radius};
      }
    }
    return worst;
  }

private:
  /// Points three cells apart find every bubble that the grid can hold.
  static CellRange points_for(const Scene& scene) {
    constexpr double kMostPoints = 1 << 20, kFewestInRow = 96;
    const Vec2 size = scene.domain.size;
    const double spacing =
        std::max(3 * scene.cell_size(), std::sqrt(size.x * size.y / kMostPoints));
    return {0, 0, int(std::max(size.x / spacing, kFewestInRow)),
            int(std::max(size.y / spacing, kFewestInRow))};
  }

  struct Bubble : Trapped {
    bool open;
  };

  [[nodiscard]] int index_of(Cell cell) const { return (cell.y * all_.x1) + cell.x; }
  [[nodiscard]] Cell cell_at(Vec2 point) const {
    return {int(std::clamp(point.x / spacing_.x, 0.0, all_.x1 - 1.0)),
            int(std::clamp(point.y / spacing_.y, 0.0, all_.y1 - 1.0))};
  }

  [[nodiscard]] double depth_over(Cell cell) const {
    const Vec2 weight = peak_weight(*scene_);
    const bool upright = std::abs(weight.y) >= std::abs(weight.x);
    const Cell up{upright ? 0 : (weight.x > 0 ? -1 : 1), upright ? (weight.y > 0 ? -1 : 1) : 0};
    double depth = 0;
    for (; all_.contains(cell.x, cell.y); cell = {cell.x + up.x, cell.y + up.y}) {
      depth += heavier_[index_of(cell)] ? (upright ? spacing_.y : spacing_.x) : 0;
    }
    return depth;
  }

  [[nodiscard]] bool reaches_open_port(Cell cell) const {
    const std::array touches{cell.x == 0, cell.x == all_.x1 - 1, cell.y == 0,
                             cell.y == all_.y1 - 1};
    for (int port = 0; port < port_count(*scene_); ++port) {
      if (const int side = side_of(*scene_, port);
          side >= 0 && touches[side] && is_open(rule_of(*scene_, port).type)) {
        const auto [from, to] = range_of_port(*scene_, port);
        const double spacing = is_upright(side) ? spacing_.y : spacing_.x;
        const double start = (is_upright(side) ? cell.y : cell.x) * spacing;
        if (start + spacing > from && start < to) {
          return true;
        }
      }
    }
    return false;
  }

  Bubble fill_from(Cell seed) {
    std::vector<Cell> cells{seed};
    seen_[index_of(seed)] = true;
    Bubble bubble{{}, false};
    for (std::size_t i = 0; i < cells.size(); ++i) {
      for (const int q : {kE, kN, kW, kS}) {
        const Cell next{cells[i].x + cx(q), cells[i].y + cy(q)};
        if (!all_.contains(next.x, next.y)) {
          bubble.open = bubble.open || reaches_open_port(cells[i]);
        } else if (!seen_[index_of(next)]) {
          seen_[index_of(next)] = true;
          cells.push_back(next);
        }
      }
    }
    bubble.depth = depth_over(cells[cells.size() / 2]);
    bubble.radius = std::sqrt(double(cells.size()) * spacing_.x * spacing_.y / std::numbers::pi);
    return bubble;
  }

  const Scene* scene_;
  CellRange all_;
  Vec2 spacing_;
  std::vector<bool> heavier_, seen_;
};

} // namespace

std::vector<bool> heavier_at(const Scene& scene, const PointGrid& points, bool strokes) {
  const bool first_is_heavier = scene.scalars().first_is_heavier;
  std::vector<bool> heavier(std::size_t(points.nx) * points.ny, first_is_heavier);
  const auto paint = [&](const Box& box, bool value, const auto& covers) {
    const auto first_from = [](double at, double first, double spacing, int count) {
      return int(std::clamp(std::ceil((at - first) / spacing), 0.0, double(count)));
    };
    const int right = first_from(box.high.x, points.first.x, points.spacing.x, points.nx);
    const int top = first_from(box.high.y, points.first.y, points.spacing.y, points.ny);
    for (int y = first_from(box.low.y, points.first.y, points.spacing.y, points.ny); y < top; ++y) {
      for (int x = first_from(box.low.x, points.first.x, points.spacing.x, points.nx); x < right;
           ++x) {
        if (covers(points.first + Vec2{x * points.spacing.x, y * points.spacing.y})) {
          heavier[(std::size_t(y) * points.nx) + x] = value;
        }
      }
    }
  };
  for (const Region& region : scene.regions) {
    if (!region.second_fluid || (!strokes && std::holds_alternative<Stroke>(region.shape))) {
      continue;
    }
    const bool value = *region.second_fluid != first_is_heavier;
    Outline outline = outline_of(Body{region.name, region.shape});
    append(outline, copies_of(outline, periods_of(scene)));
    for (const Capsule& capsule : outline.capsules) {
      paint(bounds_of(capsule), value, [&](Vec2 at) {
        return distance_to_segment(at, capsule.a, capsule.b) < capsule.radius;
      });
    }
    if (!outline.rings.empty()) {
      paint(bounds_of(outline), value, [&](Vec2 at) { return encloses(outline.rings, at); });
    }
  }
  return heavier;
}

Trapped find_trapped(const Scene& scene) {
  return scene.second_fluid ? BubbleFinder(scene).find() : Trapped{};
}

} // namespace eddyline
