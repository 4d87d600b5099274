// Kernels that sample the stored flow. None of them runs inside a step.
#pragma once

#include "sim/fields/field_kernels.hpp"
#include "sim/lattice/axis_links.hpp"
#include "sim/model/two_fluids.hpp"

namespace eddyline {

/// Evaluates a row of the field registry.
template <class Real> struct SampleField {
  FlowView<Real> flow;
  DerivedArrays derived;
  Formula formula;

  [[nodiscard]] EDDY_INLINE double residual(int x, int y) const {
    const SolutionView& solved = derived.solved;
    return solved.source[node_at(flow, x, y)] -
           solved.rows.template product<double>(solved.solution, x, y - flow.own.y0);
  }

  /// Until a solve or the averages have begun, the flow's own values stand in for theirs.
  [[nodiscard]] EDDY_INLINE Real value(Source source, const Moments<Real>& m, int x, int y) const {
    const SolutionView& solved = derived.solved;
    const auto solution = [&] { return solved.solution[node_at(flow, x, y)]; };
    const auto coarse = [&] { return solved.coarse_scale * solved.coarse[node_at(flow, x, y)]; };
    const CellAverage mean =
        derived.averages != nullptr
            ? derived.averages[(std::ptrdiff_t{y - flow.own.y0} * flow.boundaries.nx) + x]
            : CellAverage{float(m.density), float(m.ux), float(m.uy), 0};
    switch (source) {
    case Source::density:
      return m.density;
    case Source::ux:
      return m.ux;
    case Source::uy:
      return m.uy;
    case Source::vorticity:
      return vorticity(flow, x, y, m);
    case Source::temperature:
    case Source::dye:
      return flow.stored.scalar(source == Source::dye ? kDye : kHeat, x, y);
    case Source::phase:
      return flow.stored.phase(x, y);
    case Source::surface:
      return distance_of(float(flow.stored.phase(x, y)));
    case Source::mean_density:
      return mean.density;
    case Source::mean_ux:
      return mean.ux;
    case Source::mean_uy:
      return mean.uy;
    case Source::rms_speed:
      return std::sqrt(mean.squares / std::max(derived.average_count, 1.0F));
    case Source::solved_pressure:
      return solved.solution ? Real(3 * derived.speed * derived.speed * solution()) : m.density;
    case Source::stream_function:
      return solved.solution ? Real(derived.speed * solution()) : 0;
    case Source::error:
      if (solved.coarse != nullptr) { // That level's correction is its picture of the error.
        return Real(-3 * derived.speed * derived.speed * coarse());
      }
      return solved.answer ? Real(3 * derived.speed * derived.speed *
                                  (solution() - solved.answer[node_at(flow, x, y)]))
                           : 0;
    case Source::residual:
      if (solved.coarse != nullptr) {
        return Real(coarse());
      }
      // A red-black sweep leaves all of the residual on one colour. A pair of cells has both.
      return solved.residual_rms > 0
                 ? Real((residual(x, y) + residual(std::min(x ^ 1, flow.boundaries.nx - 1), y)) /
                        (2 * solved.residual_rms))
                 : 0;
    default:
      return 0;
    }
  }

  EDDY_INLINE ViewSample operator()(int x, int y) const {
    if (formula.a == Source::temperature && flow.conducts(x, y)) {
      return {float(flow.stored.scalar(kHeat, x, y)), 1};
    }
    if (formula.a != Source::stream_function && flow.walls.solid(x, y)) {
      return {formula.a == Source::solid ? 1.0F : 0, 0};
    }
    const Moments<Real> m = flow.at(x, y);
    const Real a = value(formula.a, m, x, y);
    const Real b = value(formula.b, m, x, y);
    if (formula.kind == Formula::Kind::vector) {
      return {float(std::sqrt((a * a) + (b * b))), 1};
    }
    return {float(formula.kind == Formula::Kind::difference ? b - a : a), 1};
  }
};

template <class Real> struct GatherFlow {
  FlowView<Real> flow;
  int level;
  const LevelCell* cells;
  CellSample* out;

  EDDY_INLINE void operator()(int i, int /*row*/) const {
    if (cells[i].level != level) {
      return;
    }
    const auto [x, y] = cells[i].cell;
    const bool known = flow.own.contains(y) && !flow.walls.solid(x, y);
    const Moments<Real> m = known ? flow.at(x, y) : Moments<Real>{};
    const bool warm = known || (flow.own.contains(y) && flow.conducts(x, y));
    out[i] = {{double(m.density), double(m.ux), double(m.uy)},
              warm ? double(flow.stored.scalar(kHeat, x, y)) : 0,
              known ? double(flow.stored.scalar(kDye, x, y)) : 0,
              known ? double(flow.stored.phase(x, y)) : 0};
  }
};

/// Welford's update, which keeps its digits in single precision.
template <class Real> struct AddToAverages {
  FlowView<Real> flow;
  CellAverage* averages;
  float share; ///< One over the number of samples.

  EDDY_INLINE void operator()(int x, int y) const {
    CellAverage& mean = averages[(std::ptrdiff_t{y - flow.own.y0} * flow.boundaries.nx) + x];
    const Moments<Real> m = flow.walls.solid(x, y) ? Moments<Real>{} : flow.at(x, y);
    const CellAverage old = share == 1 ? CellAverage{} : mean;
    const float dx = float(m.ux) - old.ux;
    const float dy = float(m.uy) - old.uy;
    mean = {old.density + (share * (float(m.density) - old.density)), old.ux + (share * dx),
            old.uy + (share * dy), old.squares + ((1 - share) * ((dx * dx) + (dy * dy)))};
  }
};

} // namespace eddyline
