// In plain fluid each value is read once, so a step can write over what it reads. A run of one
// population then stays in the same cache lines for the whole pass, and streaming only changes
// which cells it stands for.
#include "sim/lattice/cpu/wavefront.hpp"

#include "sim/device/cpu/simd.hpp"

namespace eddyline::cpu {
namespace {

template <class Real> constexpr int kLine = kLineBytes / sizeof(Real);

/// Three rows of the lattice in memory.
template <class Real> struct Stored {
  std::array<Real*, 3> rows; ///< The rows for the populations with cy = -1, 0 and +1.
  std::ptrdiff_t pitch;
  [[nodiscard]] EDDY_INLINE Real& at(int q, std::ptrdiff_t x) const {
    return rows[1 + cy(q)][(q * pitch) + x];
  }
};

/// The runs that one step of one row reads and writes.
template <class Real> struct Held {
  /// An eastward run would be written just ahead of where it is read, so it moves back by a cache
  /// line at each step. It is last in its slot, which has spare room for these moves.
  static constexpr int kPitch = kStripWidth<Real> + (2 * kPassDepth) + kLine<Real>;
  static constexpr int kSlot = (3 * kPitch) + ((kPassDepth + 1) * kLine<Real>);
  /// A run with cy = -1 is needed for one row of the walk. A run with cy = 0 is needed for one more
  /// row at each step, and a run with cy = +1 for two more.
  static constexpr int kSlots = 1 + (3 * kPassDepth);

  std::array<Real*, 3> slots;
  std::ptrdiff_t room; ///< How far the eastward runs can still move back.

  /// The runs that `substep` writes when the walk is at row `front`.
  Held(Real* memory, int front, int substep)
      : slots{memory, memory + ((1 + ((front - substep) % kPassDepth)) * kSlot),
              memory + ((1 + kPassDepth + ((front - (2 * substep)) % (2 * kPassDepth))) * kSlot)},
        room((kPassDepth - substep) * kLine<Real>) {}

  [[nodiscard]] EDDY_INLINE Real& at(int q, std::ptrdiff_t x) const {
    return slots[1 + cy(q)][((1 + cx(q)) * kPitch) + (cx(q) > 0 ? room : 0) + x];
  }
  /// The same runs as the previous substep left them, starting at cell `x`.
  [[nodiscard]] Held before(int x) const {
    Held earlier = *this;
    earlier.slots = {slots[0] + x, slots[1] + x, slots[2] + x};
    earlier.room += kLine<Real>;
    return earlier;
  }
};

/// Steps the cache line of cells from `first`, and calls `put(q, i, value)` for the i-th of them.
template <class M, class Real, class From, class Put>
EDDY_INLINE void step_line(M model, const Relaxation<Real>& relaxation, const From& from,
                           std::ptrdiff_t first, const Put& put) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
  for (int i = 0; i < kLine<Real>; ++i) {
    Populations<Real> f =
        pull<Real>([&](int q, int dx, int) { return from.at(q, first + i + dx); });
    collide(model, f, relaxation);
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      put(q, i, f[q]);
    }
  }
}

/// `ahead(x)` is called once for each cache line of cells.
template <class M, class Real, class From, class Ahead>
EDDY_INLINE void step_run(M model, const Relaxation<Real> relaxation, const From from,
                          const Held<Real> to, int count, const Ahead& ahead) {
  for (std::ptrdiff_t x = 0; x < count; x += kLine<Real>) {
    ahead(x);
    step_line(model, relaxation, from, x, [&](int q, int i, Real f) { to.at(q, x + i) = f; });
  }
}

/// Like `step_run`, for the last substep, whose results bypass the caches.
template <class Vectors, class M, class Real, class Ahead>
EDDY_INLINE void step_out(M model, const Relaxation<Real> relaxation, const Held<Real> from,
                          const Stored<Real> to, int count, const Ahead& ahead) {
  for (std::ptrdiff_t x = 0; x < count; x += kLine<Real>) {
    ahead(x);
    alignas(kLineBytes) std::array<std::array<Real, kLine<Real>>, kDirections> lines{};
    step_line(model, relaxation, from, x, [&](int q, int i, Real f) { lines[q][i] = f; });
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      Vectors::stream_line(&to.at(q, x), lines[q].data());
    }
  }
}

template <class Vectors, class M, class Real>
EDDY_INLINE void walk(M model, const Pass<Real>& pass, const CellRange& strip, Real* memory) {
  const PopulationArray<Real>& field = pass.lattice.field;
  const Relaxation<Real>& relaxation = pass.lattice.relaxation;
  const CellRange halo = strip.grown(kPassDepth);
  const auto source = [&](int y) { return field.row(std::min(y, halo.y1 - 1)) + halo.x0; };
  // Substep n is n time steps ahead, and n rows behind the row that is read from memory.
  for (int front = halo.y0 + 2; front < halo.y1; ++front) {
    const Stored<Real> next{{source(front + 1), source(front), source(front - 1)}, field.pitch};
    for (int substep = 1; substep <= kPassDepth && front - substep >= halo.y0 + substep;
         ++substep) {
      // Each substep prefetches its share of the data that the next round reads.
      const Real* const moving = &next.at(substep, kPassDepth);
      const Real* const resting = &next.at(kRest, (substep - 1) * halo.width() / kPassDepth);
      const auto ahead = [&](std::ptrdiff_t x) {
        __builtin_prefetch(moving + x, 0, 2);
        __builtin_prefetch(resting + (x / kPassDepth), 0, 2);
      };
      const Held<Real> held(memory, front - halo.y0, substep);
      if (substep == 1) {
        step_run(model, relaxation,
                 Stored<Real>{{source(front), source(front - 1), source(front - 2)}, field.pitch},
                 held, halo.width(), ahead);
      } else if (substep < kPassDepth) {
        step_run(model, relaxation, held.before(0), held, halo.width(), ahead);
      } else {
        Real* const row = pass.target.row(front - substep) + strip.x0;
        step_out<Vectors>(model, relaxation, held.before(kPassDepth),
                          Stored<Real>{{row, row, row}, field.pitch}, strip.width(), ahead);
      }
    }
  }
  finish_streaming();
}

} // namespace

template <class Real> void walk_strip(const Pass<Real>& pass, const CellRange& strip) {
  thread_local const auto runs =
      std::make_unique<CacheLines<Real, Held<Real>::kSlots * Held<Real>::kSlot>>();
  Real* const memory = runs->values.data();
  with_collision(pass.lattice.relaxation, [&](auto model) {
    with_widest_vectors([&]<class Vectors>(Vectors) { walk<Vectors>(model, pass, strip, memory); });
  });
}

template void walk_strip(const Pass<float>&, const CellRange&);
template void walk_strip(const Pass<double>&, const CellRange&);

} // namespace eddyline::cpu
