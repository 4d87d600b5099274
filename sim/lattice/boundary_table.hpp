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
/// spin may change at every step, so the host works it out for each step.
struct BoundaryTable {
  std::array<EdgeRule<double>, kSides> edges{};
  std::vector<BodyMotion<double>> bodies; ///< By slot.
  std::vector<InletLinks<double>> inlets; ///< By edge_index.
  std::array<Ramped, kSides> edge_values{};
  std::vector<Ramped> spins{Ramped{}}; ///< By `BodyMotion::spin_column`.
  Ramp ramp;
};

/// A BoundaryTable on a device. The spins are sent in batches of steps. The edges' values go with
/// each launch instead, because there are only four of them.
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
    edge_values_ = table.edge_values;
    spins_ = table.spins;
    ramp_ = table.ramp;
    batch_.resize(kBatchSteps * spins_.size());
    values_.reserve(batch_.size());
    batch_start_.reset();

    const auto is_porous = [](const BodyMotion<Real>& body) { return body.darcy > 0; };
    const auto moves = [](const BodyMotion<Real>& body) {
      return body.spin_column != 0 || body.ux != 0 || body.uy != 0;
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
      return EdgeRule<Real>{
          edge.type,       edge.draws_out, Real(edge.impedance), Real(edge.following),
          edge.holds_from, edge.holds_to};
    });
  }

  [[nodiscard]] Boundaries<Real> rules(int nx, int ny) const {
    Boundaries<Real> sized = rules_;
    sized.nx = nx;
    sized.ny = ny;
    return sized;
  }

  [[nodiscard]] bool is_steady(std::int64_t step) const { return ramp_.is_over(step); }

  /// The values from a step on. A later call may replace their spins, in the order of the queue.
  template <std::size_t Count> std::array<StepValues<Real>, Count> values_from(std::int64_t step) {
    const auto width = static_cast<int>(spins_.size());
    const std::int64_t first = width > 1 ? std::min(step, ramp_.start + ramp_.length) : 0;
    if (!batch_start_ || first < *batch_start_ ||
        first + int{Count} > *batch_start_ + kBatchSteps) {
      for (int i = 0; i < std::ssize(batch_); ++i) {
        batch_[i] = spins_[i % width].at(Real(ramp_.blend(first + (i / width))));
      }
      values_.upload(batch_);
      batch_start_ = first;
    }
    std::array<StepValues<Real>, Count> values{};
    for (int i = 0; i < int{Count}; ++i) {
      const auto blend = Real(ramp_.blend(step + i));
      std::ranges::transform(edge_values_, values[i].edges.begin(),
                             [&](const Ramped& edge) { return edge.at(blend); });
      values[i].spins = values_.data() + ((first + i - *batch_start_) * width);
    }
    return values;
  }

  /// How much the value of each edge rises from this step to the next.
  [[nodiscard]] StepValues<Real> edge_rates(std::int64_t step) const {
    StepValues<Real> rates{};
    std::ranges::transform(edge_values_, rates.edges.begin(), [&](const Ramped& edge) {
      return Real(edge.at(ramp_.blend(step + 1)) - edge.at(ramp_.blend(step)));
    });
    return rates;
  }

  [[nodiscard]] std::size_t bytes() const { return inlets_.bytes(); }

private:
  static constexpr int kBatchSteps = 256;

  Buffer<BodyMotion<Real>> bodies_;
  Buffer<InletLinks<Real>> inlets_;
  Boundaries<Real> rules_{};
  std::array<Ramped, kSides> edge_values_{};
  std::vector<Ramped> spins_;
  Ramp ramp_;
  std::vector<Real> batch_;
  Buffer<Real> values_;
  std::optional<std::int64_t> batch_start_;
};

} // namespace eddyline
