#pragma once

#include "sim/lattice/block.hpp"
#include "sim/lattice/fill.hpp"
#include "sim/lattice/halos.hpp"
#include "sim/device/device.hpp"
#include "sim/fields/observe.hpp"
#include "sim/lattice/pocket_keeper.hpp"
#include "sim/fields/sample_queue.hpp"
#include "sim/lattice/split.hpp"
#include "sim/lattice/staging.hpp"
#include "sim/fields/sums.hpp"
#include "sim/lattice/wall_store.hpp"

#include <utility>

namespace eddyline {

/// The Backend of either device. A Stepper brings the device's own `fused` and `tiled` loops.
template <class Device, class Stepper, class Real> class LatticeBackend final : public Backend {
public:
  LatticeBackend(const Grid& grid, const Machine& machine)
      : nx_(grid.nx), ny_(grid.ny), communicator_(&machine.communicator()), sharers_(machine.sharers()),
        slab_(communicator_->slab_of(grid)),
        // Halos are traded as they lie, so ranks on different kinds of device must agree.
        pitch_(communicator_->any(!Device::kIsHost) ? pitch_for(nx_) : staggered_pitch_for(nx_)),
        now_(grid, slab_, pitch_), next_(grid, slab_, pitch_), walls_(grid, slab_),
        halos_(*communicator_, slab_) {
    while (std::int64_t{watched_along(nx_)} * watched_along(ny_) >
           std::max<std::int64_t>(grid.cells() / 12, 4096)) {
      ++watched_shift_;
    }
    watched_.reserve(static_cast<std::size_t>(watched_along(nx_)) * watched_rows().count());
  }

  void configure(const LatticeSettings& settings) override {
    const auto narrowed = [](Ramped<double> r) { return Ramped<Real>{Real(r.from), Real(r.to)}; };
    relaxation_ = make_relaxation<Real>(settings.collision, settings.tau, settings.eddy,
                                        settings.force.x, settings.force.y);
    bool new_outlet = false;
    for (int side = 0; side < kSides; ++side) {
      const EdgeRule<double>& edge = settings.edges[side];
      new_outlet = new_outlet || (edge.absorbs() && !edges_[side].absorbs());
      edges_[side] = {edge.type, narrowed(edge.drive), Real(edge.impedance), Real(edge.following)};
    }
    std::vector<BodyMotion<Real>> bodies;
    bodies.reserve(settings.bodies.size());
    for (const BodyMotion<double>& body : settings.bodies) {
      bodies.push_back({Real(body.center_x), Real(body.center_y), Real(body.middle_x),
                        Real(body.middle_y), narrowed(body.spin), Real(body.ux), Real(body.uy),
                        Real(body.darcy), Real(body.forchheimer), Real(body.solid_fraction)});
    }
    any_porous_ = std::ranges::any_of(bodies, [](const auto& body) { return body.darcy > 0; });
    any_moving_ = std::ranges::any_of(bodies, [](const auto& body) {
      return body.spin.from != 0 || body.spin.to != 0 || body.ux != 0 || body.uy != 0;
    });
    viscous_rules_ = Real(settings.viscous_rules ? 1 / std::max(settings.tau - 0.5, 1e-6) : 0);
    magnitude_ = settings.magnitude;
    blend_ = Real(settings.blend);
    sampler_.set_scales(settings.still, settings.magnitude);
    fresh_ = {0, Real(settings.fresh_velocity.x), Real(settings.fresh_velocity.y)};
    bodies_.assign(bodies);
    slots_ = bodies.size();
    std::vector<InletLinks<Real>> inlets;
    inlets.reserve(settings.inlets.size());
    for (const auto& [low, middle, high] : settings.inlets) {
      inlets.push_back({Real(low), Real(middle), Real(high)});
    }
    inlets_.assign(inlets);
    if (new_outlet) {
      match_outflow();
    } else {
      exchange_halos();
    }
  }

  void update_walls(const Geometry& geometry, std::span<const int> tiles) override {
    walls_.update(geometry, tiles, lattice(), fresh_);
    stepper_.set_geometry(geometry);
    beds_stale_ = true;
  }

  void initialise(const InitialFlow& flow) override {
    for_own_cells<Device>(lattice(), Initialise<Real>{lattice(), flow});
    match_outflow();
  }

  void rescale(double ratio) override {
    for_own_cells<Device>(lattice(), Rescale<Real>{lattice(), Real(ratio)});
    std::vector<double> outflow = now_.outflow.download(now_.outflow.size());
    for (double& mean : outflow) {
      mean *= ratio;
    }
    now_.outflow.upload(outflow);
    beds_stale_ = true;
  }

  void set_pockets(const SealedPockets& pockets) override { pockets_.assign(pockets); }

  void restore_pockets() override {
    if (!pockets_.empty()) {
      pockets_.restore_mass(field_of(now_), *communicator_, magnitude_);
      exchange_halos();
    }
  }

  void stir(Vec2 center, double radius, Vec2 change) override {
    const auto within = [&](double at, int cells) {
      return int(std::clamp(at, 0.0, double(cells)));
    };
    const double reach = 3.5 * radius;
    const int x0 = within(center.x - reach, nx_);
    const Rows rows =
        Rows{within(center.y - reach, ny_), within(center.y + reach + 1, ny_)}.within(slab_.own);
    Device::for_each(within(center.x + reach + 1, nx_) - x0, rows.count(),
                     Stir<Real>{lattice(), {x0, rows.y0}, center, radius, change});
    exchange_halos();
  }

  void match_outflow() override {
    Device::for_each(std::max(nx_, ny_), kSides, MatchOutflow<Real>{lattice()});
    exchange_halos();
  }

  [[nodiscard]] AnyLattice view() const override { return {observed()}; }

  void advance(std::int64_t first, int count, Scheme scheme, const Ramp& ramp) override {
    const std::int64_t end = first + count;
    const auto tiled_from = [&](std::int64_t step) {
      return scheme == Scheme::tiled && end - step >= Stepper::kDepth;
    };
    // The next pass needs a halo as deep as it is. Measurements need all of it.
    const auto halo_for = [&](std::int64_t step) {
      return step == end ? kHaloRows : (tiled_from(step) ? Stepper::kDepth : 1);
    };
    for (std::int64_t step = first; step < end;) {
      const Pass<Real> pass{lattice(), field_of(next_), next_.outflow.data()};
      if (scheme == Scheme::split) {
        split_step<Device>(pass, Real(ramp.blend(step++)));
        halos_.start(lattice(), halo_for(step));
      } else if (tiled_from(step) && stepper_.tiling_pays(pass)) {
        Blends<Real> blends{};
        for (int level = 0; level < Stepper::kDepth; ++level) {
          blends[level] = Real(ramp.blend(step++));
        }
        std::swap(now_, next_);
        stepper_.tiled(pass, blends, Part::seams);
        halos_.start(lattice(), halo_for(step));
        stepper_.tiled(pass, blends, Part::inside);
      } else { // A single step moves the mean outflow on in place.
        stepper_.fused(pass, Real(ramp.blend(step++)));
        std::swap(now_.populations, next_.populations);
        halos_.start(lattice(), halo_for(step));
      }
      halos_.finish();
    }
    blend_ = Real(ramp.blend(end));
    beds_stale_ = true;
  }

  void exchange_halos() override {
    halos_.start(lattice(), kHaloRows);
    halos_.finish();
    beds_stale_ = true;
  }

  void finish() override { Device::finish(); }

  void sample(const ViewWindow& window, double blend, ViewSample* out, Memory where) override {
    staging_.sample(window, nx_, ny_,
                    SampleView<Real>{observed(), window.quantity, Real(blend), averages_.data(),
                                     float(average_count_)},
                    out, where);
  }

  std::vector<Moments<double>> flow_at(std::span<const Cell> cells) override {
    sampler_.open(0, cells, 1);
    queue_sample(1);
    return take_samples().flow;
  }

  std::vector<Load> loads(double blend) override {
    open_samples({}, 1);
    queue_sample(blend);
    return take_samples().loads;
  }

  void open_samples(std::span<const Cell> cells, int capacity) override {
    sampler_.open(slots_, cells, capacity);
  }
  void queue_sample(double blend) override {
    sampler_.queue(sampler_.reads_cells() ? observed() : lattice(), Real(blend), walls_.records());
  }
  FlowSamples take_samples() override { return sampler_.take(*communicator_); }

  Totals totals(double blend) override {
    const AddTotals<Real> add{observed(),
                              Real(blend),
                              watched_.data(),
                              watched_shift_,
                              watched_along(nx_),
                              watched_rows().y0,
                              ExactParts(static_cast<std::uint64_t>(nx_) * ny_)};
    const auto reduce = [&]<class Op>(int columns, const Op& op) {
      return communicator_->merged(reducer_.template reduce<Totals>(columns, slab_.own.count(),
                                                            FromRow<Op>{slab_.own.y0, op}));
    };
    Totals totals;
    if constexpr (Device::kIsHost) {
      totals = reduce(divide_up(nx_, AddTotalsByRun<Real>::kRun), AddTotalsByRun<Real>{add});
    } else {
      totals = reduce(nx_, add);
    }
    totals.density += std::exchange(totals.density_rest, 0);
    return totals;
  }

  EdgeFluxes edge_fluxes(double blend) override {
    return communicator_->merged(reducer_.template reduce<EdgeFluxes>(
        std::max(nx_, ny_), kSides, AddEdgeFluxes<Real>{lattice(), Real(blend)}));
  }

  void average(std::int64_t count) override {
    average_count_ = count;
    if (count == 0) {
      averages_ = {};
      return;
    }
    averages_.reserve(static_cast<std::size_t>(nx_) * slab_.own.count());
    for_own_cells<Device>(lattice(),
                          AddToAverages<Real>{observed(), averages_.data(), 1 / float(count)});
  }

  [[nodiscard]] std::size_t row_bytes(StateArray array) const override {
    const Layout layout = layout_of(array);
    return layout.run_bytes * layout.runs_per_row;
  }

  [[nodiscard]] int row_count(StateArray array) const override { return layout_of(array).rows; }
  [[nodiscard]] Rows own_rows(StateArray array) const override { return layout_of(array).own; }

  void read_rows(StateArray array, int first, std::span<std::byte> rows) override {
    const Layout layout = layout_of(array);
    Device::copy_runs(rows.data(), layout.run_bytes, layout.row(first), layout.pitch_bytes,
                      layout.run_bytes, rows.size() / layout.run_bytes);
    for (int side = 0; array == StateArray::outflow && side < kSides; ++side) {
      for (int i = 0; i < (is_upright(side) ? ny_ : nx_); ++i) {
        if (const auto [x, y] = edge_cell(nx_, ny_, side, i); !slab_.own.contains(y)) {
          std::memset(&rows[edge_index(nx_, ny_, side, x, y) * sizeof(double)], 0, sizeof(double));
        }
      }
    }
  }

  void write_rows(StateArray array, int first, std::span<const std::byte> rows) override {
    const Layout layout = layout_of(array);
    Device::copy_runs(layout.row(first), layout.pitch_bytes, rows.data(), layout.run_bytes,
                      layout.run_bytes, rows.size() / layout.run_bytes);
    beds_stale_ = true;
  }

  bool keep_snapshot() override {
    // Leave room for edits, the screen and other programs.
    if (snapshot_.populations.size() == 0 &&
        communicator_->any(Device::free_bytes() / sharers_ < now_.bytes() * 3 / 2)) {
      return false;
    }
    snapshot_.copy_from(now_);
    return true;
  }

  void restore_snapshot() override {
    now_.copy_from(snapshot_);
    beds_stale_ = true;
  }

  [[nodiscard]] std::size_t bytes() const override {
    return now_.bytes() + next_.bytes() + snapshot_.bytes() + walls_.bytes() + watched_.bytes() +
           averages_.bytes() + staging_.bytes() + inlets_.bytes() + beds_.bytes() +
           pockets_.bytes() + stepper_.bytes();
  }

private:
  struct State {
    State() = default;
    State(const Grid& grid, const Slab& slab, int pitch)
        : populations(static_cast<std::size_t>(pitch) * kDirections * slab.rows().count),
          outflow(edge_cell_count(grid.nx, grid.ny)) {}

    void copy_from(const State& other) {
      populations.copy_from(other.populations);
      outflow.copy_from(other.outflow);
    }
    [[nodiscard]] std::size_t bytes() const { return populations.bytes() + outflow.bytes(); }

    Buffer<Device, Real> populations;
    Buffer<Device, double> outflow;
  };

  struct Layout {
    void* data; ///< The first of the own rows.
    std::size_t run_bytes, pitch_bytes, runs_per_row;
    int rows;
    Rows own;
    [[nodiscard]] std::byte* row(int y) const {
      return static_cast<std::byte*>(data) + ((y - own.y0) * runs_per_row * pitch_bytes);
    }
  };

  [[nodiscard]] Layout layout_of(StateArray array) const {
    const auto plain = [](void* data, std::size_t bytes, int rows, Rows own) {
      return Layout{data, bytes, bytes, 1, rows, own};
    };
    if (array == StateArray::populations) {
      return {field_of(now_).row(slab_.own.y0),
              nx_ * sizeof(Real),
              pitch_ * sizeof(Real),
              kDirections,
              ny_,
              slab_.own};
    }
    if (array == StateArray::outflow) {
      return plain(now_.outflow.data(), now_.outflow.bytes(), 1, {0, 1});
    }
    if (array == StateArray::watched) {
      return plain(watched_.data(), watched_along(nx_) * sizeof(WatchedVelocity),
                   watched_along(ny_), watched_rows());
    }
    return plain(averages_.data(), nx_ * sizeof(CellAverage), ny_, slab_.own);
  }

  [[nodiscard]] PopulationArray<Real> field_of(const State& state) const {
    return {state.populations.data(), pitch_, slab_.rows()};
  }

  [[nodiscard]] Lattice<Real> lattice() const {
    return {field_of(now_),
            now_.outflow.data(),
            walls_.map(),
            {nx_, ny_, edges_, bodies_.data(), inlets_.data(), any_porous_, any_moving_,
             viscous_rules_},
            relaxation_,
            slab_.own};
  }

  /// The same for kernels that read velocities.
  [[nodiscard]] Lattice<Real> observed() const {
    Lattice<Real> seen = lattice();
    if (any_porous_ && std::exchange(beds_stale_, false)) {
      beds_.reserve(walls_.records());
      Device::for_each(walls_.records(), 1, FindBedFlows<Real>{seen, blend_, beds_.data()});
    }
    seen.beds = any_porous_ ? beds_.data() : nullptr;
    return seen;
  }

  [[nodiscard]] int watched_along(int cells) const { return ((cells - 1) >> watched_shift_) + 1; }
  [[nodiscard]] Rows watched_rows() const { return slab_.own.every(1 << watched_shift_); }

  int nx_, ny_;
  const Communicator* communicator_;
  int sharers_;
  Slab slab_;
  int pitch_;
  State now_, next_, snapshot_;
  WallStore<Device> walls_;
  Halos<Device> halos_;
  Stepper stepper_;
  typename Device::Reducer reducer_;

  Relaxation<Real> relaxation_{};
  std::array<EdgeRule<Real>, kSides> edges_{};
  Buffer<Device, BodyMotion<Real>> bodies_;
  std::size_t slots_ = 0;
  bool any_porous_ = false, any_moving_ = false;
  Moments<Real> fresh_{};
  Buffer<Device, InletLinks<Real>> inlets_;
  Real viscous_rules_ = 0, blend_ = 1;
  double magnitude_ = 1;
  PocketKeeper<Device> pockets_;
  mutable Buffer<Device, BedFlow<Real>> beds_;
  mutable bool beds_stale_ = true;

  Buffer<Device, WatchedVelocity> watched_;
  int watched_shift_ = 0;
  Buffer<Device, CellAverage> averages_;
  std::int64_t average_count_ = 0;

  // Room for results on their way to the host.
  Staging<Device> staging_;
  Sampler<Device> sampler_;
};

} // namespace eddyline
