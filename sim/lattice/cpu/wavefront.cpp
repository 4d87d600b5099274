// In plain fluid each value is read once, so a step can write over what it reads. A run of one
// population then stays in the same cache lines for the whole pass, and streaming only changes
// which cells it stands for.
#include "sim/lattice/cpu/wavefront.hpp"

#include "sim/device/cpu/simd.hpp"
#include "sim/lattice/cpu/row.hpp"

namespace eddyline::cpu {
namespace {

template <class Real> constexpr int kLine = kLineBytes / sizeof(Real);

/// Three rows of populations in memory, from the lowest.
template <class Real> struct StoredRows {
  std::array<const Real*, 3> rows;
  std::ptrdiff_t pitch;

  [[nodiscard]] EDDY_INLINE Populations<Real> pulled(std::ptrdiff_t x) const {
    return pull<Real>([&](int q, int dx, int dy) { return rows[1 + dy][(q * pitch) + x + dx]; });
  }
};

/// The runs that one step of one row reads and writes.
template <class Real> struct Held {
  /// An eastward run would be written just ahead of where it is read, so it moves back by a cache
  /// line at each step. It is last in its slot, which has spare room for these moves.
  static constexpr int kPitch = kStripWidth<Real> + (2 * kPassDepth) + kLine<Real>;
  static constexpr int kSlot = (3 * kPitch) + ((kPassDepth + 2) * kLine<Real>);
  /// A run with cy = -1 is needed for one row of the walk. A run with cy = 0 is needed for one more
  /// row at each step, and a run with cy = +1 for two more.
  static constexpr int kLevel = kPassDepth + 1, kRising = (2 * kPassDepth) + 1;
  static constexpr int kSlots = 1 + kLevel + kRising;

  std::array<Real*, 3> slots;
  std::ptrdiff_t room; ///< How far the eastward runs can still move back.

  /// The runs that `substep` writes when the walk is at row `front`.
  Held(Real* memory, int front, int substep)
      : slots{memory, memory + ((1 + ((front - substep) % kLevel)) * kSlot),
              memory + ((1 + kLevel + ((front - (2 * substep)) % kRising)) * kSlot)},
        room((kPassDepth - substep) * kLine<Real>) {}

  [[nodiscard]] EDDY_INLINE Real& at(int q, std::ptrdiff_t x) const {
    return slots[1 + cy(q)][((1 + cx(q)) * kPitch) + (cx(q) > 0 ? room : 0) + x];
  }
  EDDY_INLINE void put(std::ptrdiff_t x, const Populations<Real>& f) const {
    EDDY_UNROLL
    for (int q = 0; q < kDirections; ++q) {
      at(q, x) = f[q];
    }
  }
  /// What the previous substep has sent to a cell.
  [[nodiscard]] EDDY_INLINE Populations<Real> pulled(std::ptrdiff_t x) const {
    return pull<Real>(
        [&](int q, int dx, int) { return at(q, x + dx + (cx(q) > 0 ? kLine<Real> : 0)); });
  }
};

/// Calls `cell(x, i)` in vectors for cell i of each cache line of cells from x, and then `line(x)`.
template <class Real, class EachCell, class EachLine>
EDDY_INLINE void by_lines(int count, const EachCell& cell, const EachLine& line) {
  for (std::ptrdiff_t x = 0; x < count; x += kLine<Real>) {
    EDDY_VECTORS
#pragma GCC unroll 1
    for (int i = 0; i < kLine<Real>; ++i) {
      cell(x, i);
    }
    line(x);
  }
}

// The arguments of the next three functions are copies, so that the compiler knows that no store
// changes them. `ahead(x)` is called once for each cache line of cells.

/// Substep 0 of a model that does not store its populations.
template <class M, class Real, class Ahead>
EDDY_INLINE void rebuild_run(const Relaxation<Real> relaxation, const Run<Real> from,
                             const Held<Real> to, int count, const Ahead ahead) {
  const auto rebuild = [&](std::ptrdiff_t x, int i) {
    to.put(x + i, M::leaving(from.template get<M::kValues>(x + i), relaxation));
  };
  by_lines<Real>(count, rebuild, ahead);
}

template <class M, class Real, class From, class Ahead>
EDDY_INLINE void step_run(M model, const Relaxation<Real> relaxation, const From from,
                          const Held<Real> to, int count, const Ahead ahead) {
  const auto cell_at = [&](std::ptrdiff_t x) {
    return collided(model, from.pulled(x), relaxation);
  };
  if constexpr (M::kValues == kDirections) {
    by_lines<Real>(count, [&](std::ptrdiff_t x, int i) { to.put(x + i, cell_at(x + i)); }, ahead);
  } else {
    // It collides one line while it rebuilds the line before. That halves the chains of operations
    // that wait for each other.
    CacheLines<Real, std::size_t{M::kValues} * kLine<Real>> lines{};
    const Run<Real> waiting{lines.values.data(), kLine<Real>};
    by_lines<Real>(
        1, [&](std::ptrdiff_t, int i) { waiting.put(i, cell_at(i)); }, [](std::ptrdiff_t) {});
    const auto step = [&](std::ptrdiff_t x, int i) {
      const Stored<M, Real> next = cell_at(x + kLine<Real> + i);
      to.put(x + i, M::leaving(waiting.template get<M::kValues>(i), relaxation));
      waiting.put(i, next);
    };
    by_lines<Real>(count, step, ahead);
  }
}

/// The last substep, whose results bypass the caches.
template <class Vectors, class M, class Real, class Ahead>
EDDY_INLINE void step_out(M model, const Relaxation<Real> relaxation, const Held<Real> from,
                          const Run<Real> to, int count, const Ahead ahead) {
  CacheLines<Real, std::size_t{M::kValues} * kLine<Real>> lines{};
  const auto step = [&](std::ptrdiff_t x, int i) {
    Run<Real>{lines.values.data(), kLine<Real>}.put(
        i, collided(model, from.pulled(x + i + kPassDepth), relaxation));
  };
  by_lines<Real>(count, step, [&](std::ptrdiff_t x) {
    ahead(x);
    EDDY_UNROLL
    for (int value = 0; value < M::kValues; ++value) {
      Vectors::stream_line(to.data + (value * to.pitch) + x, &lines.values[value * kLine<Real>]);
    }
  });
}

template <class Vectors, class M, class Real>
EDDY_INLINE void walk(M model, const Pass<Real>& pass, const CellRange& strip, Real* memory) {
  constexpr bool kRebuilds = M::kValues != kDirections;
  const StoredCells<Real>& field = pass.lattice.field;
  const Relaxation<Real>& relaxation = field.relaxation;
  const CellRange halo = strip.grown(kPassDepth);
  const auto source = [&](int y) { return field.row(std::min(y, halo.y1 - 1)) + halo.x0; };
  // Substep n is n time steps ahead, and n rows behind the row that is read from memory.
  for (int front = halo.y0; front < halo.y1; ++front) {
    for (int substep = kRebuilds ? 0 : 1;
         substep <= kPassDepth && front - substep >= halo.y0 + substep; ++substep) {
      // Each substep prefetches one run of the next row. The ninth population is shared among them.
      const Real* const moving =
          source(front + 1) + (std::min(substep, M::kValues - 1) * field.pitch) + kPassDepth;
      const Real* const resting =
          source(front + 1) + (std::max(substep - 1, 0) * halo.width() / kPassDepth);
      const auto ahead = [=](std::ptrdiff_t x) {
        __builtin_prefetch(moving + x, 0, 2);
        if constexpr (!kRebuilds) {
          __builtin_prefetch(resting + (x / kPassDepth), 0, 2);
        }
      };
      const Held<Real> held(memory, front - halo.y0, substep);
      if (substep == 0) {
        rebuild_run<M>(relaxation, Run<Real>{source(front), field.pitch}, held, halo.width(),
                       ahead);
      } else if (substep == 1 && !kRebuilds) {
        const StoredRows<Real> rows{{source(front - 2), source(front - 1), source(front)},
                                    field.pitch};
        step_run(model, relaxation, rows, held, halo.width(), ahead);
      } else if (substep < kPassDepth) {
        step_run(model, relaxation, held, held, halo.width(), ahead);
      } else {
        const Run<Real> target{pass.target.row(front - substep) + strip.x0, field.pitch};
        step_out<Vectors>(model, relaxation, held, target, strip.width(), ahead);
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
  with_model(pass.lattice.field.relaxation, [&](auto model) {
    with_widest_vectors([&]<class Vectors>(Vectors) { walk<Vectors>(model, pass, strip, memory); });
  });
}

template void walk_strip(const Pass<float>&, const CellRange&);
template void walk_strip(const Pass<double>&, const CellRange&);

} // namespace eddyline::cpu
