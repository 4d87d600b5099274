#pragma once

#include "sim/device/buffer.hpp"
#include "sim/model/surroundings.hpp"

namespace eddyline {

/// A value that moves from one setting to another during a Ramp.
struct Ramped {
  double from = 0, to = 0;

  template <class Real> [[nodiscard]] Real at(Real blend) const {
    return blend == 1 ? Real(to) : Real(from) + (blend * (Real(to) - Real(from)));
  }
};

struct Ramp {
  std::int64_t start = 0, length = 0;

  [[nodiscard]] bool is_over(std::int64_t step) const { return step >= start + length; }
  /// Rises smoothly from 0 to 1. It depends on the step number alone.
  [[nodiscard]] double blend(std::int64_t step) const {
    if (is_over(step)) {
      return 1;
    }
    const double s = static_cast<double>(step - start) / static_cast<double>(length);
    return s * s * (3 - (2 * s));
  }
};

/// The rule for each edge and for each body's wall, in lattice units. A rule's speed, pressure or
/// spin may change at every step, so kernels read it from a row of values, with one row a step.
struct BoundaryTable {
  /// The column of a body that does not spin. The columns before it are those of the edges.
  static constexpr int kNoSpin = kSides;

  std::array<EdgeRule<double>, kSides> edges{};
  std::vector<BodyMotion<double>> bodies; ///< By slot.
  std::vector<InletLinks<double>> inlets; ///< By edge_index.
  std::vector<Ramped> columns = std::vector<Ramped>(kNoSpin + 1);
  Ramp ramp;
};

/// Rows of a BoundaryTable's values on the device, from one step on.
template <class Real> struct ValueRows {
  const Real* first;
  int stride; ///< 0 if the values no longer change.

  [[nodiscard]] EDDY_INLINE const Real* after(int steps) const { return first + (steps * stride); }
};

/// A BoundaryTable on a device. The host works out the values, and sends them in batches of steps.
template <class Real> class DeviceBoundaries {
public:
  explicit DeviceBoundaries(const Device& device)
      : bodies_(device), inlets_(device), values_(device) {}

  /// All memory is allocated here. `viscous_rules` is that of Boundaries.
  void assign(const BoundaryTable& table, Real viscous_rules) {
    std::vector<BodyMotion<Real>> bodies;
    bodies.reserve(table.bodies.size());
    for (const BodyMotion<double>& body : table.bodies) {
      bodies.push_back({Real(body.center_x), Real(body.center_y), Real(body.middle_x),
                        Real(body.middle_y), body.spin_column, Real(body.ux), Real(body.uy),
                        Real(body.darcy), Real(body.forchheimer), Real(body.solid_fraction)});
    }
    std::vector<InletLinks<Real>> inlets;
    inlets.reserve(table.inlets.size());
    for (const auto& [low, middle, high] : table.inlets) {
      inlets.push_back({Real(low), Real(middle), Real(high)});
    }
    bodies_.assign(bodies);
    inlets_.assign(inlets);
    columns_ = table.columns;
    ramp_ = table.ramp;
    batch_.resize(kBatchSteps * columns_.size());
    values_.reserve(batch_.size());
    batch_start_.reset();

    const auto is_porous = [](const BodyMotion<Real>& body) { return body.darcy > 0; };
    const auto moves = [](const BodyMotion<Real>& body) {
      return body.spin_column != BoundaryTable::kNoSpin || body.ux != 0 || body.uy != 0;
    };
    rules_ = {0,
              0,
              {},
              bodies_.data(),
              inlets_.data(),
              std::ranges::any_of(bodies, is_porous),
              std::ranges::any_of(bodies, moves),
              viscous_rules};
    std::ranges::transform(table.edges, rules_.edges.begin(), [](const EdgeRule<double>& edge) {
      return EdgeRule<Real>{edge.type, edge.draws_out, Real(edge.impedance), Real(edge.following)};
    });
  }

  [[nodiscard]] Boundaries<Real> rules(int nx, int ny) const {
    Boundaries<Real> sized = rules_;
    sized.nx = nx;
    sized.ny = ny;
    return sized;
  }

  /// The rows for at least `count` steps. Later calls may replace them, in the order of the queue.
  ValueRows<Real> values_from(std::int64_t step, int count) {
    const auto width = static_cast<int>(columns_.size());
    const int stride = ramp_.is_over(step) ? 0 : width;
    step = std::min(step, ramp_.start + ramp_.length);
    if (!batch_start_ || step < *batch_start_ || step + count > *batch_start_ + kBatchSteps) {
      for (int i = 0; i < std::ssize(batch_); ++i) {
        batch_[i] = columns_[i % width].at(Real(ramp_.blend(step + (i / width))));
      }
      values_.upload(batch_);
      batch_start_ = step;
    }
    return {values_.data() + ((step - *batch_start_) * width), stride};
  }

  /// How much the value of each edge rises from this step to the next.
  [[nodiscard]] std::array<Real, kSides> edge_rates(std::int64_t step) const {
    std::array<Real, kSides> rates{};
    for (int side = 0; side < kSides; ++side) {
      rates[side] =
          Real(columns_[side].at(ramp_.blend(step + 1)) - columns_[side].at(ramp_.blend(step)));
    }
    return rates;
  }

  [[nodiscard]] std::size_t bytes() const { return inlets_.bytes(); }

private:
  static constexpr int kBatchSteps = 256;

  Buffer<BodyMotion<Real>> bodies_;
  Buffer<InletLinks<Real>> inlets_;
  Boundaries<Real> rules_{};
  std::vector<Ramped> columns_;
  Ramp ramp_;
  std::vector<Real> batch_;
  Buffer<Real> values_;
  std::optional<std::int64_t> batch_start_;
};

} // namespace eddyline
