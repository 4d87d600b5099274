#include "sim/fields/markers.hpp"

#include "sim/bodies/geometry.hpp"
#include "sim/scene/units.hpp"

#include <map>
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

/// Adds a stroke's cells, from one of its points on. Later strokes cover earlier ones.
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
          SmokeCell& dyed = cells[{y, x}];
          dyed = cover >= dyed.cover ? SmokeCell{{x, y}, float(stroke.hue), cover} : dyed;
        }
      }
    }
  }
}

std::vector<SmokeCell> listed(const Painted& painted) {
  std::vector<SmokeCell> cells;
  cells.reserve(painted.size());
  for (const auto& [place, cell] : painted) {
    cells.push_back(cell);
  }
  return cells;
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

void Markers::follow(const Machine& machine, const Scene& scene, const Backend& flow,
                   std::optional<Vec2> cursor) {
  const int usual = machine.kind() == DeviceKind::cuda ? kUsualOnGpu : kUsualOnCpu;
  // A flow that was saved on another device keeps its number.
  follow_tracers(machine, scene, flow,
                 scene.view.tracer_count.value_or(tracers_ ? state_.tracer_count : usual), cursor);
  follow_smoke(machine, scene);
}

void Markers::resume(const Machine& machine, const Scene& scene, const Backend& flow,
                   const State& state) {
  follow_tracers(machine, scene, flow, state.tracer_count, {});
  state_ = tracers_ ? state : State{};
}

void Markers::follow_tracers(const Machine& machine, const Scene& scene, const Backend& flow,
                           int count, std::optional<Vec2> cursor) {
  const bool same = std::exchange(release_, scene.view.tracers) == scene.view.tracers &&
                    count == state_.tracer_count && trail_length_ == trail_length_for(scene, count);
  if (!same) {
    tracers_.reset();
    state_ = {};
  }
  if (release_ == TracerRelease::off) {
    return;
  }
  const bool fresh = !tracers_;
  if (fresh) {
    trail_length_ = trail_length_for(scene, count);
    tracers_ = machine.make_tracers(grid_of(scene), count, trail_length_);
    state_.tracer_count = count;
  }
  tracers_->set_sources(tracer_sources(scene, cursor));
  if (fresh) {
    tracers_->scatter(flow);
  }
}

void Markers::follow_smoke(const Machine& machine, const Scene& scene) {
  if (scene.view.smoke == SmokeRelease::off) {
    smoke_.reset();
    smoke_release_.reset();
    strokes_.clear();
    return;
  }
  if (!smoke_) {
    smoke_ = machine.make_smoke(grid_of(scene));
  }
  if (smoke_release_ == scene.view.smoke && strokes_ == scene.smoke) {
    return;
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
  smoke_->set_sources(listed(steady), scene.view.smoke == SmokeRelease::inlet);
  smoke_->add(listed(added));
  smoke_release_ = scene.view.smoke;
  strokes_ = scene.smoke;
}

void Markers::move(const Scene& scene, const Backend& flow, std::int64_t step, double time_step,
                 double blend) {
  if (smoke_ && step % kSmokeSteps == 0) {
    smoke_->move(flow, blend, kSmokeSteps);
  }
  if (!tracers_) {
    return;
  }
  const double seconds = kTracerSteps * time_step;
  // Those that are born anywhere live briefly, so that no part of the picture empties.
  const double life = crossing_time(scene) * (release_ == TracerRelease::everywhere ? 0.3 : 1.6);
  state_.trail_age += seconds;
  if (trail_length_ > 0 && state_.trail_age >= trail_seconds(scene) / (trail_length_ - 1)) {
    state_.trail_head = (state_.trail_head + 1) % trail_length_;
    state_.trail_age = 0;
  }
  const std::int64_t moves = step / kTracerSteps;
  tracers_->move(flow, {blend, kTracerSteps, float(std::min(seconds / life, 0.5)),
                        static_cast<std::uint32_t>(moves), state_.trail_head});
  if (moves % kMovesPerReorder == 0) {
    tracers_->reorder();
  }
}

std::vector<DeviceArray> Markers::arrays() const {
  std::vector<DeviceArray> arrays = tracers_ ? tracers_->state() : std::vector<DeviceArray>{};
  if (smoke_) {
    std::ranges::copy(smoke_->state(), std::back_inserter(arrays));
  }
  return arrays;
}

std::size_t Markers::bytes() const {
  return (tracers_ ? tracers_->bytes() : 0) + (smoke_ ? smoke_->bytes() : 0);
}

} // namespace eddyline
