#include "sim/formats/import/curves.hpp"

#include "sim/formats/import/library_calls.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"

#include <map>
#include <numeric>

namespace eddyline {
namespace {

/// Ends that are this share of the drawing's size apart still meet.
constexpr double kJoiningGap = 1e-4;

/// Calls `visit(i, j)` for the pairs of points, with j < i, that are within `reach` of each other.
/// Each point meets only a few dozen others.
template <class Visit>
void for_close_pairs(const std::vector<Vec2>& points, double reach, const Visit& visit) {
  constexpr std::size_t kMostInSquare = 24;
  std::map<std::pair<double, double>, std::vector<std::size_t>> squares;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double x = std::floor(points[i].x / reach);
    const double y = std::floor(points[i].y / reach);
    for (int k = 0; k < 9; ++k) {
      const int row = k / 3;
      if (const auto found = squares.find({x + (k % 3) - 1, y + row - 1}); found != squares.end()) {
        const std::span others(found->second);
        for (const std::size_t j : others.last(std::min(others.size(), kMostInSquare))) {
          if (length(points[i] - points[j]) <= reach) {
            visit(i, j);
          }
        }
      }
    }
    squares[{x, y}].push_back(i);
  }
}

/// CAD programs often write a line twice. The second would undo the first, or be left over.
std::vector<Chain> without_twins(const std::vector<Chain>& chains, double gap) {
  std::vector<Vec2> middles;
  middles.reserve(chains.size());
  for (const Chain& chain : chains) {
    middles.push_back(std::accumulate(chain.begin(), chain.end(), Vec2{}) / double(chain.size()));
  }
  std::vector<bool> twin(chains.size());
  for_close_pairs(middles, gap, [&](std::size_t i, std::size_t j) {
    const Box one = bounds_of(chains[i]);
    const Box other = bounds_of(chains[j]);
    const double close = std::min(gap, 0.01 * length(one.size()));
    const auto meets = [&](Vec2 end) { return length(end - chains[i].front()) <= close; };
    const bool same_way =
        chains[i].size() > 2 || meets(chains[j].front()) || meets(chains[j].back());
    const bool same_area = std::abs(std::abs(area_of(chains[i])) - std::abs(area_of(chains[j]))) <=
                           (0.05 * one.size().x * one.size().y) + (close * length(one.size()));
    twin[i] =
        twin[i] || (same_way && same_area && length(middles[i] - middles[j]) <= close &&
                    length(one.low - other.low) <= close && length(one.high - other.high) <= close);
  });
  std::vector<Chain> kept;
  for (std::size_t i = 0; i < chains.size(); ++i) {
    if (!twin[i]) {
      kept.push_back(chains[i]);
    }
  }
  return kept;
}

/// Chain i has the ends 2 i and 2 i + 1.
struct ChainEnds {
  static constexpr std::size_t kLoose = std::numeric_limits<std::size_t>::max();
  std::vector<Vec2> at;
  std::vector<std::size_t> partner;

  /// The nearest ends are paired first.
  ChainEnds(const std::vector<Chain>& chains, double gap) : partner(2 * chains.size(), kLoose) {
    for (const Chain& chain : chains) {
      at.insert(at.end(), {chain.front(), chain.back()});
    }
    std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
    for_close_pairs(at, gap, [&](std::size_t i, std::size_t j) {
      pairs.emplace_back(length(at[i] - at[j]), i, j);
    });
    std::ranges::sort(pairs);
    for (const auto& [distance, i, j] : pairs) {
      if (partner[i] == kLoose && partner[j] == kLoose) {
        partner[i] = j;
        partner[j] = i;
      }
    }
  }

  [[nodiscard]] bool all_meet() const { return std::ranges::count(partner, kLoose) == 0; }

  /// The smallest gap between loose ends.
  [[nodiscard]] std::pair<Vec2, Vec2> smallest_gap() const {
    constexpr std::size_t kMostLoose = 2000;
    std::vector<Vec2> loose;
    for (std::size_t i = 0; i < at.size() && loose.size() < kMostLoose; ++i) {
      if (partner[i] == kLoose) {
        loose.push_back(at[i]);
      }
    }
    std::pair best{loose.at(0), loose.at(1)};
    for (std::size_t i = 0; i < loose.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (length(loose[i] - loose[j]) < length(best.first - best.second)) {
          best = {loose[j], loose[i]};
        }
      }
    }
    return best;
  }
};

} // namespace

void Chains::follow(Chain& chain, const std::function<Vec2(double)>& curve, double from,
                    double to) const {
  constexpr double kShortestPiece = 1.0 / 512;
  // Each piece is halved until its halves, and theirs, are nearly in line.
  for (double done = 0, piece = 1; done < 1;) {
    const auto at = [&](double part) { return curve(std::lerp(from, to, done + (piece * part))); };
    const Vec2 start = at(0);
    const Vec2 chord = at(1) - start;
    const bool straight = std::ranges::all_of(std::array{0.25, 0.5, 0.75}, [&](double part) {
      return !(distance_to_segment(at(part), start, start + chord) > turn_ / 8 * length(chord));
    });
    if (!straight && piece > kShortestPiece) {
      piece /= 2;
      continue;
    }
    chain.push_back(at(1));
    done += piece;
    while (piece < 1 && std::fmod(done, 2 * piece) == 0) {
      piece *= 2;
    }
  }
  if (chain.size() > kMostOutlinePoints) {
    throw TooManyPoints{};
  }
}

void Chains::follow_arc(Chain& chain, Vec2 center, Vec2 along, Vec2 across, double from,
                        double to) const {
  const int pieces =
      static_cast<int>(std::fmin(std::ceil((std::abs(to - from) / turn_) - 1e-9), 1e3));
  for (int i = 1; i <= pieces; ++i) {
    const double angle = std::lerp(from, to, double(i) / pieces);
    chain.push_back(center + (along * std::cos(angle)) + (across * std::sin(angle)));
  }
  if (chain.size() > kMostOutlinePoints) {
    throw TooManyPoints{};
  }
}

void Chains::add(Chain chain, bool closed) {
  chain.erase(std::ranges::unique(chain).begin(), chain.end());
  points_ += std::max<std::size_t>(chain.size(), 2) - (closed ? 0 : 1);
  if (points_ > kMostOutlinePoints) {
    throw TooManyPoints{};
  }
  if (closed && chain.size() > 1 &&
      length(chain.front() - chain.back()) <= 1e-9 * length(bounds_of(chain).size())) {
    chain.pop_back();
  }
  if (chain.size() >= (closed ? 3 : 2)) {
    (closed ? closed_ : open_).push_back(std::move(chain));
  }
}

Rings Chains::joined(const std::filesystem::path& file, std::string_view unit) const {
  Box box = bounds_of(Outline{{}, closed_});
  box.include(bounds_of(Outline{{}, open_}));
  const auto is_sane = [](const Chain& chain) {
    return std::ranges::all_of(chain, [](Vec2 point) { return length(point) < 1e12; });
  };
  if (!std::ranges::all_of(open_, is_sane) || !std::ranges::all_of(closed_, is_sane)) {
    refuse(file, "it has a point that is not finite, or is more than 1e12 units from its origin");
  }
  const double gap = std::max(kJoiningGap * length(box.size()), 1e-30);
  Rings rings = closed_;

  // Two shapes that share a side close only if both copies of it stay.
  std::vector<Chain> chains = without_twins(open_, gap);
  ChainEnds ends(chains, gap);
  if (!ends.all_meet()) {
    if (!ChainEnds(open_, gap).all_meet()) {
      const auto [from, to] = ends.smallest_gap();
      refuse(file,
             fmt::format(
                 "an outline does not close: there is a gap of {:.3g} {} from ({:.6g}, {:.6g}) "
                 "to ({:.6g}, {:.6g}). Join the two ends, or remove a stray line",
                 length(to - from), unit, from.x, from.y, to.x, to.y));
    }
    ends = ChainEnds(chains = open_, gap);
  }
  std::vector<bool> used(chains.size());
  for (std::size_t first = 0; first < chains.size(); ++first) {
    Ring ring;
    for (std::size_t end = 2 * first; !used[end / 2]; end = ends.partner[end ^ 1U]) {
      used[end / 2] = true;
      const Chain& chain = chains[end / 2];
      end % 2 == 0 ? ring.insert(ring.end(), chain.begin(), chain.end() - 1)
                   : ring.insert(ring.end(), chain.rbegin(), chain.rend() - 1);
    }
    rings.push_back(std::move(ring));
  }
  std::erase_if(rings, [&](const Ring& ring) {
    return ring.size() < 3 ||
           std::min(bounds_of(ring).size().x, bounds_of(ring).size().y) < 1e-3 * gap;
  });
  return without_twins(rings, gap);
}

namespace {

constexpr std::int64_t kMostTests = 50'000'000;

std::optional<Vec2> crossing_of_sides(const Rings& rings) {
  std::vector<std::pair<Vec2, Vec2>> sides;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 next = ring[(i + 1) % ring.size()];
      sides.push_back(ring[i].x <= next.x ? std::pair{ring[i], next} : std::pair{next, ring[i]});
    }
  }
  std::ranges::sort(sides, {}, [](const auto& side) { return side.first.x; });
  std::int64_t tests_left = kMostTests;
  for (std::size_t i = 0; i < sides.size() && tests_left > 0; ++i) {
    const auto [a, b] = sides[i];
    for (std::size_t j = i + 1; j < sides.size() && sides[j].first.x <= b.x; ++j, --tests_left) {
      const auto [c, d] = sides[j];
      const double turn = cross(b - a, d - c);
      const double s = cross(c - a, d - c) / turn;
      const double t = cross(c - a, b - a) / turn;
      if (std::min(s, t) > 1e-3 && std::max(s, t) < 1 - 1e-3 &&
          turn * turn > 1e-6 * dot(b - a, b - a) * dot(d - c, d - c)) {
        return a + ((b - a) * s);
      }
    }
  }
  return std::nullopt;
}

/// The middle of a side that is clearly inside the other ring, if another is clearly outside it.
std::optional<Vec2> partly_inside(const Ring& ring, const Rings& other) {
  const Ring& border = other.front();
  const double clear =
      1e-2 * std::min(length(bounds_of(ring).size()), length(bounds_of(border).size()));
  std::array<std::optional<Vec2>, 2> found;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 middle = (ring[i] + ring[(i + 1) % ring.size()]) / 2;
    double nearest = Box::kFar;
    for (std::size_t j = 0; j < border.size(); ++j) {
      nearest = std::min(nearest,
                         distance_to_segment(middle, border[j], border[(j + 1) % border.size()]));
    }
    if (nearest > clear) {
      found[int{encloses(other, middle)}] = middle;
    }
  }
  return found[0] ? found[1] : std::nullopt;
}

} // namespace

std::optional<Vec2> find_crossing(const Rings& rings) {
  std::optional<Vec2> at = crossing_of_sides(rings);
  // Shapes that were snapped to each other cross only at corners, or along a shared side.
  std::vector<Box> boxes(rings.size());
  std::ranges::transform(rings, boxes.begin(), [](const Ring& ring) { return bounds_of(ring); });
  std::int64_t tests_left = kMostTests;
  for (std::size_t i = 0; i < rings.size() && !at && tests_left > 0; ++i) {
    for (std::size_t j = 0; j < rings.size() && !at && --tests_left > 0; ++j) {
      if (i != j && boxes[i].overlaps(boxes[j])) {
        tests_left -= std::ssize(rings[i]) * std::ssize(rings[j]);
        at = tests_left > 0 ? partly_inside(rings[i], {rings[j]}) : std::nullopt;
      }
    }
  }
  return at;
}

} // namespace eddyline
