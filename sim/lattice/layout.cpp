#include "sim/lattice/layout.hpp"

#include "sim/scene/driving.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/outline.hpp"

#include <span>

namespace eddyline {
namespace {

/// The far edges are this many times the domain's size away. That suits any Reynolds number from 1
/// up, so a live change needs no new layout. The outermost levels take almost no steps.
constexpr double kFarAway = 128;
/// The cells of a coarser level beyond the next finer one, its own halo included.
constexpr int kOuterMargin = 2 * kLevelHalo;
/// The cells of a parent that lie under a child's halo, and the two that interpolation needs.
constexpr int kUnderHalo = (kLevelHalo / 2) + 2;
/// Boxes end at multiples of this many parent cells, so that a dragged body seldom needs a new one.
constexpr int kGrain = 4;

int& end_of(CellRange& range, int side) {
  return is_upright(side) ? (side == kLeft ? range.x0 : range.x1)
                          : (side == kBottom ? range.y0 : range.y1);
}

/// Adds cells on each far side.
void widen(LevelLayout& level, const Scene& scene, int cells) {
  const auto by = [&](int side) { return scene.is_far(side) ? cells : 0; };
  level.corner = level.corner - Vec2{double(by(kLeft)), double(by(kBottom))};
  level.core = level.core.shifted(by(kLeft), by(kBottom));
  level.nx += by(kLeft) + by(kRight);
  level.ny += by(kBottom) + by(kTop);
}

/// The coarser cells that cover a level. An edge that stays is on a face of both.
LevelLayout coarsened(const LevelLayout& child, const Scene& scene) {
  const auto odd = [&](int low_side, int cells) { return scene.is_far(low_side) ? cells % 2 : 0; };
  const Vec2 spare{double(odd(kLeft, child.nx)), double(odd(kBottom, child.ny))};
  return {child.depth - 1, (child.corner - spare) / 2, divide_up(child.nx, 2),
          divide_up(child.ny, 2)};
}

/// The domain's level, and then the coarser ones.
Layout outer_levels(const Scene& scene) {
  const Scene::Domain& domain = scene.domain;
  const bool far_x = scene.is_far(kLeft) || scene.is_far(kRight);
  const bool far_y = scene.is_far(kBottom) || scene.is_far(kTop);
  const double wanted = kFarAway * std::max(domain.nx, domain.ny);
  Layout levels{{0, {}, domain.nx, domain.ny, {0, 0, domain.nx, domain.ny}}};
  double reach = 0; // In cells of the domain.
  while (far_x || far_y) {
    LevelLayout& level = levels.back();
    const int margin = level.depth == 0 ? kLevelHalo : kOuterMargin;
    reach += std::ldexp(margin, -level.depth);
    // Between two edges that stay, the cells must go on fitting. If they cannot, the last level is
    // made long instead. Between such edges, what a body does to the stream fades within a few
    // widths.
    const auto halves = [](bool far, int cells) { return far || (cells % 2 == 0 && cells >= 16); };
    const bool has_parent = reach < wanted && halves(far_x, level.nx) && halves(far_y, level.ny);
    const int longest = 2 * divide_up(std::max(level.nx, level.ny), kTileSide) * kTileSide;
    widen(level, scene, margin + (has_parent || reach >= wanted ? 0 : longest));
    for (int side = 0; side < kSides; ++side) {
      level.seams[side] = has_parent && scene.is_far(side);
    }
    level.core = level.depth == 0 ? level.core : level.inset(level.all(), kLevelHalo);
    if (!has_parent) {
      break;
    }
    levels.push_back(coarsened(level, scene));
  }
  for (std::size_t i = 1; i < levels.size(); ++i) {
    const CellRange deep = levels[i - 1].inset(levels[i - 1].covered_in(levels[i]), kUnderHalo);
    levels[i].idle = deep.empty() ? CellRange{} : deep;
  }
  return levels;
}

/// The boxes of one depth, in cells of the depth before it.
class Boxes {
public:
  /// A box spans each axis for which `spans` is set.
  Boxes(const Scene& scene, int depth, std::array<bool, 2> spans)
      : scene_(&scene), depth_(depth), spans_(spans),
        domain_{0, 0, scene.domain.nx << (depth - 1), scene.domain.ny << (depth - 1)} {}

  void add(const Box& metres) {
    const double grain = std::ldexp(scene_->cell_size(), 1 - depth_) * kGrain;
    const auto cells = [](double grains) { return kGrain * int(std::clamp(grains, -1e8, 1e8)); };
    const auto low = [&](double at) { return cells(std::floor((at / grain) + 1e-6)); };
    const auto high = [&](double at) { return cells(std::ceil((at / grain) - 1e-6)); };
    insert({low(metres.low.x), low(metres.low.y), high(metres.high.x), high(metres.high.y)});
    while (boxes_.size() > kMostBoxes) {
      merge_nearest();
    }
  }

  [[nodiscard]] Layout levels() const {
    Layout levels;
    for (CellRange box : boxes_) {
      LevelLayout& level = levels.emplace_back(depth_);
      CellRange domain = domain_;
      for (int side = 0; side < kSides; ++side) {
        level.seams[side] = end_of(box, side) != end_of(domain, side);
      }
      const CellRange all =
          level.inset({2 * box.x0, 2 * box.y0, 2 * box.x1, 2 * box.y1}, -kLevelHalo);
      level.corner = {double(all.x0), double(all.y0)};
      level.nx = all.width();
      level.ny = all.height();
      level.core = level.inset(level.all(), kLevelHalo);
    }
    return levels;
  }

private:
  static CellRange united(const CellRange& a, const CellRange& b) {
    return {std::min(a.x0, b.x0), std::min(a.y0, b.y0), std::max(a.x1, b.x1), std::max(a.y1, b.y1)};
  }

  /// A box near an edge goes up to it, and takes its rule. Near a far side it stops short instead,
  /// so that its halo and those of the boxes round it lie in the domain.
  [[nodiscard]] CellRange fitted(CellRange box) const {
    CellRange limits = domain_;
    for (int side = 0; side < kSides; ++side) {
      const int inset = (kUnderHalo + 2) * ((1 << depth_) - 1);
      end_of(limits, side) += scene_->is_far(side) ? inward_sign(side) * inset : 0;
    }
    if (limits.empty() || box.within(limits).empty()) {
      return {};
    }
    box = box.within(limits);
    const auto reach = [&](int side) { end_of(box, side) = end_of(limits, side); };
    for (int round = 0; round < 2 * kSides; ++round) {
      const int side = round % kSides;
      const Edge& edge = scene_->edges[side];
      const bool near = std::abs(end_of(box, side) - end_of(limits, side)) < kUnderHalo;
      if (scene_->is_far(side) || !(near || spans_[side / 2])) {
        continue;
      }
      reach(side);
      if (edge.type == EdgeType::periodic) {
        reach(opposite_side(side));
      } else if (edge.type == EdgeType::inlet && edge.profile != Profile::uniform) {
        reach(side ^ 2); // The profile needs the whole inlet.
        reach(side ^ 3);
      }
    }
    return box;
  }

  /// Boxes whose halos would meet become one.
  void insert(CellRange box) {
    for (box = fitted(box); !box.empty();) {
      const auto met = std::ranges::find_if(boxes_, [&](const CellRange& other) {
        return !other.within(box.grown(2 * kUnderHalo)).empty();
      });
      if (met == boxes_.end()) {
        boxes_.push_back(box);
        return;
      }
      box = fitted(united(box, *met));
      boxes_.erase(met);
    }
  }

  /// Merges the pair for which that adds the fewest cells.
  void merge_nearest() {
    const auto area = [](const CellRange& box) { return double(box.width()) * box.height(); };
    CellRange best;
    double least = Box::kFar;
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const CellRange both = united(boxes_[i], boxes_[j]);
        if (const double added = area(both) - area(boxes_[i]) - area(boxes_[j]); added < least) {
          least = added;
          best = both;
        }
      }
    }
    insert(best);
  }

  const Scene* scene_;
  int depth_;
  std::array<bool, 2> spans_;
  CellRange domain_;
  std::vector<CellRange> boxes_;
};

/// The finest box round a body has half the body's size to spare, and three times that in the wake.
/// Each coarser box has twice as much.
Box box_round(const Scene& scene, const Box& body, int levels_from_finest) {
  const Vec2 size = scene.domain.size;
  const double spare =
      std::ldexp(std::max(std::min(body.size().x, size.x), std::min(body.size().y, size.y)),
                 levels_from_finest - 1);
  const int downstream = main_stream(scene).to;
  const auto at = [&](int side) { return side == downstream ? 3 * spare : spare; };
  return {body.low - Vec2{at(kLeft), at(kBottom)}, body.high + Vec2{at(kRight), at(kTop)}};
}

/// By axis: whether a body goes across a periodic edge. Only a level that spans that axis sees it
/// whole.
std::array<bool, 2> wrapped_axes(const Scene& scene) {
  std::array<bool, 2> wrapped{};
  for (int side = 0; side < kSides; ++side) {
    const auto crosses = [&](const Body& body) { return reaches_border(scene, body, side); };
    wrapped[side / 2] = wrapped[side / 2] || (scene.edges[side].type == EdgeType::periodic &&
                                              std::ranges::any_of(scene.bodies, crosses));
  }
  return wrapped;
}

/// `finer` are the levels of the next depth, which must lie inside these.
Layout levels_at(const Scene& scene, int depth, const Layout& finer) {
  Boxes boxes(scene, depth, wrapped_axes(scene));
  for (const LevelLayout& child : finer) {
    const Box box = child.box(scene);
    const double margin = 2 * kUnderHalo * child.cell_size(scene);
    boxes.add({box.low - Vec2{margin, margin}, box.high + Vec2{margin, margin}});
  }
  for (const Refinement& refinement : scene.refinements) {
    if (refinement.levels >= depth) {
      Box box;
      box.include(refinement.from);
      box.include(refinement.to);
      boxes.add(box);
    }
  }
  int of_motion = 0;
  for (const Body& body : scene.bodies) {
    if (const int levels = body.refine.value_or(0); is_moving(body)) {
      of_motion = std::max(of_motion, levels);
    } else if (levels >= depth) {
      boxes.add(box_round(scene, bounds_of(body), levels - depth));
    }
  }
  if (of_motion >= depth) { // The coarser level does not see these bodies, so the seam keeps away.
    Box box = range_of_motion(scene);
    const double margin = std::ldexp(kLevelHalo * scene.cell_size(), -of_motion);
    box = {box.low - Vec2{margin, margin}, box.high + Vec2{margin, margin}};
    boxes.add(box_round(scene, box, of_motion - depth - 1));
  }
  return boxes.levels();
}

} // namespace

Layout lay_out_levels(const Scene& scene) {
  Layout layout = outer_levels(scene);
  Layout finer;
  for (int depth = most_refinement(scene); depth > 0; --depth) {
    finer = levels_at(scene, depth, finer);
    layout.insert(layout.begin() + 1, finer.begin(), finer.end());
  }
  return layout;
}

std::optional<LevelLayout> level_of_motion(const Scene& scene) {
  const Layout layout = lay_out_levels(scene);
  const Box range = range_of_motion(scene);
  const int depth = depth_over(layout, scene, range);
  std::optional<LevelLayout> found;
  for (const LevelLayout& level : layout) {
    if (level.depth >= depth && level.box(scene).overlaps(range)) {
      if (level.depth > depth) {
        return std::nullopt;
      }
      found = level;
    }
  }
  return found.value_or(layout.front());
}

int parent_of(const Layout& layout, int level) {
  const LevelLayout& child = layout[level];
  const auto found = std::ranges::find_if(layout, [&](const LevelLayout& other) {
    return other.depth == child.depth - 1 &&
           other.core.contains((child.offset_in(other).x + child.core.x0) >> 1,
                               (child.offset_in(other).y + child.core.y0) >> 1);
  });
  return found != layout.end() ? static_cast<int>(found - layout.begin()) : -1;
}

int depth_over(const Layout& layout, const Scene& scene, const Box& box) {
  // A grid's height may be half a cell short of the domain's.
  const double slack = 1e-3 * scene.cell_size();
  const auto inside = [&](Vec2 point) {
    return Vec2{std::clamp(point.x, 0.0, scene.domain.size.x),
                std::clamp(point.y, 0.0, scene.domain.ny * scene.cell_size())};
  };
  int depth = 0;
  for (const LevelLayout& level : layout) {
    const auto has = [&](Vec2 point) {
      return level.box(scene).overlaps(
          {inside(point) - Vec2{slack, slack}, inside(point) + Vec2{slack, slack}});
    };
    depth = has(box.low) && has(box.high) ? std::max(depth, level.depth) : depth;
  }
  return depth;
}

double updates_per_step(const Layout& layout) {
  double updates = 0;
  for (const LevelLayout& level : layout) {
    updates +=
        std::ldexp(level.cells() - (double(level.idle.width()) * level.idle.height()), level.depth);
  }
  return updates;
}

} // namespace eddyline
