#pragma once

#include "sim/lattice/loads.hpp"

namespace eddyline {

/// The moving bodies of a block. The steppers know only the fixed ones, so after each of their
/// passes this steps the cells near the moving ones again. See device_moving_bodies.hpp.
template <class Real> class MovingBodies : public Interface {
public:
  // As in a Block. An array of the block has `values` places.
  virtual void prepare(const MotionSettings& settings, const Grid& grid, std::size_t values,
                       int slots) = 0;
  virtual void commit(double magnitude) = 0;
  /// Call it after a commit, and after any other change of the table of `bodies`.
  virtual void place(const WallMap& fixed, BodyMotion<Real>* bodies, std::int64_t step) = 0;

  /// Whether a tiled pass, with its cells near the bodies stepped twice, beats single steps.
  [[nodiscard]] virtual bool leaves_room_for_tiles() const = 0;
  /// Call it before a step that works in place.
  virtual void keep(const Lattice<Real>& lattice) = 0;
  /// Corrects a pass that started at `step`. It may write over the pass's source.
  virtual void follow(const Pass<Real>& pass, std::int64_t step, int steps, bool in_place) = 0;
  /// Call it at each multiple of kMoveSteps. The next pass need not wait for it.
  virtual void change_velocities(const Lattice<Real>& lattice, std::int64_t step) = 0;

  /// The lattice with the moving bodies in its walls.
  [[nodiscard]] virtual Lattice<Real> drawn_into(Lattice<Real> lattice) const = 0;
  /// Call it after the other loads of the sample have been added.
  virtual void sample(const LoadSums<Real>& sums, std::int64_t step) const = 0;
  /// By slot.
  [[nodiscard]] virtual std::map<int, MovingState> states() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

template <class Real>
std::unique_ptr<MovingBodies<Real>> make_moving_bodies(const CpuDevice&, const Geometry&);
template <class Real>
std::unique_ptr<MovingBodies<Real>> make_moving_bodies(const CudaDevice&, const Geometry&);

} // namespace eddyline
