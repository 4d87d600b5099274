#include "sim/lattice/cuda/tiling.cuh"

#include <chrono>
#include <cstdlib>

namespace eddyline::cuda {
namespace {

/// Seconds per call: the best of a few timings, each long enough to hide the synchronisation cost.
double seconds_for(const Device& device, const std::function<void()>& work) {
  constexpr double kEnough = 2e-4;
  const auto timed = [&](int calls) {
    device.finish();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) {
      work();
    }
    device.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  const double first = std::min(timed(1), timed(1));
  const auto calls = static_cast<int>(kEnough / first) + 1;
  return first > 10 * kEnough ? first : std::min(timed(calls), timed(calls));
}

} // namespace

template <class Real>
void Tiling<Real>::prepare(const Geometry& geometry, const Pass<Real>& pass,
                           const std::function<void()>& single_step) {
  const Relaxation<Real>& relaxation = pass.lattice.relaxation;
  const std::pair model{relaxation.collision, relaxation.extras};
  if (current_ && model == model_) {
    return;
  }
  // The edges count as walls, so that the first brush strokes do not trigger a new trial.
  const auto walls = static_cast<std::int64_t>(geometry.held_wall_cells()) +
                     edge_cell_count(geometry.grid().nx, geometry.slab().own.count());
  if (model != model_ || walls > 2 * walls_at_trial_ || 2 * walls < walls_at_trial_) {
    hold_trial(geometry, pass, single_step);
    model_ = model;
    walls_at_trial_ = walls;
  }
  plan(geometry, relaxation);
  current_ = true;
}

template <class Real>
void Tiling<Real>::hold_trial(const Geometry& geometry, const Pass<Real>& pass,
                              const std::function<void()>& single_step) {
  std::vector<Way> ways;
  for (const bool strips : {true, false}) {
    for (const PatchShape& shape : shapes_) {
      ways.push_back({shape, strips});
    }
  }
  if (const char* forced = secure_getenv("EDDYLINE_TILING")) {
    way_ = ways[std::strtoul(forced, nullptr, 10) % ways.size()];
    return;
  }
  // Patches without strips can be faster only on a grid too small to repay the strips' start-up.
  constexpr int kMostRounds = 16;
  const Phase phase(*device_, "tiling trial");
  Pass<Real> steady = pass; // Most of a run comes after its ramps.
  steady.steady = true;
  Way best = way_;
  double least = 1e300;
  for (const Way& way : ways) {
    const PatchShape& shape = way.shape;
    if (way.strips || std::int64_t{geometry.held_tiles().count} * kTileCells <=
                          std::int64_t{kMostRounds} * shape.resident * shape.width * shape.height) {
      way_ = way;
      plan(geometry, pass.lattice.relaxation);
      const double seconds = seconds_for(*device_, [&] { launch(steady); });
      if (seconds < least) {
        least = seconds;
        best = way;
      }
    }
  }
  way_ = best;
  pays_ = !single_step || least < kPassDepth<Real> * seconds_for(*device_, single_step);
}

template <class Real>
void Tiling<Real>::plan(const Geometry& geometry, const Relaxation<Real>& relaxation) {
  const int resident = resident_strips(relaxation);
  const TilePlan tiles = plan_tiles(geometry, kPassDepth<Real>, way_.strips ? resident : 0, part_,
                                    {kStripWidth<Real>, way_.shape.width, way_.shape.height});
  patches_.assign(tiles.general);
  strips_.assign(tiles.strips);
  patch_count_ = static_cast<int>(tiles.general.size());
  strip_count_ = static_cast<int>(tiles.strips.size());

  const std::int64_t cells = device_->updates_per_launch(sizeof(Real)) / kPassDepth<Real>;
  int tallest = 1;
  for (const CellRange& strip : tiles.strips) {
    tallest = std::max(tallest, strip.height());
  }
  const auto rounds = static_cast<int>(cells / (kStripWidth<Real> * tallest) / resident);
  strips_per_launch_ = std::max(rounds, 1) * resident;
  patches_per_launch_ = static_cast<int>(cells / (4 * way_.shape.width * way_.shape.height));
}

/// Both kernels read one field and write different parts of the other, so they run together.
template <class Real> void Tiling<Real>::launch(const Pass<Real>& pass) {
  const cudaStream_t stream = strip_count_ > 0 ? side_.fork(device_->stream()) : device_->stream();
  for (int first = 0; first < patch_count_; first += patches_per_launch_) {
    const Phase phase(*device_, "patches");
    launch_patches(pass, patches_.data() + first,
                   std::min(patches_per_launch_, patch_count_ - first), way_.shape, stream);
  }
  for (int first = 0; first < strip_count_; first += strips_per_launch_) {
    const Phase phase(*device_, "wavefront");
    launch_wavefront(pass, strips_.data() + first,
                     std::min(strips_per_launch_, strip_count_ - first), device_->stream());
  }
  if (strip_count_ > 0) {
    side_.join();
  }
}

template class Tiling<float>;
template class Tiling<double>;

} // namespace eddyline::cuda
