#include "sim/fields/markers.hpp"

#include <map>
#include <ranges>
#include <utility>

namespace eddyline {
namespace {

constexpr int kUsualOnGpu = 6000, kUsualOnCpu = 2500;
constexpr int kTrailLength = 9;
constexpr int kMovesPerReorder = 32;

int trail_length_for(const Scene& scene, int count) {
  return count <= Markers::kCrowd && scene.view.trail != 0.0 ? kTrailLength : 0;
}

std::vector<TracerSource> tracer_sources(const Scene& scene, std::optional<Vec2> cursor) {
  const auto point = [&](Vec2 metres) {
    const Vec2 cells = to_cells(metres, scene.cell_size());
    return Point{float(std::clamp(cells.x, -0.49, scene.domain.nx - 0.51)),
                 float(std::clamp(cells.y, -0.49, scene.domain.ny - 0.51))};
  };
  const Vec2 size = scene.domain.size;
  if (cursor) {
    const Vec2 reach = Vec2{1, 1} * (std::min(size.x, size.y) / 100);
    return {{point(*cursor - reach), point(*cursor + reach), true, 0.12F}};
  }
  std::vector<TracerSource> sources;
  for (int side = 0; side < kSides && scene.view.tracers == TracerRelease::inlet; ++side) {
    if (scene.edges[side].type == EdgeType::inlet && scene.edges[side].speed >= 0) {
      sources.push_back({point({side == kRight ? size.x : 0, side == kTop ? size.y : 0}),
                         point({side == kLeft ? 0 : size.x, side == kBottom ? 0 : size.y}), false,
                         -1});
    }
  }
  if (scene.view.tracers == TracerRelease::everywhere) {
    sources.push_back({point({}), point(size), true, -1});
  }
  for (std::size_t i = 0; i < scene.rakes.size(); ++i) {
    sources.push_back({point(scene.rakes[i].from), point(scene.rakes[i].to), false,
                       std::fmod(0.12F + (0.38F * float(i)), 1.0F)});
  }
  return sources;
}

using Painted = std::map<std::pair<int, int>, SmokeCell>;

/// Adds the cells of a stroke from its point `first` on. Later strokes cover earlier ones.
void paint(const Scene& scene, const SmokeStroke& stroke, std::size_t first, Painted& cells) {
  const double cell = scene.cell_size();
  const double radius = std::max(stroke.radius / cell, 0.6);
  for (std::size_t i = first; i < stroke.points.size(); ++i) {
    const Capsule capsule{to_cells(stroke.points[i == 0 ? 0 : i - 1], cell),
                          to_cells(stroke.points[i], cell), radius + 1};
    const Box box = bounds_of(capsule);
    const auto within = [](double at, int count) { return int(std::clamp(at, 0.0, count - 1.0)); };
    for (int y = within(box.low.y, scene.domain.ny); y <= within(box.high.y, scene.domain.ny);
         ++y) {
      for (int x = within(box.low.x, scene.domain.nx); x <= within(box.high.x, scene.domain.nx);
           ++x) {
        const double inside =
            radius + 0.5 - distance_to_segment({double(x), double(y)}, capsule.a, capsule.b);
        if (const auto cover = float(std::min(inside, 1.0)); cover > 0) {
          SmokeCell& smoke = cells[{y, x}];
          smoke = cover >= smoke.cover ? SmokeCell{{x, y}, float(stroke.hue), cover} : smoke;
        }
      }
    }
  }
}

std::shared_ptr<const Buffer<SmokeCell>> uploaded(const Device& device, const Painted& painted) {
  const auto values = std::views::values(painted);
  return std::make_shared<Buffer<SmokeCell>>(device, std::vector(values.begin(), values.end()));
}

} // namespace

double marker_bytes(const Scene& scene) {
  const int count =
      scene.view.tracers != TracerRelease::off ? scene.view.tracer_count.value_or(kUsualOnGpu) : 0;
  const double per_tracer = 90 + (sizeof(Point) * double(trail_length_for(scene, count)));
  const double per_cell =
      scene.view.smoke != SmokeRelease::off ? (2 * sizeof(SmokeColor)) + sizeof(Point) : 0;
  return (count * per_tracer) + (per_cell * scene.domain.nx * scene.domain.ny);
}

Markers Markers::prepared(const Device& device, const Scene& scene,
                          std::optional<Vec2> cursor) const {
  const int usual = device.kind() == DeviceKind::cuda ? kUsualOnGpu : kUsualOnCpu;
  // A flow that was saved on another kind of device keeps its number of tracers.
  const int count = scene.view.tracer_count.value_or(tracers_ ? state_.tracer_count : usual);
  Markers next = *this;
  next.prepare_tracers(device, scene, count, cursor);
  next.prepare_smoke(device, scene);
  return next;
}

Markers Markers::resumed(const Device& device, const Scene& scene, const State& state) const {
  Markers next = *this;
  next.prepare_tracers(device, scene, state.tracer_count, {});
  next.state_ = next.tracers_ ? state : State{};
  return next;
}

void Markers::prepare_tracers(const Device& device, const Scene& scene, int count,
                              std::optional<Vec2> cursor) {
  const bool same = std::exchange(release_, scene.view.tracers) == scene.view.tracers &&
                    count == state_.tracer_count && trail_length_ == trail_length_for(scene, count);
  if (!same) {
    tracers_.reset();
    state_ = {};
  }
  if (release_ == TracerRelease::off) {
    return;
  }
  if (!tracers_) {
    trail_length_ = trail_length_for(scene, count);
    tracers_ = make_tracers(device, grid_of(scene), count, trail_length_);
    state_.tracer_count = count;
    tracers_are_new_ = true;
  }
  if (auto sources = tracer_sources(scene, cursor);
      !tracer_sources_ || sources != listed_sources_) {
    tracer_sources_ = std::make_shared<Buffer<TracerSource>>(device, sources);
    listed_sources_ = std::move(sources);
  }
}

void Markers::prepare_smoke(const Device& device, const Scene& scene) {
  const bool same = std::exchange(smoke_release_, scene.view.smoke) == scene.view.smoke &&
                    strokes_ == scene.smoke;
  if (smoke_release_ == SmokeRelease::off) {
    smoke_.reset();
    steady_smoke_.reset();
    strokes_.clear();
    return;
  }
  if (same) {
    return;
  }
  if (!smoke_) {
    smoke_ = with_concrete(device, [&](auto& on) { return make_smoke_on(on, grid_of(scene)); });
  }
  Painted steady;
  Painted added;
  for (const SmokeStroke& stroke : scene.smoke) {
    const auto earlier = std::ranges::find(strokes_, stroke.name, &SmokeStroke::name);
    paint(scene, stroke, earlier != strokes_.end() ? earlier->points.size() : 0, added);
    if (stroke.steady) {
      paint(scene, stroke, 0, steady);
    }
  }
  steady_smoke_ = uploaded(device, steady);
  new_smoke_ = uploaded(device, added);
  strokes_ = scene.smoke;
}

void Markers::start(const Block& block) {
  if (tracers_) {
    tracers_->set_sources(tracer_sources_->span());
  }
  if (std::exchange(tracers_are_new_, false)) {
    tracers_->scatter(block.view());
  }
  if (const Shared<SmokeCell> cells = std::exchange(new_smoke_, {})) {
    smoke_->add(cells->span());
  }
}

void Markers::move(const Scene& scene, const AnyFlowView& flow, const StepClock& clock) {
  if (smoke_ && clock.steps % kSmokeSteps == 0) {
    smoke_->add(steady_smoke_->span());
    smoke_->move(flow, kSmokeSteps, smoke_release_ == SmokeRelease::inlet);
  }
  if (!tracers_) {
    return;
  }
  const double seconds = kTracerSteps * clock.time_step;
  // Tracers that are born everywhere have short lives, so that no part of the picture empties.
  const double life = crossing_time(scene) * (release_ == TracerRelease::everywhere ? 0.3 : 1.6);
  state_.trail_age += seconds;
  if (trail_length_ > 0 && state_.trail_age >= trail_seconds(scene) / (trail_length_ - 1)) {
    state_.trail_head = (state_.trail_head + 1) % trail_length_;
    state_.trail_age = 0;
  }
  const std::int64_t moves = clock.steps / kTracerSteps;
  tracers_->move(flow, {kTracerSteps, float(std::min(seconds / life, 0.5)),
                        static_cast<std::uint32_t>(moves), state_.trail_head});
  if (moves % kMovesPerReorder == 0) {
    tracers_->reorder();
  }
}

std::vector<std::span<std::byte>> Markers::arrays() {
  std::vector<std::span<std::byte>> arrays;
  if (tracers_) {
    arrays = tracers_->state();
  }
  if (smoke_) {
    arrays.push_back(smoke_->state());
  }
  return arrays;
}

std::vector<std::span<const std::byte>> Markers::arrays() const {
  const std::vector<std::span<std::byte>> all = Markers(*this).arrays(); // A copy shares them.
  return {all.begin(), all.end()};
}

std::size_t Markers::bytes() const {
  return (tracers_ ? tracers_->bytes() : 0) + (smoke_ ? smoke_->bytes() : 0);
}

} // namespace eddyline
