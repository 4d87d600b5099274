#pragma once

#include "sim/bodies/components.hpp"
#include "sim/lattice/flow_editor.hpp"
#include "sim/lattice/fluid_kernels.hpp"
#include "sim/lattice/halos.hpp"
#include "sim/lattice/moving_bodies.hpp"
#include "sim/lattice/next_step.hpp"
#include "sim/lattice/pocket_keeper.hpp"
#include "sim/lattice/port_flows.hpp"
#include "sim/lattice/scalar_kernels.hpp"
#include "sim/lattice/wall_store.hpp"

#include <utility>

namespace eddyline {

/// The Block of either device. A Stepper has the device's own loops for each scheme.
template <class DeviceType, class Stepper, class Real> class DeviceBlock final : public Block {
public:
  DeviceBlock(const DeviceType& device, const Geometry& geometry)
      : device_(&device), geometry_(&geometry), nx_(geometry.grid().nx), ny_(geometry.grid().ny),
        slab_(geometry.slab()),
        // Halos are sent with their padding, so ranks on different kinds of device must agree.
        pitch_(device.communicator().any(!DeviceType::kIsHost) ? pitch_for(nx_)
                                                               : staggered_pitch_for(nx_)) {}

  void prepare(const BlockSettings& settings, std::optional<WallChange> walls) override {
    const Phase phase(*device_, "prepare the block");
    next_walls_.reset();
    larger_cells_.clear();
    if (const std::size_t size = std::size_t(pitch_) *
                                 (values_of(settings.collision) + values_of(settings.scalars)) *
                                 slab_.rows().count;
        size > now_.cells.size()) {
      if (now_.cells.size() > 0 && 2 * size * sizeof(Real) > device_->free_bytes()) {
        throw std::bad_alloc(); // A host may promise memory that it does not have.
      }
      larger_cells_.emplace_back(*device_, size);
      larger_cells_.emplace_back(*device_, size);
    }
    spare_boundaries_.assign(
        settings.boundaries, nx_, ny_,
        Real(settings.viscous_rules ? 1 / std::max(settings.tau - 0.5, 1e-6) : 0));
    if (walls) {
      next_walls_.emplace(walls_.prepare(*walls->geometry, walls->tiles));
    }
    if (const std::size_t records =
            std::max(walls_.capacity(), walls ? next_walls_->larger_pool.size() : 0);
        spare_boundaries_.rules().any_porous && records > beds_.size()) {
      beds_ = Buffer<BedFlow<Real>>(*device_, records);
      beds_stale_ = true;
    }
    if (settings.scalars.phase) {
      (fluids_ ? *fluids_ : fluids_.emplace(*device_, *geometry_)).prepare(settings.fluids);
    }
    prepare_motion(settings, (walls ? walls->geometry : geometry_)->grid());
    const Vec2 force = settings.bulk.force_in(settings.step);
    next_state_ = {
        settings.step,
        make_relaxation<Real>(settings.collision, settings.tau, settings.eddy, force.x, force.y),
        settings.bulk,
        settings.magnitude,
        {0, Real(settings.uncovered_velocity.x), Real(settings.uncovered_velocity.y)},
        settings.shown,
        settings.upstream,
        settings.loads,

        settings.scalars,
        {Real(settings.lift.x / 2), Real(settings.lift.y / 2)},
        settings.fed};
    if (next_state_.lift.acts()) {
      next_state_.relaxation.extras = std::max(next_state_.relaxation.extras, Extras::force);
    }
  }

  bool commit(double ratio) override {
    const Phase phase(*device_, "change the block");
    take_next_model();
    if (fluids_) {
      fluids_->commit();
    }
    if (next_walls_) {
      if (fluids_) {
        fluids_->walls_changed();
      }
      walls_.commit(*next_walls_, lattice(), state_.uncovered);
      next_walls_.reset();
      stepper_.walls_changed();
      pockets_stale_ = true;
    }
    if (ratio != 1) {
      for_own_cells(*device_, "rescale", lattice(),
                    Rescale<Real>{array_of(now_), walls_.map(), Real(ratio)});
      device_->for_each("rescale outlets", edge_cell_count(nx_, ny_), 1,
                        RescaleOutflow{now_.outflow.data(), ratio});
    }
    const auto stream_of = [](const State& state) {
      return state.bulk.stream_at(double(state.step));
    };
    const Vec2 gust = stream_of(next_state_) - (stream_of(state_) * ratio);
    std::swap(boundaries_, spare_boundaries_);
    std::swap(state_, next_state_);
    const bool gusts = length(gust) > 1e-12;
    if (gusts) {
      apply(Stir{{}, 1e30, gust});
    }
    if (gusts || boundaries_.has_new_outlet(spare_boundaries_)) {
      editor().match_outflow();
    }
    refresh();
    commit_motion();
    return gusts;
  }

  bool has_sealed_pockets(const EdgeMap& edges) override {
    if (pockets_stale_) {
      pockets_.assign(find_sealed_pockets(*geometry_, edges));
      pockets_stale_ = false;
    }
    return !pockets_.empty();
  }

  void edit(const FlowEdit& edit) override {
    std::visit([this](const auto& each) { this->apply(each); }, edit);
    refresh();
  }

  void set_seepage(std::span<const double> seepage) override {
    boundaries_.set_seepage(seepage);
    place_moving_bodies();
  }

  void advance(int steps, Scheme scheme) override {
    const Phase phase(*device_, "step");
    const std::int64_t end = state_.step + steps;
    const bool carries = state_.scalars.any();
    const auto tiled_next = [&] {
      return scheme == Scheme::tiled && state_.scalars.count() <= most_tiled_scalars_ &&
             end - state_.step >= Stepper::kDepth &&
             !((state_.bulk.timed || moving_) && state_.step % Stepper::kDepth != 0) &&
             (!moving_ || moving_->leaves_room_for_tiles());
    };
    // The next pass needs one row of halo for each of its steps. Measurements need the whole halo.
    const auto send_halos = [&](int steps_taken) {
      state_.step += steps_taken;
      halos_.start(lattice(),
                   state_.step == end ? kHaloRows : (tiled_next() ? Stepper::kDepth : 1));
    };
    while (state_.step < end) {
      const Pass<Real> pass = next_pass();
      const std::int64_t first = state_.step;
      if (moving_ && scheme == Scheme::split) {
        moving_->keep(pass.lattice);
      }
      if (fluids_) {
        state_.step += fluids_->advance(in_fp32(pass), scheme, state_.step, end - state_.step);
        if (scheme != Scheme::split) {
          std::swap(now_.cells, next_.cells);
        }
      } else if (scheme == Scheme::split) {
        carries ? scalars_.split(pass) : stepper_.split(pass);
        send_halos(1);
      } else if (tiled_next() && stepper_.tiling_pays(pass)) {
        std::swap(now_, next_);
        stepper_.tiled(pass, Part::seams);
        send_halos(Stepper::kDepth);
        stepper_.tiled(pass, Part::inside);
      } else { // A single step updates the mean outflow in place.
        carries && !Stepper::kFusesScalars ? scalars_.fused(pass) : stepper_.fused(pass);
        std::swap(now_.cells, next_.cells);
        send_halos(1);
      }
      halos_.finish();
      if (moving_) {
        moving_->follow(pass, first, int(state_.step - first), scheme == Scheme::split);
      }
      stepper_.cells_changed();
      if (moving_ && state_.step % kMoveSteps == 0) {
        moving_->change_velocities(pass.lattice, state_.step);
      }
    }
    flow_changed();
  }

  [[nodiscard]] AnyFlowView view() const override { return view_of(shown(with_motion())); }
  [[nodiscard]] AnyFlowView fixed_view() const override { return view_of(shown()); }
  [[nodiscard]] std::map<int, MovingState> moving_states() const override {
    return moving_ ? moving_->states() : std::map<int, MovingState>{};
  }

  void read(const SeamRead& read, void* out) const override {
    auto* samples = static_cast<SeamSample<Real>*>(out);
    if (const auto* scalar = std::get_if<ReadScalar>(&read)) {
      scalars_.read(lattice(), *scalar, out);
    } else if (const auto* own = std::get_if<ReadCells>(&read)) {
      seams::for_band(*device_, "read for a seam", own->cells,
                      seams::SampleCells<Real>{view_of(lattice()), samples});
    } else {
      const auto& coarse = std::get<ReadCoarsely>(read);
      seams::for_band(*device_, "read for the coarser level", coarse.cells,
                      seams::SampleCoarsely<Real>{view_of(lattice()), coarse, samples});
    }
  }

  [[nodiscard]] BlockState state() const override {
    const StoredCells<Real> field = array_of(now_);
    return {{field.row(slab_.own.y0), ny_, slab_.own, nx_ * sizeof(Real), pitch_ * sizeof(Real),
             std::size_t(field.values)},
            {now_.outflow.data(), 1, {0, 1}, now_.outflow.bytes()},
            {double(field.relaxation.half_force_x), double(field.relaxation.half_force_y)},
            field.scalars};
  }

  [[nodiscard]] std::size_t bytes() const override {
    return (2 * (now_.cells.bytes() + now_.outflow.bytes())) + walls_.bytes() +
           boundaries_.bytes() + spare_boundaries_.bytes() + beds_.bytes() + pockets_.bytes() +
           stepper_.bytes() + (moving_ ? moving_->bytes() : 0);
  }

  double add_loads(const FixedSums& sums) const override {
    const Lattice<Real> cells = with_motion();
    const AddSamples<Real> add{{cells, values_, state_.bulk.still(double(state_.step)),
                                state_.loads, 1 / state_.magnitude, sums},
                               shown_cells(),
                               walls_.records() + cells.walls.moving_records};
    fluids_ ? fluids_->add_loads(in_fp32(add), state_.step)
            : device_->for_each("forces and flow rates", add.count(), 1, add);
    if (sums.port_heat != nullptr) {
      scalars_.add_heat(add);
    }
    if (moving_) {
      moving_->sample(add.sums, state_.step);
    }
    return state_.magnitude;
  }

  void find_mass_gain(double speed, double* out) const override {
    for_own_cells(*device_, "mass gain", shown(),
                  FindMassGain<Real>{with_motion(), values_, shown_cells(), Real(1 / speed), out});
  }

  void find_populations(const CellRange& cells, bool arriving,
                        Populations<double>* out) const override {
    device_->for_each("populations", cells.width(), cells.height(),
                      FindPopulations<Real>{with_motion(), values_, cells, arriving, out});
  }

  [[nodiscard]] std::function<EdgeFluxes()> start_edge_fluxes() const override {
    const AddEdgeFluxes<Real> add{with_motion(), values_, shown_cells()};
    return fluids_ ? fluids_->start_edge_fluxes(in_fp32(add), state_.step)
                   : reducer_.template start<EdgeFluxes>("edge fluxes", std::max(nx_, ny_), kSides,
                                                         add);
  }

  [[nodiscard]] ScalarTotals scalar_totals(double most_dye) const override {
    return scalars_.totals(shown(with_motion()), most_dye);
  }

  [[nodiscard]] FluidTotals fluid_totals() const override {
    return fluids_ ? fluids_->totals(in_fp32(lattice()), state_.step) : FluidTotals{};
  }

private:
  template <template <class, class...> class Of, class... Rest>
  static Of<float, Rest...> in_fp32(const Of<Real, Rest...>& value) {
    if constexpr (std::is_same_v<Real, float>) {
      return value;
    } else {
      throw std::logic_error("two fluids need FP32");
    }
  }

  /// What the block keeps of its BlockSettings.
  struct State {
    std::int64_t step = 0;
    Relaxation<Real> relaxation{};
    BulkForcing bulk{};
    double magnitude = 1;
    Moments<Real> uncovered{};
    CellRange shown{};
    std::array<bool, kSides> upstream{};
    LoadShare loads{};

    ScalarSet scalars{};
    Lift<Real> lift{};
    FedCells fed{};
  };

  struct Arrays {
    Buffer<Real> cells;
    Buffer<double> outflow;
  };

  [[nodiscard]] Arrays without_cells() const {
    return {Buffer<Real>(*device_), Buffer<double>(*device_, edge_cell_count(nx_, ny_))};
  }
  [[nodiscard]] StoredCells<Real> array_of(const Arrays& arrays) const {
    const Relaxation<Real>& relaxation = state_.relaxation;
    return {{arrays.cells.data(), pitch_,
             values_of(relaxation.collision) + values_of(state_.scalars), slab_.rows()},
            relaxation,
            state_.scalars,
            state_.scalars.heat ? state_.lift : Lift<Real>{}};
  }
  [[nodiscard]] Lattice<Real> lattice() const {
    Boundaries<Real> rules = boundaries_.rules();
    rules.nx = nx_;
    rules.ny = ny_;

    rules.half_force_x = state_.relaxation.half_force_x;
    rules.half_force_y = state_.relaxation.half_force_y;
    return {array_of(now_), now_.outflow.data(), walls_.map(),
            rules,          slab_.own,           boundaries_.transport()};
  }

  [[nodiscard]] Lattice<Real> with_motion() const {
    return moving_ ? moving_->drawn_into(lattice()) : lattice();
  }

  void prepare_motion(const BlockSettings& settings, const Grid& grid) {
    next_moves_ = !settings.motion.parts.empty();
    first_moving_ =
        next_moves_ && !moving_ ? make_moving_bodies<Real>(*device_, *geometry_) : nullptr;
    if (next_moves_) {
      (moving_ ? moving_ : first_moving_)
          ->prepare(settings.motion, grid,
                    larger_cells_.empty() ? now_.cells.size() : larger_cells_[0].size(),
                    static_cast<int>(settings.boundaries.bodies.size()));
    }
  }
  void commit_motion() {
    if (!next_moves_ || !moving_) {
      moving_ = std::move(first_moving_);
    }
    if (moving_) {
      moving_->commit(state_.magnitude);
    }
    place_moving_bodies();
  }
  void place_moving_bodies() {
    if (moving_) {
      moving_->place(walls_.map(), boundaries_.bodies(), state_.step);
    }
  }

  void follow_force() {
    if (state_.bulk.timed) {
      const Vec2 force = state_.bulk.force_in(state_.step);
      Relaxation<Real>& relaxation = state_.relaxation;
      relaxation.extras = std::max(relaxation.extras, Extras::force);
      relaxation.half_force_x = Real(force.x / 2);
      relaxation.half_force_y = Real(force.y / 2);
    }
  }

  Pass<Real> next_pass() {
    follow_force();
    Pass<Real> pass{lattice(), array_of(next_), next_.outflow.data(),
                    boundaries_.template values_from<kHaloRows>(state_.step),
                    boundaries_.changing_from(state_.step)};
    for (int side = 0; side < kSides; ++side) { // An inlet takes the slow rule only while it sucks.
      pass.lattice.boundaries.edges[side].draws_out &= std::ranges::any_of(
          pass.values, [&](const StepValues<Real>& values) { return values.edges[side] < 0; });
    }
    return pass;
  }

  /// Converts the cells if they are to store other values. The arrays never shrink, so a
  /// change to a smaller model needs no memory.
  void take_next_model() {
    const StoredCells<Real> old = array_of(now_);
    state_.relaxation.collision = next_state_.relaxation.collision;
    state_.scalars = next_state_.scalars;
    if (state_.scalars != old.scalars) {
      stepper_.walls_changed(); // It may plan its passes in another way.
    }
    if (!larger_cells_.empty()) {
      std::swap(next_.cells, larger_cells_[0]);
    } else if (array_of(now_).values == old.values && state_.scalars == old.scalars) {
      return;
    }
    if (old.data != nullptr) {
      for_own_cells(*device_, "convert cells", lattice(), Convert<Real>{old, array_of(next_)});
    }
    std::swap(now_.cells, next_.cells);
    if (!larger_cells_.empty()) {
      std::swap(next_.cells, larger_cells_[1]);
      larger_cells_.clear();
    }
  }

  [[nodiscard]] Lattice<Real> shown(const Lattice<Real>& all) const {
    return cropped(all, state_.shown, state_.upstream);
  }
  [[nodiscard]] Lattice<Real> shown() const { return shown(lattice()); }

  [[nodiscard]] ShownCells<Real> shown_cells() const {
    const Lattice<Real> cells = shown();
    return {cells.boundaries, cells.own, {state_.shown.x0, state_.shown.y0}};
  }

  [[nodiscard]] FlowView<Real> view_of(const Lattice<Real>& cells) const {
    const bool porous = cells.boundaries.any_porous;
    if (porous && std::exchange(beds_stale_, false)) {
      device_->for_each("flow in beds", walls_.records(), 1,
                        FindBedFlows<Real>{lattice(), values_, beds_.data()});
    }
    return {StoredMoments<Real>(cells.field),
            cells.walls,
            cells.boundaries,
            values_,
            boundaries_.rates_at(state_.step, values_),
            cells.own,
            porous ? beds_.data() : nullptr,
            cells.transport};
  }

  [[nodiscard]] FlowEditor<DeviceType, Real> editor() const {
    return {*device_, lattice(), shown(), values_};
  }

  template <class Edit> void apply(const Edit& edit) { editor()(edit); }
  void apply(const RestorePockets& /*edit*/) {
    pockets_.restore_mass(array_of(now_), state_.magnitude);
  }
  void apply(const WriteState& write) { write(state()); }
  void apply(const ScalarEdit& edit) { scalars_.edit(lattice(), values_, state_.fed, edit); }
  void apply(const PaintFluid& paint) {
    if (fluids_) {
      fluids_->paint(in_fp32(lattice()), paint);
    }
  }

  /// Brings everything that is derived from the cells up to date.
  void refresh() {
    halos_.start(lattice(), kHaloRows);
    halos_.finish();
    flow_changed();
  }
  void flow_changed() {
    follow_force();
    values_ = boundaries_.template values_from<1>(state_.step)[0];
    beds_stale_ = true;
    stepper_.cells_changed();
  }

  const DeviceType* device_;
  const Geometry* geometry_;
  int nx_, ny_;
  Slab slab_;
  int pitch_;

  Arrays now_ = without_cells(), next_ = without_cells();
  WallStore<DeviceType> walls_{*device_, geometry_->grid(), slab_};
  Halos<DeviceType> halos_{*device_, slab_};
  Stepper stepper_{*device_, *geometry_};
  /// All ranks must take the same steps between two exchanges.
  int most_tiled_scalars_ =
      std::ranges::min(device_->communicator().each(stepper_.most_tiled_scalars()));
  ScalarKernels<DeviceType, Real> scalars_{*device_};
  std::optional<FluidKernels<DeviceType>>
      fluids_; ///< A block has two fluids for all its life, or never.
  std::unique_ptr<MovingBodies<Real>> moving_, first_moving_; ///< The second is only prepared.
  bool next_moves_ = false;
  mutable typename DeviceType::Reducer reducer_{*device_};

  // `prepare` fills the next state, the next walls, the larger cells and the spare table, and
  // leaves the others as they are.
  State state_, next_state_;
  std::optional<typename WallStore<DeviceType>::Update> next_walls_;
  std::vector<Buffer<Real>> larger_cells_; ///< Two arrays, or none if the present ones will do.
  DeviceBoundaries<Real> boundaries_{*device_}, spare_boundaries_{*device_};
  StepValues<Real> values_{}; ///< For the next step.

  PocketKeeper<DeviceType> pockets_{*device_};
  bool pockets_stale_ = true;
  Buffer<BedFlow<Real>> beds_{*device_};
  mutable bool beds_stale_ = true;
};

template <template <class> class Stepper, class DeviceType>
std::unique_ptr<Block> make_device_block(const DeviceType& device, const Geometry& geometry,
                                         Precision precision) {
  if (precision == Precision::fp64) {
    return std::make_unique<DeviceBlock<DeviceType, Stepper<double>, double>>(device, geometry);
  }
  return std::make_unique<DeviceBlock<DeviceType, Stepper<float>, float>>(device, geometry);
}

} // namespace eddyline
