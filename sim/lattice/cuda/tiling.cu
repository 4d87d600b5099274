#include "sim/lattice/cuda/tiling.cuh"

#include <chrono>
#include <cstdlib>
#include <utility>

namespace eddyline::cuda {
namespace {

/// Seconds per call: the better of two timings, each long enough to hide the synchronisation cost.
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
  constexpr int kCalls =
      8; // The same for every way, which then all bear the same share of that cost.
  return first > kEnough ? first : std::min(timed(kCalls), timed(kCalls));
}

template <class Real> bool fits(const PatchRoom<Real>& room, int width) {
  return room.tallest(width) >= width / 4;
}

} // namespace

template <class Real> int Tiling<Real>::most_scalars(const CudaDevice& device) {
  if (!kTilesScalars<Real>) {
    return 0;
  }
  Boundaries<Real> worst{}; // It has no cells, so every patch touches all four edges.
  worst.any_porous = true;
  const auto fit = [&](ScalarSet scalars) {
    return int{fits(PatchRoom<Real>(device, 1, worst, scalars), kTileSide)};
  };
  return fit({true, false}) + fit({true, true});
}

template <class Real>
void Tiling<Real>::prepare(const Geometry& geometry, const Pass<Real>& pass,
                           const std::function<void()>& single_step) {
  const Relaxation<Real>& relaxation = pass.lattice.field.relaxation;
  const Boundaries<Real>& b = pass.lattice.boundaries;
  const std::tuple kind{relaxation.collision,
                        relaxation.extras,
                        b.any_porous,
                        b.periodic_x(),
                        b.periodic_y(),
                        pass.lattice.field.scalars,
                        pass.lattice.field.lift.acts()};
  if (current_ && kind == kind_) {
    return;
  }
  // The edges count as walls, so that the first brush strokes do not trigger a new trial.
  const auto walls = static_cast<std::int64_t>(geometry.held_wall_cells()) +
                     edge_cell_count(geometry.grid().nx, geometry.slab().own.count());
  if (kind != kind_ || walls > 2 * walls_at_trial_ || 2 * walls < walls_at_trial_) {
    hold_trial(geometry, pass, single_step);
    kind_ = kind;
    walls_at_trial_ = walls;
  }
  plan(geometry, pass.lattice);
  current_ = true;
}

template <class Real>
void Tiling<Real>::hold_trial(const Geometry& geometry, const Pass<Real>& pass,
                              const std::function<void()>& single_step) {
  const Lattice<Real>& lattice = pass.lattice;
  const bool has_strips = device_->lanes() == 1 && resident_strips(*device_, lattice.field) > 0;
  std::vector<Way> ways;
  for (const bool strips : {true, false}) {
    for (const auto& [blocks, width] :
         {std::pair{1, 16}, {1, 32}, {1, 48}, {1, 64}, {1, 80}, {2, 32}, {2, 64}}) {
      if ((has_strips || !strips) &&
          fits(PatchRoom<Real>(*device_, blocks, lattice.boundaries, lattice.field.scalars),
               width)) {
        ways.push_back({blocks, width, strips});
      }
    }
  }
  if (const char* forced = secure_getenv("EDDYLINE_TILING")) {
    const unsigned long number = std::strtoul(forced, nullptr, 10);
    way_ = ways[number % ways.size()];
    way_.strips_first = number % 3 == 1;
    return;
  }
  // Nothing can be timed beside other queues. Wide patches waste the least.
  if (device_->lanes() > 1) {
    way_ = std::ranges::max(
        ways, {}, [](const Way& way) { return way.width > 64 ? 0 : way.width - way.blocks; });
    return;
  }
  // Strips need a grid that is large enough to repay their start-up, and a very large one needs
  // them.
  const std::int64_t cells_each = std::int64_t{geometry.held_tiles().count} * kTileCells /
                                  attribute(cudaDevAttrMultiProcessorCount);
  std::erase_if(ways, [&](const Way& way) {
    return way.strips ? cells_each < 1 << 10 : has_strips && cells_each > 1 << 14;
  });

  const Phase phase(*device_, "tiling trial");
  Pass<Real> steady = pass; // Most of a run comes after its ramps.
  steady.changing = {};

  Way best = way_;
  double least = 1e300;
  const auto attempt = [&](Way way) {
    way_ = way;
    plan(geometry, lattice);
    const double seconds = seconds_for(*device_, [&] { launch(steady, false); });
    if (seconds < least) {
      least = seconds;
      best = way;
    }
  };
  std::ranges::for_each(ways, attempt);
  if (best.strips) {
    attempt({best.blocks, best.width, true, true});
  }
  way_ = best;
  pays_ = !single_step || least < kPassDepth<Real> * seconds_for(*device_, single_step);
}

template <class Real>
void Tiling<Real>::plan(const Geometry& geometry, const Lattice<Real>& lattice) {
  // One round of strips must fit a launch.
  const std::int64_t cells = device_->updates_per_launch(sizeof(Real)) / kPassDepth<Real>;
  const int resident = std::max(resident_strips(*device_, lattice.field), 1);
  const auto strip_rows = static_cast<int>(
      std::clamp<std::int64_t>(cells / kStripWidth<Real> / resident, 64, 2560 / sizeof(Real)));
  const PatchRoom<Real> room(*device_, way_.blocks, lattice.boundaries, lattice.field.scalars);
  TilePlan tiles =
      plan_tiles(geometry, kPassDepth<Real>, part_,
                 {way_.strips ? kStripWidth<Real> : 0, [&](int) { return strip_rows; }, resident},
                 {way_.width, [&](int width) { return room.tallest(width); }, room.resident()});

  // A long queue of patches runs several per cent faster if those at an edge go first. A short one
  // runs slower.
  const CellRange inside = CellRange{0, 0, geometry.grid().nx, geometry.grid().ny}.grown(-1);
  if (std::ssize(tiles.general) > 8 * room.resident()) {
    std::ranges::stable_partition(
        tiles.general, [&](const CellRange& patch) { return patch.within(inside) != patch; });
  }
  needs_ = room.needs_of(tiles.general);
  patches_.assign(tiles.general);
  strips_.assign(tiles.strips);
  patch_count_ = static_cast<int>(tiles.general.size());
  strip_count_ = static_cast<int>(tiles.strips.size());

  int tallest = 1;
  for (const CellRange& strip : tiles.strips) {
    tallest = std::max(tallest, strip.height());
  }
  // A launch takes whole rounds of strips, if even one round fits.
  const auto fitting = static_cast<int>(cells / (kStripWidth<Real> * tallest));
  strips_per_launch_ = fitting >= resident ? fitting / resident * resident : std::max(fitting, 1);
  patches_per_launch_ = static_cast<int>(std::max<std::int64_t>(cells / (2 * needs_.cells), 1));
}

/// Both kernels read one field and write different parts of the other, so they run together: in one
/// stream if kernels can start early, and otherwise in two.
template <class Real> void Tiling<Real>::launch(const Pass<Real>& pass, bool joins) {
  const bool forks = strip_count_ > 0 && !device_->starts_early();
  const cudaStream_t stream =
      forks ? (side_ ? *side_ : side_.emplace()).fork(device_->stream()) : nullptr;

  const auto strips = [&] {
    for (int first = 0; first < strip_count_; first += strips_per_launch_) {
      const Phase phase(*device_, "wavefront");
      const int count = std::min(strips_per_launch_, strip_count_ - first);
      launch_wavefront(*device_, pass, {strips_.data() + first, count, std::exchange(joins, true)});
    }
  };
  if (way_.strips_first) {
    strips();
  }
  for (int first = 0; first < patch_count_; first += patches_per_launch_) {
    const Phase phase(*device_, "patches");
    const int count = std::min(patches_per_launch_, patch_count_ - first);
    launch_patches(*device_, pass,
                   {patches_.data() + first, count, std::exchange(joins, true), stream}, needs_);
  }
  if (!way_.strips_first) {
    strips();
  }
  if (forks) {
    side_->join();
  }
}

template class Tiling<float>;
template class Tiling<double>;

} // namespace eddyline::cuda
