#include "sim/fields/stencil.hpp"

#include "sim/scene/driving.hpp"
#include "sim/scene/outline.hpp"

#include <numeric>

namespace eddyline {
namespace {

constexpr double kRadius = 3.2; ///< In cells.
constexpr int kTerms = 6;
using Terms = std::array<double, kTerms>;

// In this file, a Cell's coordinates are not wrapped at a periodic edge. `stored` wraps them.
Cell stored(const Grid& grid, Cell cell) { return {wrap(cell.x, grid.nx), wrap(cell.y, grid.ny)}; }
Vec2 offset_of(Cell cell, Vec2 point) { return Vec2{double(cell.x), double(cell.y)} - point; }

/// Whether a wall cuts the link that best points from a cell to a point, before that point.
bool hidden(const WallCell* wall, Vec2 towards) {
  if (wall == nullptr || towards == Vec2{}) {
    return false;
  }
  const double longest = std::max(std::abs(towards.x), std::abs(towards.y));
  const int q = direction(static_cast<int>(std::lround(towards.x / longest)),
                          static_cast<int>(std::lround(towards.y / longest)));
  return wall->cut(q) && wall->fraction<double>(q) < longest - 0.05;
}

std::optional<Cell> nearest_fluid(const Geometry& geometry, Vec2 point) {
  const Grid& grid = geometry.grid();
  std::optional<Cell> best;
  double least = 1.5 + 1;
  for (int i = 0; i < 9; ++i) {
    const Cell cell{static_cast<int>(std::lround(point.x)) + (i % 3) - 1,
                    static_cast<int>(std::lround(point.y)) + (i / 3) - 1};
    const auto [x, y] = stored(grid, cell);
    const Vec2 offset = offset_of(cell, point);
    if (grid.reaches(cell.x, cell.y) && !geometry.solid(x, y) && length(offset) < 1.5) {
      if (const double cost =
              length(offset) + (hidden(geometry.wall_at(x, y), offset * -1) ? 1 : 0);
          cost < least) {
        least = cost;
        best = cell;
      }
    }
  }
  return best;
}

/// The cells near a point that open links reach from `seed`. The search never turns back towards
/// the seed, so it cannot go round the end of a thin wall to the far side.
std::vector<Cell> reachable(const Geometry& geometry, Cell seed, Vec2 point) {
  std::vector<Cell> cells{seed};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell from = cells[i];
    const auto [x, y] = stored(geometry.grid(), from);
    for (int q = 1; q < kDirections; ++q) {
      const Cell to{from.x + cx(q), from.y + cy(q)};
      const bool onwards = cx(q) * (from.x - seed.x) >= 0 && cy(q) * (from.y - seed.y) >= 0;
      if (onwards && length(offset_of(to, point)) < kRadius && geometry.open(x, y, q) &&
          std::ranges::none_of(cells,
                               [&](Cell seen) { return seen.x == to.x && seen.y == to.y; })) {
        cells.push_back(to);
      }
    }
  }
  return cells;
}

/// The point is in the domain's lattice coordinates. Its whole stencil must be clear of any halo.
int finest_level_at(const Layout& layout, Vec2 point, int deepest) {
  int finest = 0;
  for (int i = 1; i < std::ssize(layout) && layout[i].depth > 0 && layout[i].depth <= deepest;
       ++i) {
    const CellRange clear = layout[i].inset(layout[i].core, 4).grown(1);
    const auto [x, y] = layout[i].from_domain(point);
    finest = x > clear.x0 && x < clear.x1 - 1 && y > clear.y0 && y < clear.y1 - 1 ? i : finest;
  }
  return finest;
}

/// The first column of a positive definite matrix's inverse.
Terms solve_for_constant(std::array<Terms, kTerms> matrix) {
  Terms x{1};
  for (int pivot = 0; pivot < kTerms; ++pivot) {
    for (int row = 0; row < kTerms; ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; column < kTerms; ++column) {
        matrix[row][column] -= factor * matrix[pivot][column];
      }
      x[row] -= factor * x[pivot];
    }
  }
  for (int row = 0; row < kTerms; ++row) {
    x[row] /= matrix[row][row];
  }
  return x;
}

} // namespace

Stencils::Stencils(const Scene& scene, const Levels& levels, std::span<const SamplePoint> points,
                   int deepest) {
  // The rank that owns a point's row computes its stencil. Every rank then stores all stencils.
  const Communicator& ranks = levels.shown(0).communicator();
  std::vector<std::size_t> own_starts;
  std::vector<std::int64_t> ends;
  const StillPressure still = still_pressure(scene);
  const Vec2 periods = periods_of(scene);
  const auto inside = [](double at, double period) {
    return period > 0 && (at < 0 || at > period) ? at - (period * std::floor(at / period)) : at;
  };
  for (const SamplePoint& point : points) {
    Vec2 at =
        to_cells({inside(point.at.x, periods.x), inside(point.at.y, periods.y)}, scene.cell_size());
    const int level = finest_level_at(levels.layout(), at, deepest);
    at = level > 0 ? levels.layout()[level].from_domain(at) : at;
    const Geometry& geometry = levels.shown(level);
    still_pressures_.push_back(still.at(point.at));
    own_starts.push_back(cells_.size());
    if (levels.answers_for(
            level,
            at.y > 0 ? static_cast<int>(std::min(at.y + 0.5, geometry.grid().ny - 1.0)) : 0)) {
      add(geometry, level, at, point.outward);
    }
    ends.push_back(static_cast<std::int64_t>(cells_.size()));
  }
  own_starts.push_back(cells_.size());
  ranks.add(ends);
  ends_.assign(ends.begin(), ends.end());
  std::vector<LevelCell> cells(ends_.empty() ? 0 : ends_.back());
  std::vector<double> weights(cells.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t count = own_starts[i + 1] - own_starts[i];
    std::copy_n(cells_.data() + own_starts[i], count, cells.data() + ends_[i] - count);
    std::copy_n(weights_.data() + own_starts[i], count, weights.data() + ends_[i] - count);
  }
  cells_ = std::move(cells);
  weights_ = std::move(weights);
  ranks.fill_in(std::span(cells_));
  ranks.fill_in(std::span(weights_));
}

void Stencils::add(const Geometry& geometry, int level, Vec2 point, Vec2 outward) {
  const Grid& grid = geometry.grid();
  const bool inside =
      point.x > -1.5 && point.y > -1.5 && point.x < grid.nx + 0.5 && point.y < grid.ny + 0.5;
  const auto seed = inside ? nearest_fluid(geometry, point + (outward * 0.7)) : std::nullopt;
  if (!seed) {
    return;
  }
  const auto terms_of = [&](Cell cell) {
    const auto [x, y] = offset_of(cell, point);
    return Terms{1, x, y, x * x, x * y, y * y};
  };
  const auto weight_of = [&](Cell cell) {
    const double distance = length(offset_of(cell, point));
    return std::pow(1 - (distance / kRadius), 2) / ((distance * distance) + 1e-9);
  };
  const std::vector<Cell> cells = reachable(geometry, *seed, point);
  // A slight regularisation of the slopes and curvatures keeps the fit unique with too few cells.
  std::array<Terms, kTerms> normal{};
  for (int i = 1; i < kTerms; ++i) {
    normal[i][i] = i < 3 ? 1e-8 : 1e-5;
  }
  for (const Cell cell : cells) {
    const Terms terms = terms_of(cell);
    const double weight = weight_of(cell);
    for (int i = 0; i < kTerms * kTerms; ++i) {
      normal[i / kTerms][i % kTerms] += weight * terms[i / kTerms] * terms[i % kTerms];
    }
  }
  const Terms constant = solve_for_constant(normal);
  for (const Cell cell : cells) {
    const Terms terms = terms_of(cell);
    cells_.push_back({stored(grid, cell), level});
    weights_.push_back(weight_of(cell) *
                       std::inner_product(terms.begin(), terms.end(), constant.begin(), 0.0));
  }
}

template <class Value> std::vector<double> Stencils::weigh(const Value& value, double unit) const {
  std::vector<double> sums;
  std::size_t i = 0;
  for (const std::size_t end : ends_) {
    double& sum = sums.emplace_back(i < end ? 0 : kNoValue);
    for (; i < end; ++i) {
      sum += weights_[i] * value(i) * unit;
    }
  }
  return sums;
}

std::vector<PointFlow> Stencils::fit(std::span<const Moments<double>> flow,
                                     const Units& units) const {
  const auto ux = weigh([&](std::size_t i) { return flow[i].ux; }, units.speed());
  const auto uy = weigh([&](std::size_t i) { return flow[i].uy; }, units.speed());
  const auto pressure = weigh([&](std::size_t i) { return flow[i].density; }, units.pressure());
  std::vector<PointFlow> points(ends_.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {ux[i], uy[i], pressure[i] + still_pressures_[i]};
  }
  return points;
}

std::vector<double> Stencils::fit_pressure(std::span<const double> values, double unit) const {
  std::vector<double> points = weigh([&](std::size_t i) { return values[i]; }, unit);
  std::ranges::transform(points, still_pressures_, points.begin(), std::plus<>());
  return points;
}

} // namespace eddyline
