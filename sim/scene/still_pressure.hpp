// The part of the pressure that causes no motion, and so is kept out of the lattice.
#pragma once

#include "sim/scene/ports.hpp"

namespace eddyline {

/// The datum of the open ports, and the hydrostatic pressure along each axis that is not periodic.
/// In open air it also has the gradient that speeds up the stream.
struct StillPressure {
  double datum = 0; ///< The lowest open port's pressure. Forces and cp are relative to it.
  double at_origin = 0;
  Vec2 gradient;

  [[nodiscard]] double above_datum(Vec2 point) const { return at_origin + dot(gradient, point); }
  [[nodiscard]] double at(Vec2 point) const { return datum + above_datum(point); }
  bool operator==(const StillPressure&) const = default;
};

/// The velocity of the open air far from the bodies. It is zero in a closed tunnel.
struct FarStream {
  Inflow x, y;

  explicit FarStream(const Scene& scene);
  [[nodiscard]] bool is_timed() const { return x.signal.is_timed() || y.signal.is_timed(); }
  [[nodiscard]] Vec2 at(double time) const { return {x.at(time), y.at(time)}; }
  bool operator==(const FarStream&) const = default;
};

/// The body force along the periodic axes.
SignalPair driving_acceleration(const Scene& scene);

/// A scene's still pressure at any time. With no open port, it is zero at the centre of the domain.
/// It does not refer to the scene.
class StillPressures {
public:
  explicit StillPressures(const Scene& scene);

  [[nodiscard]] StillPressure at(double time) const;
  /// An open port's pressure minus the still pressure. Its set value applies at its midpoint.
  [[nodiscard]] double excess(int port, double time) const;
  [[nodiscard]] bool excess_is_timed(int port) const;
  /// The largest size of that excess.
  [[nodiscard]] double peak_excess(int port) const;

private:
  struct Port {
    bool open = false;
    Signal pressure;
    Vec2 middle;
  };

  [[nodiscard]] StillPressure without_stream(double time) const;

  std::vector<Port> ports_;
  int lowest_ = -1; ///< The port that gives the datum.
  int level_ = -1;  ///< The port that has no excess.
  SignalPair gravity_;
  FarStream stream_;
  double density_, horizon_;
  Vec2 anchor_;       ///< Where the stream's gradient adds nothing.
  Vec2 weight_, top_; ///< The gradient that the lighter of two fluids adds, and where it starts.
};

inline StillPressure still_pressure(const Scene& scene, double time) {
  return StillPressures(scene).at(time);
}

} // namespace eddyline
