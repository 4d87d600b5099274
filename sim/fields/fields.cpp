#include "sim/fields/fields.hpp"
#include "sim/scene/heat.hpp"

#include <utility>

namespace eddyline {

using Asking = Questions::Asking;

Fields::Fields(const Flow& flow)
    : flow_(flow),
      kernels_(with_concrete(flow.device, [](auto& on) { return make_field_kernels_on(on); })) {
  const Grid& grid = flow.geometry.grid();
  const auto along = [&](int cells) { return ((cells - 1) >> watched_.shift) + 1; };
  while (std::int64_t{along(grid.nx)} * along(grid.ny) >
         std::max<std::int64_t>(grid.cells() / 12, 4096)) {
    ++watched_.shift;
  }
  watched_velocities_.reserve(std::size_t(along(grid.nx)) * watched_rows().count());
  watched_ = {watched_velocities_.data(), watched_.shift, along(grid.nx), watched_rows().y0};
}

Rows Fields::watched_rows() const { return flow_.geometry.slab().own.every(1 << watched_.shift); }

/// `work(to)` writes `count` values in the device's memory.
template <class T, class Work>
void Fields::fill(std::size_t count, T* out, Memory where, const Work& work) const {
  if (where == Memory::device || flow_.device.kind() == DeviceKind::cpu) {
    work(out);
    return;
  }
  staged_.reserve(count * sizeof(T));
  work(reinterpret_cast<T*>(staged_.data()));
  flow_.device.copy(out, staged_.data(), count * sizeof(T));
}

/// On each rank, `work(to)` writes `width` values for each of that rank's lines. Rank 0 gets all.
template <class T, class Work>
void Fields::collect(Rows lines, std::size_t width, T* out, Memory where, const Work& work) const {
  const Communicator& ranks = flow_.device.communicator();
  if (ranks.size() == 1) {
    fill(width * lines.count(), out, where, work);
    return;
  }
  std::vector<T> values(width * lines.count());
  fill(values.size(), values.data(), Memory::host, work);
  values = ranks.join(values, false);
  flow_.device.copy(out, values.data(), values.size() * sizeof(T));
}

/// The same for a window. `work(part, to)` gets this rank's part of it.
template <class T, class Work>
void Fields::collect(const ViewWindow& window, T* out, Memory where, const Work& work) const {
  if (!flow_.levels[window.level].is_split()) {
    if (flow_.device.communicator().is_root()) {
      fill(window.count(), out, where, [&](T* to) { work(window, to); });
    }
    return;
  }
  const Slab& slab = flow_.levels.shown(window.level).slab();
  Rows own = slab.own.every(window.stride, window.y0);
  own.y1 = slab.own.y1 == slab.ny ? window.height : own.y1; // Lines past the top repeat its row.
  own = own.within({0, window.height});
  ViewWindow part = window;
  part.y0 += own.y0 * window.stride;
  part.height = own.count();
  collect(own, window.width, out, where, [&](T* to) { work(part, to); });
}

void Fields::sample(const Formula& formula, const ViewWindow& window, ViewSample* out,
                    Memory where) const {
  const FieldRequest request{formula, window};
  const Asking asking(questions_, Question::field, std::span(&request, 1));
  const DerivedArrays derived = window.level == 0
                                    ? DerivedArrays{averages_.data(), float(average_count_),
                                                    poisson_.view(formula.a), flow_.speed()}
                                    : DerivedArrays{};
  collect(window, out, where, [&](const ViewWindow& part, ViewSample* to) {
    kernels_->sample(flow_.levels[window.level].block->view(), derived, formula, part, to);
  });
}

void Fields::sample_velocity(const ViewWindow& window, Point* out, Memory where) const {
  const Asking asking(questions_, Question::velocity, std::span(&window, 1));
  collect(window, out, where, [&](const ViewWindow& part, Point* to) {
    kernels_->velocity(flow_.levels[window.level].block->view(), part, to);
  });
}

void Fields::draw_arrows(const SeedGrid& seeds, LineVertex* out, Memory where) const {
  const Asking asking(questions_, Question::arrows, std::span(&seeds, 1));
  // Rounding may give a rank a seed that is one row outside its slab. Its halo covers that.
  const Slab& slab = flow_.geometry.slab();
  const auto first_from = [&](int y) {
    const double line = std::ceil((y / double(seeds.spacing)) - 0.5) - seeds.first_row;
    return y == slab.ny ? seeds.rows : int(std::clamp(line, 0.0, double(seeds.rows)));
  };
  const Rows lines{first_from(slab.own.y0), first_from(slab.own.y1)};
  SeedGrid part = seeds;
  part.first_row += lines.y0;
  part.rows = lines.count();
  collect(lines, std::size_t(seeds.columns) * FieldKernels::kArrowVertices, out, where,
          [&](LineVertex* to) { kernels_->arrows(view(), part, to); });
}

std::vector<CellSample> Fields::at_cells(std::span<const LevelCell> cells) const {
  const Asking asking(questions_, Question::cells, cells);
  queue_.open(std::nullopt, cells, 1);
  queue_sample(queue_);
  return queue_.fetch().flow;
}

std::vector<PointFlow> Fields::at_points(std::span<const SamplePoint> points) const {
  const Asking asking(questions_, Question::points, points);
  const bool on_walls = !points.empty() && points[0].outward != Vec2{};
  const Stencils stencils(flow_.scene, flow_.levels, points, Stencils::kAnyDepth,
                          on_walls ? flow_.moving_bodies().poses : Poses{});
  return stencils.fit(at_cells(stencils.cells()), flow_.units(),
                      still_pressure(flow_.scene, flow_.clock.time()));
}

std::vector<Load> Fields::loads() const {
  const Asking asking(questions_, Question::loads);
  queue_.open(SumCounts{flow_.geometry.slot_count(), port_count(flow_.scene)}, {}, 1);
  queue_sample(queue_);
  const std::vector<Load> loads = queue_.fetch().loads;
  return {loads.begin() + load_index(0), loads.end()};
}

void Fields::update_poisson() const {
  const Asking asking(questions_, Question::poisson);
  poisson_.update();
}

void Fields::fill_idle_cells() const {
  const Asking asking(questions_, Question::idle_cells);
  flow_.levels.fill_idle_cells();
}

std::int64_t Fields::on_root(const std::function<std::int64_t()>& work) const {
  return questions_.on_root(work, [this](const Questions::Message& message) { answer(message); });
}

void Fields::answer(const Questions::Message& message) const {
  switch (message.question) {
  case Question::field: {
    const auto [formula, window] = message.as<FieldRequest>()[0];
    return sample(formula, window, nullptr, Memory::host);
  }
  case Question::velocity:
    return sample_velocity(message.as<ViewWindow>()[0], nullptr, Memory::host);
  case Question::arrows:
    return draw_arrows(message.as<SeedGrid>()[0], nullptr, Memory::host);
  case Question::cells:
    return void(at_cells(message.as<LevelCell>()));
  case Question::points:
    return void(at_points(message.as<SamplePoint>()));
  case Question::loads:
    return void(loads());
  case Question::state:
    return void(read_band(message.as<SavedRows>()[0]));
  case Question::hash:
    return void(state_hash());
  case Question::poisson:
    return update_poisson();
  case Question::idle_cells:
    return fill_idle_cells();
  case Question::none:
    return;
  }
}

void Fields::sample_in_si(const Formula& formula, const InSi& in_si, float* out, int stride) const {
  const auto [nx, ny, periodic_x, periodic_y] = flow_.geometry.grid();
  const int rows = std::clamp((1 << 20) / nx, 1, ny);
  staged_.reserve(sizeof(ViewSample) * nx * rows);
  auto* samples = reinterpret_cast<ViewSample*>(staged_.data());
  for (int y = 0; y < ny; y += rows) {
    const ViewWindow band{0, y, 1, nx, std::min(rows, ny - y)};
    sample(formula, band, samples, Memory::device);
    kernels_->convert(samples, band, in_si, out + (std::ptrdiff_t{y} * nx * stride), stride);
  }
}

void Fields::draw_streamlines(const SeedGrid& seeds, LineVertex* out, Memory where) const {
  fill(seeds.count() * FieldKernels::kStreamlineVertices, out, where,
       [&](LineVertex* to) { kernels_->streamlines(view(), seeds, to); });
}

void Fields::draw_tracers(LineVertex* out, Memory where) const {
  const Markers::State& state = markers_.state();
  fill(std::size_t(state.tracer_count) * (markers_.trail_length() + 1), out, where,
       [&](LineVertex* to) { markers_.tracers()->draw(state.trail_head, to); });
}

void Fields::splat_tracers(const PixelGrid& pixels, SmokeColor* out, Memory where) const {
  fill(std::size_t(pixels.width) * pixels.height, out, where,
       [&](SmokeColor* to) { markers_.tracers()->splat(pixels, to); });
}

void Fields::sample_smoke(const ViewWindow& window, SmokeColor* out, Memory where) const {
  fill(window.count(), out, where,
       [&](SmokeColor* to) { markers_.sample_smoke(view(), flow_.clock, window, to); });
}

std::pair<Totals, EdgeFluxes> Fields::totals() {
  const Communicator& ranks = flow_.device.communicator();
  std::function<EdgeFluxes()> fluxes;
  Totals totals;
  flow_.device.side_by_side([&] { fluxes = flow_.block.start_edge_fluxes(); },
                            [&] { totals = ranks.merged(kernels_->totals(view(), watched_)); });
  totals.density += std::exchange(totals.density_rest, 0);
  return {totals, ranks.merged(fluxes())};
}

ScalarTotals Fields::scalar_totals() const {
  ScalarTotals totals =
      flow_.device.communicator().merged(flow_.block.scalar_totals(scale_of(flow_.scene, kDye)));
  totals.dye += std::exchange(totals.dye_rest, 0);
  return totals;
}

std::vector<double> Fields::wall_leaks() {
  queue_.open(SumCounts{flow_.geometry.slot_count(), port_count(flow_.scene), true}, {}, 1);
  queue_sample(queue_);
  const std::vector<PortFlow> ports = queue_.fetch().ports;
  std::vector<double> leaks(flow_.geometry.slot_count());
  std::ranges::transform(
      std::span(ports).last(leaks.size()), leaks.begin(),
      [](const PortFlow& port) { return std::isnan(port.density) ? 0 : port.density; });
  return leaks;
}

void Fields::average(std::int64_t count) {
  if (count > 0) {
    averages_.reserve(std::size_t(flow_.scene.domain.nx) * flow_.geometry.slab().own.count());
    kernels_->average(view(), averages_.data(), count);
  } else {
    averages_.reset();
  }
  average_count_ = count;
}

std::size_t Fields::bytes() const {
  return flow_.levels.bytes() + watched_velocities_.bytes() + averages_.bytes() + staged_.bytes() +
         poisson_.bytes() + markers_.bytes();
}

} // namespace eddyline
