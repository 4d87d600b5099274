// One step of two fluids in a cell that touches a wall or an edge.
#pragma once

#include "sim/model/boundary.hpp"
#include "sim/model/two_fluids.hpp"

namespace eddyline {

/// What a body or a port does to the fluids.
struct FluidRule {
  float wetting = 0; ///< The cosine of the contact angle, through the heavier fluid.
  float phase = 0;   ///< Of what an inlet lets in.
};

/// The fluid at rest beyond a cell of an open edge.
struct Ambient {
  float pressure = 0, phase = 0;
};

struct FluidRules {
  const FluidRule *ports = nullptr, *bodies = nullptr;
  const Ambient* ambient = nullptr; ///< By edge_index.
};

/// How far the pressure on the face of an open edge's cell is from the one that is set there.
/// `out` is the cell's speed outwards.
EDDY_INLINE float excess_pressure(float pressure, float share, float out, int side,
                                  const CellEdges<float>& edges, const Mixture& fluids,
                                  const Ambient& ambient) {
  const int normal = outward_link(side);
  const float entering = fluids.density(greater(share, ambient.phase));
  return pressure + (entering * edges.rule(side).loss_at(out)) +
         (1.5F * fluids.force_along(cx(normal), cy(normal), share)) -
         (ambient.pressure + edges.value(side));
}

/// What the links of one cell do in a step.
struct TwoFluidLinks {
  Shown own;
  Populations<float> leaving, arriving, rises;
  float gain;

  [[nodiscard]] EDDY_INLINE TwoFluids::Values streamed(const Mixture& fluids) const {
    return TwoFluids::arrived(arriving, own.share,
                              TwoFluids::surface_of(own.surface, gain, rises, fluids), fluids);
  }
};

/// `Around` is as for `TwoFluids::streamed`. `wall` may be null. `mean_outflow` is by edge_index.
template <class Around> class TwoFluidCell {
public:
  EDDY_INLINE TwoFluidCell(const Around& around, const WallCell* wall,
                           const CellEdges<float>& edges, const Mixture& fluids,
                           const FluidRules& rules, const double* mean_outflow)
      : around_(around), wall_(wall), edges_(edges), fluids_(fluids), rules_(rules),
        mean_outflow_(mean_outflow), own_(TwoFluids::shown(around, 0, 0)),
        leaving_(each_direction<float>([&](int q) { return around(q, 0, 0); })),
        arriving_(leaving_) {
    const EdgeLinks<float> links =
        edges.sides.bits != 0 ? edge_links(wall, edges) : EdgeLinks<float>{};
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (!is_cut(q)) {
        const LinkFlow link = follow(q, links);
        arriving_[opposite(q)] = leaving_[q] - link.volume;
        gain_ -= link.phase;
      }
    }
    EDDY_UNROLL
    for (int side = 0; side < kSides; ++side) {
      if (edges.sides.has(side) && edges.rule(side).type == EdgeType::inlet) {
        share_out_inflow(side, links);
      }
    }
    if (wall != nullptr) {
      meet_bodies();
    }
  }

  [[nodiscard]] EDDY_INLINE TwoFluidLinks links() const {
    return {own_, leaving_, arriving_, rises_, gain_};
  }

private:
  [[nodiscard]] EDDY_INLINE bool is_cut(int q) const { return wall_ != nullptr && wall_->cut(q); }
  [[nodiscard]] EDDY_INLINE const FluidRule& rule_on(int side) const {
    return rules_.ports[edges_.mark(side).port(side)];
  }
  /// Fluid that leaves has the cell's own phase.
  [[nodiscard]] EDDY_INLINE LinkFlow carrying(float volume, float entering) const {
    return {volume, rounded_phase(lesser(volume, 0.F) * (entering - own_.surface.phase))};
  }

  /// For a link that no body cuts. An edge mirrors the cells next to it.
  EDDY_INLINE LinkFlow follow(int q, const EdgeLinks<float>& links) {
    using Links = EdgeLinks<float>;
    const int back = opposite(q);
    const bool past_x = edges_.sides.cross_x(back);
    const bool past_y = edges_.sides.cross_y(back);
    const int side_x = cx(q) > 0 ? kRight : kLeft;
    const int side_y = cy(q) > 0 ? kTop : kBottom;
    Cell way{past_x ? 0 : cx(q), past_y ? 0 : cy(q)};
    if (cx(q) * cy(q) != 0 && past_x != past_y &&
        (past_x ? is_cut(direction(0, cy(q))) : is_cut(direction(cx(q), 0)))) {
      way = {};
    }
    Shown next = TwoFluids::shown(around_, way.x, way.y);
    rises_[q] = (next.surface.distance - own_.surface.distance) +
                ((past_x ? rule_on(side_x).wetting : 0) + (past_y ? rule_on(side_y).wetting : 0));

    const EdgeType type_x = past_x ? edges_.rule(side_x).type : EdgeType::periodic;
    const EdgeType type_y = past_y ? edges_.rule(side_y).type : EdgeType::periodic;
    if (type_x == EdgeType::inlet || type_y == EdgeType::inlet) {
      return carrying(-links.push[back],
                      rule_on(type_x == EdgeType::inlet ? side_x : side_y).phase);
    }
    if (links.has(back, Links::kBounces)) {
      // A sliding wall passes fluid from cell to cell.
      const float volume = -links.push[back];
      return {volume, rounded_phase((0.5F * volume) * (next.surface.phase - own_.surface.phase))};
    }
    if (is_open(type_x) || is_open(type_y)) {
      return through_open_edge(q, is_open(type_x) ? side_x : side_y, way, next);
    }
    next.ux = past_x ? -next.ux : next.ux;
    next.uy = past_y ? -next.uy : next.uy;
    next.surface.normal_x = past_x ? -next.surface.normal_x : next.surface.normal_x;
    next.surface.normal_y = past_y ? -next.surface.normal_y : next.surface.normal_y;
    const int mirrored = direction(past_x ? cx(q) : -cx(q), past_y ? cy(q) : -cy(q));
    return TwoFluids::through(q, way, own_, next, leaving_[q], around_(mirrored, way.x, way.y),
                              fluids_);
  }

  /// The three links of an inlet's cell share its inflow as they would in a developed flow. With
  /// Simpson's weights, a low viscosity would raise the pressure in that cell.
  EDDY_INLINE void share_out_inflow(int side, const EdgeLinks<float>& links) {
    const int in = opposite(outward_link(side));
    const int one = direction(cx(in) + cy(in), cy(in) + cx(in));
    const int other = direction(cx(in) - cy(in), cy(in) - cx(in));
    if (!is_cut(opposite(one)) && !is_cut(opposite(other))) {
      const float curvature = (links.push[one] + links.push[other]) - (0.5F * links.push[in]);
      const float viscosity =
          fluids_.viscosity(own_.share) * quick_inverse(fluids_.density(own_.share));
      const float moved = curvature * ((1.F / 3) - (4 * viscosity));
      arriving_[in] += 2 * moved;
      arriving_[one] -= moved;
      arriving_[other] -= moved;
    }
  }

  /// The viscous shear stress that a cell sends out.
  [[nodiscard]] EDDY_INLINE float shear_of(Cell at, const Shown& cell) const {
    const auto sent = [&](int q) { return around_(q, at.x, at.y); };
    return fluids_.density(cell.share) *
           (((sent(kNE) + sent(kSW)) - (sent(kNW) + sent(kSE))) - (cell.ux * cell.uy));
  }

  /// The viscous stress across this side that the cell sends out, in the units of its pressure.
  [[nodiscard]] EDDY_INLINE float stress_across(int side) const {
    const float along_x = ((leaving_[kE] + leaving_[kW]) - (leaving_[kN] + leaving_[kS])) -
                          ((own_.ux * own_.ux) - (own_.uy * own_.uy));
    return (is_upright(side) ? 1.5F : -1.5F) * along_x;
  }

  /// Beyond the edge the velocity and the stress go on as they are, with the Ambient's pressure.
  /// Backflow brings no momentum along the edge, and may pay for the rest. An outlet lets
  /// sound out as in `face_density`.
  [[nodiscard]] EDDY_INLINE LinkFlow through_open_edge(int q, int side, Cell way,
                                                       const Shown& beside) const {
    const int place = edges_.b.place_on_edge(side, edges_.x, edges_.y);
    const Ambient& ambient = rules_.ambient[place];
    const EdgeRule<float> rule = edges_.rule(side);
    const float out = detail::outflow_through<float>(side, {0, own_.ux, own_.uy});
    const float density = fluids_.density(own_.share);
    const float heavier = greater(density, fluids_.density(share_of(ambient.phase)));
    const float sound =
        float(3 * kSoundSpeed) * rule.impedance * density * (out - float(mean_outflow_[place]));
    // Outflow that still speeds up, as a falling jet does, would otherwise meet a false resistance.
    const float pressure = moments(leaving_).density + (out > 0 ? stress_across(side) : 0);
    const float drive =
        excess_pressure(pressure * density, own_.share, out, side, edges_, fluids_, ambient) -
        sound;
    // A heavier fluid outside gives way slowly. It can still stop the lighter one from leaving.
    const float slowly = drive * quick_inverse(heavier);
    const float push =
        out > 0 ? lesser(slowly, greater(drive * quick_inverse(density), -3 * out)) : slowly;
    const float ux = own_.ux + (out < 0 && !is_upright(side) ? 0 : beside.ux);
    const float uy = own_.uy + (out < 0 && is_upright(side) ? 0 : beside.uy);
    float volume = weight<float>(q) * ((3 * Mixture::along(cx(q), cy(q), ux, uy)) + (2 * push));
    if (cx(q) * cy(q) != 0) {
      volume += (0.5F * float(cx(q) * cy(q))) * (shear_of({}, own_) - shear_of(way, beside)) *
                quick_inverse(density + fluids_.density(beside.share));
    }
    // The two diagonals cancel in a flow along the edge, so all three links carry the same fluid.
    return {volume, out > 0 ? 0 : rounded_phase(volume * (ambient.phase - own_.surface.phase))};
  }

  /// What interpolation would leak stays in the cell, so that only moving walls and openings change
  /// a volume.
  EDDY_INLINE void meet_bodies() {
    const Boundaries<float>& b = edges_.b;
    CutLinks<float> links = cut_links(*wall_, b, edges_.values);
    if (edges_.sides.bits != 0) {
      continue_past_open_edges(links, *wall_, b, edges_.values);
    }
    const VentCell<float>* vent = b.vent_at(*wall_);
    detail::bounce_upwind(arriving_, leaving_, links);

    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      if (links.twice[q] > 0) {
        arriving_[kRest] += (leaving_[q] + links.push[q]) - arriving_[opposite(q)];
        if (vent != nullptr && vent->column(q) != 0) {
          gain_ -=
              carrying(-links.push[q], rules_.ports[port_of_column(vent->column(q))].phase).phase;
        }
      }
    }

    extend_into_bodies();
  }

  /// Gives the cut links the distances of a surface that meets the wall at its contact angle.
  EDDY_INLINE void extend_into_bodies() {
    // The wall is the line that fits the links' ends best.
    float xx = 1e-6F;
    float yy = 1e-6F;
    float xy = 0;
    float x = 0;
    float y = 0;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const float reach = is_cut(q) ? greater(wall_->fraction<float>(q), 0.02F) : 0;
      xx += float(cx(q) * cx(q)) * reach * reach * 1.001F;
      yy += float(cy(q) * cy(q)) * reach * reach * 1.001F;
      xy += float(cx(q) * cy(q)) * reach * reach;
      x += float(cx(q)) * reach;
      y += float(cy(q)) * reach;
    }
    const float into_x = (yy * x) - (xy * y);
    const float into_y = (xx * y) - (xy * x);
    const float per_size =
        quick_inverse(quick_root((into_x * into_x) + (into_y * into_y) + 1e-24F));
    const auto across = [&](int q) {
      return Mixture::along(cx(q), cy(q), into_x, into_y) * per_size;
    };
    const auto sideways = [&](int q) {
      return Mixture::along(cx(q), cy(q), -into_y, into_x) * per_size;
    };

    const float wetting = rules_.bodies[wall_->main_body()].wetting;
    float sum = 0;
    float weights = 1e-3F;
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const float share = is_cut(q) ? 0 : weight<float>(q) * sideways(q);
      sum += share * (rises_[q] - (wetting * across(q)));
      weights += share * sideways(q);
    }
    const float slope = sum * quick_inverse(weights);
    EDDY_UNROLL
    for (int q = 1; q < kDirections; ++q) {
      rises_[q] = is_cut(q) ? (wetting * across(q)) + (slope * sideways(q)) : rises_[q];
    }
  }

  const Around& around_;
  const WallCell* wall_;
  const CellEdges<float>& edges_;
  const Mixture& fluids_;
  const FluidRules& rules_;
  const double* mean_outflow_;
  Shown own_;
  Populations<float> leaving_, arriving_, rises_{};
  float gain_ = 0;
};

} // namespace eddyline
