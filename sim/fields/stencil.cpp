#include "sim/fields/stencil.hpp"

#include "sim/fields/least_squares.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/two_fluids.hpp"

#include <map>

namespace eddyline {
namespace {

constexpr double kRadius = 3.2; ///< In cells.
constexpr double kShearRadius = 4.6;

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
std::vector<Cell> reachable(const Geometry& geometry, Cell seed, Vec2 point, double radius) {
  std::vector<Cell> cells{seed};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell from = cells[i];
    const auto [x, y] = stored(geometry.grid(), from);
    for (int q = 1; q < kDirections; ++q) {
      const Cell to{from.x + cx(q), from.y + cy(q)};
      const bool onwards = cx(q) * (from.x - seed.x) >= 0 && cy(q) * (from.y - seed.y) >= 0;
      if (onwards && length(offset_of(to, point)) < radius && geometry.open(x, y, q) &&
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

/// The share of each cell in the slope along a wall's normal. The fit also has the places where
/// the cells' links meet the wall, at which the velocity is the wall's own.
std::vector<double> slope_shares(const Geometry& geometry, const std::vector<Cell>& cells,
                                 Vec2 point, Vec2 outward) {
  const Grid& grid = geometry.grid();
  const auto turned = [&](Vec2 offset) {
    return Vec2{cross(offset, outward), dot(offset, outward)};
  };
  const auto weight_of = [](Vec2 offset) {
    return std::pow(std::max(1 - (length(offset) / kShearRadius), 0.0), 2);
  };
  PolynomialFit<10> fit;
  for (const Cell cell : cells) {
    const Vec2 offset = offset_of(cell, point);
    fit.add(turned(offset), weight_of(offset));
    const WallCell* wall = geometry.wall_at(stored(grid, cell).x, stored(grid, cell).y);
    for (int q = 1; q < kDirections; ++q) {
      const Vec2 link{double(cx(q)), double(cy(q))};
      const bool cut = wall != nullptr && wall->cut(q);
      const Vec2 end = offset + (link * (cut ? wall->fraction<double>(q) : 0.5));
      // An edge of the domain counts only if the point lies on it.
      const bool on_edge =
          !grid.reaches(cell.x + cx(q), cell.y + cy(q)) && std::abs(dot(end, outward)) < 1e-6;
      if ((cut || on_edge) && dot(link, outward) < 0) {
        fit.add(turned(end), weight_of(end));
      }
    }
  }
  fit.solve_for(PolynomialFit<10>::kSlopeInY);
  std::vector<double> shares;
  shares.reserve(cells.size());
  for (const Cell cell : cells) {
    shares.push_back(
        fit.share_of(turned(offset_of(cell, point)), weight_of(offset_of(cell, point))));
  }
  return shares;
}

} // namespace

Stencils::Stencils(const Scene& scene, const Levels& levels, std::span<const SamplePoint> points,
                   int deepest, const Poses& poses)
    : points_(points.begin(), points.end()),
      dynamic_viscosity_(scene.viscosity() * scene.fluid.density),
      second_viscosity_(scene.second_fluid ? fluids_of(scene).second.dynamic_viscosity() : 0),
      scalars_(scene.scalars()), heat_(heat_of(scene)) {
  // The rank that owns a point's row computes its stencil. Every rank then stores all stencils.
  const Communicator& ranks = levels.shown(0).communicator();
  std::vector<std::size_t> own_starts;
  std::vector<std::int64_t> ends;

  const Vec2 periods = periods_of(scene);
  const auto inside = [](double at, double period) {
    return period > 0 && (at < 0 || at > period) ? at - (period * std::floor(at / period)) : at;
  };
  std::map<int, Geometry> with_moving; // By level.
  const auto walls_of = [&](int level) -> const Geometry& {
    const Geometry& fixed = levels.shown(level);
    if (!poses.empty() && !with_moving.contains(level)) {
      with_moving.emplace(level, fixed).first->second.update(posed(scene, poses), &fixed);
    }
    return poses.empty() ? fixed : with_moving.at(level);
  };
  for (const SamplePoint& point : points) {
    Vec2 at =
        to_cells({inside(point.at.x, periods.x), inside(point.at.y, periods.y)}, scene.cell_size());
    const int level = finest_level_at(levels.layout(), at, deepest);
    at = level > 0 ? levels.layout()[level].from_domain(at) : at;
    const Geometry& geometry = walls_of(level);
    own_starts.push_back(cells_.size());
    if (levels.answers_for(
            level,
            at.y > 0 ? static_cast<int>(std::min(at.y + 0.5, geometry.grid().ny - 1.0)) : 0)) {
      add(geometry, level, levels.layout()[level].cell_size(scene), at, point.outward);
      if (scene.heat && point.outward == Vec2{}) {
        add_inside(scene, geometry, level, at);
      }
    }
    ends.push_back(static_cast<std::int64_t>(cells_.size()));
  }
  own_starts.push_back(cells_.size());
  ranks.add(ends);
  ends_.assign(ends.begin(), ends.end());
  std::vector<LevelCell> cells(ends_.empty() ? 0 : ends_.back());
  std::vector<Weight> weights(cells.size());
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

void Stencils::add_fit(const Grid& grid, int level, const std::vector<Cell>& cells, Vec2 point,
                       double Weight::* share) {
  if (cells.empty()) {
    return;
  }
  const auto weight_of = [&](Cell cell) {
    const double distance = length(offset_of(cell, point));
    return std::pow(1 - (distance / kRadius), 2) / ((distance * distance) + 1e-9);
  };
  PolynomialFit<6> fit;
  for (const Cell cell : cells) {
    fit.add(offset_of(cell, point), weight_of(cell));
  }
  fit.solve_for(PolynomialFit<6>::kConstant);
  for (const Cell cell : cells) {
    cells_.push_back({stored(grid, cell), level});
    weights_.emplace_back(0).*share = fit.share_of(offset_of(cell, point), weight_of(cell));
  }
}

void Stencils::add(const Geometry& geometry, int level, double cell_size, Vec2 point,
                   Vec2 outward) {
  const Grid& grid = geometry.grid();
  const bool inside =
      point.x > -1.5 && point.y > -1.5 && point.x < grid.nx + 0.5 && point.y < grid.ny + 0.5;
  const auto seed = inside ? nearest_fluid(geometry, point + (outward * 0.7)) : std::nullopt;
  if (!seed) {
    return;
  }
  add_fit(grid, level, reachable(geometry, *seed, point, kRadius), point, &Weight::value);
  if (outward != Vec2{}) {
    const std::vector<Cell> wider = reachable(geometry, *seed, point, kShearRadius);
    const std::vector<double> shares = slope_shares(geometry, wider, point, outward);
    for (std::size_t i = 0; i < wider.size(); ++i) {
      cells_.push_back({stored(grid, wider[i]), level});
      weights_.push_back(
          {0, shares[i] / cell_size, dot(offset_of(wider[i], point), outward) * cell_size});
    }
  }
}

void Stencils::add_inside(const Scene& scene, const Geometry& geometry, int level, Vec2 point) {
  const Grid& grid = geometry.grid();
  const auto owner_at = [&](Cell cell) {
    const auto [x, y] = stored(grid, cell);
    const Tile* tile = grid.reaches(cell.x, cell.y) ? geometry.tile(grid.tile_at(x, y)) : nullptr;
    return tile != nullptr && !tile->owners.empty() ? tile->owners[place_in_tile(x, y)] : 0;
  };
  if (!(point.x > -0.51 && point.y > -0.51 && point.x < grid.nx && point.y < grid.ny)) {
    return;
  }
  const Cell nearest{std::clamp(int(std::lround(point.x)), 0, grid.nx - 1),
                     std::clamp(int(std::lround(point.y)), 0, grid.ny - 1)};
  const int owner = owner_at(nearest);
  bool inside = false;
  for (std::size_t i = 0; owner != 0 && i < geometry.body_count(); ++i) {
    inside = inside || (geometry.slot_of(i) == owner - 1 && conducts(scene.bodies[i]));
  }
  std::vector<Cell> cells;
  for (int i = 0; inside && i < 25; ++i) {
    if (const Cell cell{nearest.x + (i % 5) - 2, nearest.y + (i / 5) - 2};
        owner_at(cell) == owner && length(offset_of(cell, point)) < kRadius) {
      cells.push_back(cell);
    }
  }
  add_fit(grid, level, cells, point, &Weight::inside);
}

void Stencils::average_last(std::span<const std::vector<double>> runs) {
  std::size_t point = points_.size();
  for (const std::vector<double>& run : runs) {
    point -= run.size();
  }
  const Stencils all = *this;
  const auto start_of = [&](std::size_t index) { return index > 0 ? all.ends_[index - 1] : 0; };
  points_.resize(point);
  ends_.resize(point);
  cells_.resize(start_of(point));
  weights_.resize(cells_.size());
  for (const std::vector<double>& run : runs) {
    std::map<std::array<int, 3>, double> sums; // By level, row and column.
    Vec2 middle;
    double whole = 0;
    for (const double share : run) {
      const double counted = all.has_fluid(start_of(point), all.ends_[point]) ? share : 0;
      for (std::size_t i = start_of(point); i < all.ends_[point]; ++i) {
        const auto [cell, level] = all.cells_[i];
        sums[{level, cell.y, cell.x}] += counted * all.weights_[i].value;
      }
      middle = middle + (all.points_[point++].at * counted);
      whole += counted;
    }
    for (const auto& [place, sum] : sums) {
      cells_.push_back({{place[2], place[1]}, place[0]});
      weights_.push_back({sum / whole});
    }
    points_.push_back({middle / whole, {}});
    ends_.push_back(cells_.size());
  }
}

/// Sums `term(point, place among the cells)` for each point.
template <class Term> std::vector<double> Stencils::weigh(const Term& term) const {
  std::vector<double> sums;
  std::size_t i = 0;
  for (const std::size_t end : ends_) {
    const SamplePoint& point = points_[sums.size()];
    double& sum = sums.emplace_back(has_fluid(i, end) ? 0 : kNoValue);
    for (; i < end; ++i) {
      sum += term(point, i);
    }
  }
  return sums;
}

void Stencils::fit_scalars(std::span<const CellSample> flow, const Units& units,
                           std::vector<PointFlow>& points) const {
  for (std::size_t point = 0, i = 0; point < points.size(); ++point) {
    PointFlow& sum = points[point];
    double temperature = has_fluid(i, ends_[point]) ? 0 : kNoValue;
    double dye = temperature;
    std::optional<double> inside;
    double slope = 0;
    double slopes = 0;
    double least = Box::kFar;
    double most = -Box::kFar;
    for (; i < ends_[point]; ++i) {
      const Weight& weight = weights_[i];
      const CellSample& cell = flow[i];
      inside =
          weight.inside != 0 ? inside.value_or(0) + (weight.inside * cell.temperature) : inside;
      temperature += weight.value * cell.temperature;
      dye += weight.value * cell.dye;
      least = std::min(least, cell.dye);
      most = std::max(most, cell.dye);
      slope += weight.slope * cell.temperature;
      slopes += weight.slope;
      const Vec2 carrier = Vec2{cell.ux, cell.uy} * (weight.value * units.speed());
      sum.carried_temperature =
          sum.carried_temperature + (carrier * (heat_.start + cell.temperature));
      sum.carried_dye = sum.carried_dye + (carrier * cell.dye);
      sum.carried_square = sum.carried_square + (carrier * (cell.dye * cell.dye));
    }
    if (scalars_.dye && !std::isnan(dye)) { // A polynomial overshoots at a sharp front.
      sum.dye = std::clamp(dye, least, most);
    }
    const SamplePoint& place = points_[point];
    if (scalars_.heat) {
      const bool held = !std::isnan(place.wall_temperature + temperature);
      sum.temperature = held ? place.wall_temperature : heat_.start + inside.value_or(temperature);
    }
    if (place.outward != Vec2{}) {
      sum.heat_flux = heat_.conductivity * ((slopes * (sum.temperature - heat_.start)) - slope);
    }
  }
}

std::vector<PointFlow> Stencils::fit(std::span<const CellSample> flow, const Units& units,
                                     const StillPressure& still) const {
  const auto fitted = [&](double Moments<double>::* member, double unit) {
    return weigh([&](const SamplePoint& /*point*/, std::size_t i) {
      return weights_[i].value * flow[i].*member * unit;
    });
  };
  const auto ux = fitted(&Moments<double>::ux, units.speed());
  const auto uy = fitted(&Moments<double>::uy, units.speed());
  const auto pressure = fitted(&Moments<double>::density, units.pressure());
  // The wall's own motion has no strain, and without it the velocity is zero all along the wall.
  const auto shear = weigh([&](const SamplePoint& point, std::size_t i) {
    const Vec2 slip = (Vec2{flow[i].ux, flow[i].uy} * units.speed()) - point.wall_velocity;
    return weights_[i].slope *
           (cross(point.outward, slip) - (point.wall_spin * weights_[i].height));
  });
  std::vector<PointFlow> points(ends_.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {ux[i], uy[i], pressure[i] + still.at(points_[i].at),
                 points_[i].outward != Vec2{} ? dynamic_viscosity_ * shear[i] : kNoValue};
  }
  if (scalars_.phase) {
    const auto phase = weigh([&](const SamplePoint& /*point*/, std::size_t i) {
      return weights_[i].value * flow[i].phase;
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i].phase = std::isnan(phase[i]) ? kNoValue : std::clamp(phase[i], 0.0, 1.0);
      points[i].shear *= std::lerp(1.0, second_viscosity_ / dynamic_viscosity_, points[i].phase);
    }
  }
  if (scalars_.any()) {
    fit_scalars(flow, units, points);
  }
  return points;
}

std::vector<double> Stencils::fit_pressure(std::span<const double> values, double unit,
                                           const StillPressure& still) const {
  std::vector<double> pressures = weigh([&](const SamplePoint& /*point*/, std::size_t i) {
    return weights_[i].value * values[i] * unit;
  });
  for (std::size_t i = 0; i < pressures.size(); ++i) {
    pressures[i] += still.at(points_[i].at);
  }
  return pressures;
}

} // namespace eddyline
