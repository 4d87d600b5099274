// In plain fluid each value is read once, so a step can write over what it reads. A run of one
// population then stays in the same cache lines for the whole pass, and streaming only changes
// which cells it stands for.
#include "sim/cpu/wavefront.hpp"

#include "sim/cpu/device.hpp"
#include "sim/lattice/buffer.hpp"

namespace eddyline::cpu {
namespace {

constexpr int kLineBytes = 64;
template <class Real> constexpr int kLine = kLineBytes / sizeof(Real);

/// Three rows of the lattice in memory.
template <class Real> struct Stored {
  std::array<Real*, 3> rows; ///< Of the falling, level and rising populations.
  std::ptrdiff_t pitch;
  [[nodiscard]] EDDY_INLINE Real& at(int q, std::ptrdiff_t x) const {
    return rows[1 + cy(q)][(q * pitch) + x];
  }
};

/// The runs that one step of one row reads and writes.
template <class Real> struct Held {
  /// An eastward run would be written just ahead of where it is read, so it moves back by a cache
  /// line at each step. It comes last, with room for that.
  static constexpr int kPitch = kStripWidth<Real> + (2 * kPassDepth) + kLine<Real>;
  static constexpr int kSlot = (3 * kPitch) + ((kPassDepth + 1) * kLine<Real>);
  /// A run is needed for one row of the walk if it falls, and for one or two more at each step if
  /// it is level or rises.
  static constexpr int kSlots = 1 + (3 * kPassDepth);

  std::array<Real*, 3> slots;
  std::ptrdiff_t room; ///< That the eastward runs have left.

  /// What the step `level` of the walk's row `front` writes.
  Held(Real* memory, int front, int level)
      : slots{memory, memory + ((1 + ((front - level) % kPassDepth)) * kSlot),
              memory + ((1 + kPassDepth + ((front - (2 * level)) % (2 * kPassDepth))) * kSlot)},
        room((kPassDepth - level) * kLine<Real>) {}

  [[nodiscard]] EDDY_INLINE Real& at(int q, std::ptrdiff_t x) const {
    return slots[1 + cy(q)][((1 + cx(q)) * kPitch) + (cx(q) > 0 ? room : 0) + x];
  }
  /// The same runs, as the step before left them, from cell `x`.
  [[nodiscard]] Held before(int x) const {
    Held earlier = *this;
    earlier.slots = {slots[0] + x, slots[1] + x, slots[2] + x};
    earlier.room += kLine<Real>;
    return earlier;
  }
};

/// `ahead(x)` is called once for each cache line of cells.
template <class M, class Real, class From, class To, class Ahead>
EDDY_INLINE void step_run(M model, const Relaxation<Real> relaxation, const From from, const To to,
                          int count, const Ahead& ahead) {
  for (std::ptrdiff_t first = 0; first < count; first += kLine<Real>) {
    ahead(first);
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
    for (int i = 0; i < kLine<Real>; ++i) {
      const std::ptrdiff_t x = first + i;
      Populations<Real> f = pull<Real>([&](int q, int dx, int) { return from.at(q, x + dx); });
      collide(model, f, relaxation);
      EDDY_UNROLL
      for (int q = 0; q < kDirections; ++q) {
        to.at(q, x) = f[q];
      }
    }
  }
}

template <class M, class Real>
EDDY_INLINE void walk(M model, const Pass<Real>& pass, const CellRange& strip, Real* memory) {
  const Field<Real>& field = pass.lattice.field;
  const Relaxation<Real>& relaxation = pass.lattice.relaxation;
  const CellRange halo = strip.grown(kPassDepth);
  const auto source = [&](int y) { return field.row(std::min(y, halo.y1 - 1)) + halo.x0; };
  const auto target = [&](int y) {
    return pass.target.row(std::clamp(y, strip.y0, strip.y1 - 1)) + strip.x0;
  };
  // Level n is n steps on, and trails the row that comes from memory by n.
  for (int front = halo.y0 + 2; front < halo.y1; ++front) {
    const Stored<Real> next_in{{source(front + 1), source(front), source(front - 1)}, field.pitch};
    Real* const next_out = target(front + 1 - kPassDepth);
    for (int level = 1; level <= kPassDepth; ++level) {
      // Each level asks for its share of what the next round reads and writes.
      const Real* const in = &next_in.at(level, 0);
      const Real* const out = next_out + (level * field.pitch);
      const int share = (level - 1) * halo.width();
      const Real* const rest_in = &next_in.at(kRest, share / kPassDepth);
      const Real* const rest_out = next_out + (share / kPassDepth);
      const auto ahead = [&](std::ptrdiff_t x) {
        __builtin_prefetch(in + x + kPassDepth, 0, 2);
        __builtin_prefetch(out + x, 1, 2);
        __builtin_prefetch(rest_in + (x / kPassDepth), 0, 2);
        __builtin_prefetch(rest_out + (x / kPassDepth), 1, 2);
      };
      if (front - level < halo.y0 + level) {
        break;
      }
      const Held<Real> held(memory, front - halo.y0, level);
      if (level == 1) {
        step_run(model, relaxation,
                 Stored<Real>{{source(front), source(front - 1), source(front - 2)}, field.pitch},
                 held, halo.width(), ahead);
      } else if (level < kPassDepth) {
        step_run(model, relaxation, held.before(0), held, halo.width(), ahead);
      } else {
        Real* const row = target(front - level);
        step_run(model, relaxation, held.before(kPassDepth),
                 Stored<Real>{{row, row, row}, field.pitch}, strip.width(), ahead);
      }
    }
  }
}

} // namespace

template <class Real> void walk_strip(const Pass<Real>& pass, const CellRange& strip) {
  thread_local const Buffer<Device, Real> runs(Held<Real>::kSlots * Held<Real>::kSlot);
  Real* const memory = runs.data();
  with_model(pass.lattice.relaxation,
             [&](auto model) { with_widest_vectors([&] { walk(model, pass, strip, memory); }); });
}

template void walk_strip(const Pass<float>&, const CellRange&);
template void walk_strip(const Pass<double>&, const CellRange&);

} // namespace eddyline::cpu
