// Measurements of the flow as it is now, taken on demand, in SI units.
#pragma once

#include "sim/run/simulation.hpp"

namespace eddyline {

PointFlow flow_at(const Simulation& simulation, Vec2 point);

struct PathSample {
  double distance; ///< Along the path, from its start.
  Vec2 at;
  PointFlow flow; ///< On a wall, its shear is positive towards rising distance.
};

std::vector<PathSample> sample_line(const Simulation& simulation, const LineProbe& line);

/// Samples round each ring of a body's outline where it now is, about a cell apart. Points with no
/// fluid have NaN.
std::vector<std::vector<PathSample>> sample_rings(const Simulation& simulation, const Body& drawn);
/// The samples of all its rings, without the points that have no fluid.
std::vector<PathSample> sample_surface(const Simulation& simulation, const Body& body);

/// Samples along the parts of an edge that are a wall. The distance rises with x or y.
std::vector<PathSample> sample_wall(const Simulation& simulation, int side);

/// A place at which the shear on a wall changes its sign.
struct Separation {
  double distance;
  Vec2 at;
};
/// Those of a body's surface or an edge's wall, in the order of their distance.
std::vector<Separation> separations_on(const Simulation& simulation, const Body& body);
std::vector<Separation> separations_on(const Simulation& simulation, int side);

/// Turns a stress into a coefficient: divides it by the dynamic pressure of the reference speed.
class Coefficients {
public:
  explicit Coefficients(const Simulation& simulation)
      : datum_(still_pressure(simulation.scene(), simulation.time()).datum),
        scale_(simulation.scene().pressure_scale() / 2), heat_(heat_of(simulation.scene())),
        length_(simulation.scene().reference.length) {}

  /// The pressure counts from that of the lowest open port.
  [[nodiscard]] double cp(const PointFlow& flow) const { return (flow.pressure - datum_) / scale_; }
  [[nodiscard]] double cf(const PointFlow& flow) const { return flow.shear / scale_; }

  /// On the wall's own temperature there, over `heat.start`.
  [[nodiscard]] double nusselt(const PointFlow& flow) const {
    const double rise = flow.temperature - heat_.start;
    return rise != 0 ? flow.heat_flux * length_ / (heat_.conductivity * rise) : kNoValue;
  }

private:
  double datum_, scale_;
  HeatProperties heat_;
  double length_;
};

} // namespace eddyline
