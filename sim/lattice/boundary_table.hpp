#pragma once

#include "sim/device/buffer.hpp"
#include "sim/model/scalars.hpp"
#include "sim/model/surroundings.hpp"

#include <functional>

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

/// The speed, pressure, spin, heat or dye of a rule.
struct RuleValue {
  Ramped ramped;
  /// If it is set, it gives the value at any time, counted in steps, in place of `ramped`.
  std::function<double(double)> timed{};
  double limit = 1; ///< The Governor stops the flow before a timed value gets this large.

  /// A population meets an edge or a wall half way through a step.
  template <class Real> [[nodiscard]] Real in_step(std::int64_t step, const Ramp& ramp) const {
    if (!timed) {
      return ramped.at(Real(ramp.blend(step)));
    }
    const double value = timed(static_cast<double>(step) + 0.5);
    return Real(std::abs(value) < limit ? value : 0);
  }
};

/// The rule for each edge, opening and body's wall, in lattice units. A rule's value may change at
/// every step, so the host works it out for each step.
struct BoundaryTable {
  std::array<EdgeRule<double>, kSides> edges{};
  std::vector<EdgeRule<double>> openings; ///< By column, or empty.
  std::vector<EdgeMark> marks;            ///< By edge_index.
  std::vector<InletLinks<double>> inlets; ///< By edge_index.
  std::vector<VentCell<double>> vents;
  std::vector<BodyMotion<double>> bodies; ///< By slot.
  std::array<RuleValue, kSides> edge_values{};
  std::vector<RuleValue> columns{RuleValue{}}; ///< See StepValues.
  RuleValue outflow{}; ///< The mean speed through the outlet, if that is known to change.
  Ramp ramp;
  // See Transport.
  std::array<double, kScalars> diffusivity{};
  std::vector<ScalarRule<double>> port_scalars, body_heat;
};

/// Which rules change from step to step: a bit for each side, and one for the bodies' walls.
struct Changing {
  static constexpr unsigned kWalls = 1U << kSides;
  unsigned bits = 0;
};

/// A BoundaryTable on a device. Its columns are sent in batches of steps. The edges' values go with
/// each launch instead, because there are only four of them.
template <class Real> class DeviceBoundaries {
public:
  explicit DeviceBoundaries(const Device& device)
      : bodies_(device), inlets_(device), marks_(device), openings_(device), vents_(device),
        port_scalars_(device), body_heat_(device), values_(device) {}

  /// All memory is allocated here. `viscous_rules` is that of Boundaries.
  void assign(const BoundaryTable& table, int nx, int ny, Real viscous_rules) {
    const auto send = [](auto& buffer, const auto& items) {
      std::vector<decltype(converted(items[0]))> sent;
      sent.reserve(items.size());
      for (const auto& item : items) {
        sent.push_back(converted(item));
      }
      buffer.assign(sent);
    };
    send(bodies_, table.bodies);
    send(inlets_, table.inlets);
    send(openings_, table.openings);
    send(vents_, table.vents);
    send(port_scalars_, table.port_scalars);
    send(body_heat_, table.body_heat);
    marks_.assign(table.marks);
    table_ = table;
    table_.inlets = {};
    batch_.resize(kBatchSteps * row_width());
    values_.reserve(batch_.size());
    batch_start_.reset();

    const auto is_porous = [](const BodyMotion<double>& body) { return Real(body.darcy) > 0; };

    rules_ = {nx,
              ny,
              {},
              bodies_.data(),
              inlets_.data(),
              std::ranges::any_of(table.bodies, is_porous),
              std::ranges::any_of(table.bodies, &BodyMotion<double>::moves),
              viscous_rules};
    for (int side = 0; side < kSides; ++side) {
      rules_.edges[side] = converted(table.edges[side]);
      rules_.first_on_edge[side] = edge_index(nx, ny, side, 0, 0);
    }
    rules_.any_seepage = std::ranges::any_of(table.bodies, &BodyMotion<double>::seepage);
    rules_.marks = marks_.data();
    rules_.openings = openings_.data();
    rules_.vents = vents_.data();
    rules_.vent_count = static_cast<int>(table.vents.size());
    const auto is_timed = [](const RuleValue& value) { return bool(value.timed); };
    timed_columns_ = std::ranges::any_of(table.columns, is_timed);
    // The spins have the columns after the openings.
    timed_walls_ = std::ranges::any_of(
        std::span(table.columns).subspan(table.vents.empty() ? table.openings.size() : 0),
        is_timed);
  }

  /// By slot.
  void set_seepage(std::span<const double> seepage) {
    std::vector<BodyMotion<Real>> sent(table_.bodies.size());
    for (std::size_t slot = 0; slot < sent.size(); ++slot) {
      table_.bodies[slot].seepage = seepage[slot];
      sent[slot] = converted(table_.bodies[slot]);
    }
    bodies_.upload(sent);
    rules_.any_seepage = true;
  }

  /// On the device. The moving bodies write their own entries.
  [[nodiscard]] BodyMotion<Real>* bodies() const { return bodies_.data(); }
  [[nodiscard]] const Boundaries<Real>& rules() const { return rules_; }
  [[nodiscard]] Transport<Real> transport() const {
    return {{Real(table_.diffusivity[kHeat]), Real(table_.diffusivity[kDye])},
            port_scalars_.data(),
            body_heat_.data()};
  }

  /// Whether some cell keeps a running mean of its outflow, and kept none under `before`.
  [[nodiscard]] bool has_new_outlet(const DeviceBoundaries& before) const {
    const auto not_new = [](const EdgeRule<double>& old, const EdgeRule<double>& rule) {
      return old.absorbs() || !rule.absorbs();
    };
    return table_.marks != before.table_.marks ||
           !std::ranges::equal(before.table_.edges, table_.edges, not_new) ||
           !std::ranges::equal(before.table_.openings, table_.openings, not_new);
  }

  [[nodiscard]] Changing changing_from(std::int64_t step) const {
    const bool ramps = !table_.ramp.is_over(step);
    Changing changing{ramps || timed_walls_ ? Changing::kWalls : 0};
    for (int side = 0; side < kSides; ++side) {
      const bool changes = ramps || table_.edge_values[side].timed;
      changing.bits |= changes && !is_open(table_.edges[side].type) ? 1U << side : 0;
    }
    return changing;
  }

  /// The values from a step on. A later call may replace their tables, in the order of the queue.
  template <std::size_t Count> std::array<StepValues<Real>, Count> values_from(std::int64_t step) {
    const Ramp& ramp = table_.ramp;
    const std::int64_t last_change = table_.columns.size() > 1 ? ramp.start + ramp.length : 0;
    const std::int64_t first = timed_columns_ ? step : std::min(step, last_change);
    if (!batch_start_ || first < *batch_start_ ||
        first + int{Count} > *batch_start_ + kBatchSteps) {
      send_batch(first);
    }
    std::array<StepValues<Real>, Count> values{};
    for (int i = 0; i < int{Count}; ++i) {
      for (int side = 0; side < kSides; ++side) {
        values[i].edges[side] = table_.edge_values[side].template in_step<Real>(step + i, ramp);
      }
      values[i].table = values_.data() + ((first + i - *batch_start_) * row_width());
      values[i].outflow_rise = table_.outflow.timed ? rise(table_.outflow, step + i) : 0;
    }
    return values;
  }

  /// How much the value of each edge and opening rises from a step, which has these values, to the
  /// next.
  [[nodiscard]] StepValues<Real> rates_at(std::int64_t step, const StepValues<Real>& values) const {
    StepValues<Real> rates{{}, values.table + table_.columns.size(), 0};
    std::ranges::transform(table_.edge_values, rates.edges.begin(),
                           [&](const RuleValue& value) { return rise(value, step); });
    return rates;
  }

  [[nodiscard]] std::size_t bytes() const {
    return inlets_.bytes() + marks_.bytes() + vents_.bytes();
  }

private:
  static constexpr int kBatchSteps = 256;

  static BodyMotion<Real> converted(const BodyMotion<double>& body) {
    return {Real(body.center_x),    Real(body.center_y),
            Real(body.middle_x),    Real(body.middle_y),
            body.spin_column,       Real(body.ux),
            Real(body.uy),          Real(body.darcy),
            Real(body.forchheimer), Real(body.solid_fraction),
            Real(body.seepage)};
  }
  static InletLinks<Real> converted(const InletLinks<double>& links) {
    return {Real(links[0]), Real(links[1]), Real(links[2])};
  }
  static EdgeRule<Real> converted(const EdgeRule<double>& edge) {
    return {edge.type,          edge.draws_out,        Real(edge.impedance), Real(edge.following),
            Real(edge.holding), Real(edge.entry_loss), edge.holds_from,      edge.holds_to,
            edge.far,           edge.divided};
  }
  static ScalarRule<Real> converted(const ScalarRule<double>& rule) {
    return {rule.contact,
            rule.column,
            Real(rule.per_length),
            Real(rule.per_cell),
            Real(rule.conductivity),
            Real(rule.capacity)};
  }
  static VentCell<Real> converted(const VentCell<double>& cell) {
    VentCell<Real> vent{cell.x, cell.y, cell.columns};
    std::ranges::copy(cell.ux, vent.ux.begin());
    std::ranges::copy(cell.uy, vent.uy.begin());
    return vent;
  }

  /// A step's row has the value of each column, and then the rise of each opening's.
  [[nodiscard]] int row_width() const {
    return static_cast<int>(table_.columns.size() + table_.openings.size());
  }
  [[nodiscard]] Real rise(const RuleValue& value, std::int64_t step) const {
    return Real(value.in_step<double>(step + 1, table_.ramp) -
                value.in_step<double>(step, table_.ramp));
  }
  void send_batch(std::int64_t first) {
    auto next = batch_.begin();
    for (std::int64_t step = first; step < first + kBatchSteps; ++step) {
      for (const RuleValue& value : table_.columns) {
        *next++ = value.in_step<Real>(step, table_.ramp);
      }
      for (std::size_t column = 0; column < table_.openings.size(); ++column) {
        *next++ = rise(table_.columns[column], step);
      }
    }
    values_.upload(batch_);
    batch_start_ = first;
  }

  BoundaryTable table_;
  bool timed_columns_ = false, timed_walls_ = false;
  Buffer<BodyMotion<Real>> bodies_;
  Buffer<InletLinks<Real>> inlets_;
  Buffer<EdgeMark> marks_;
  Buffer<EdgeRule<Real>> openings_;
  Buffer<VentCell<Real>> vents_;
  Buffer<ScalarRule<Real>> port_scalars_, body_heat_;
  Boundaries<Real> rules_{};
  std::vector<Real> batch_;
  Buffer<Real> values_;
  std::optional<std::int64_t> batch_start_;
};

} // namespace eddyline
