// Gauss-Seidel in natural order, with no barrier between groups.
//
// A pass writes to a second vector whose entries start as kPending, and each row waits until the
// values that it needs appear there. So each value is its own ready flag, and for any sparsity
// pattern no row can overwrite a value that another row still has to read. Warps take their rows
// from a counter, in group order. Every row that a warp waits for therefore belongs to a warp that
// is already running, so there is no deadlock.
#include "sim/device/atomic.hpp"
#include "sim/device/cuda/reducer.cuh"
#include "sim/solvers/sparse/device_sparse_solver.hpp"

namespace eddyline::cuda {
namespace {

template <class Real>
using Bits = std::conditional_t<sizeof(Real) == 8, unsigned long long, unsigned>;
/// A NaN with every bit set.
template <class Real> constexpr Bits<Real> kPending = ~Bits<Real>{0};

template <class Real> __device__ auto slot(Real* values, int row) {
  return AtomicRef<Bits<Real>>(reinterpret_cast<Bits<Real>*>(values)[row]);
}

template <class Real> struct ChainPass {
  SparseRows<Real> rows;
  const Real *before, *source;
  Real* after;
  Real factor;
  bool backward;
};

/// One row for each lane. The warp stays together, so lanes may wait for each other.
template <class Real> __device__ void relax_when_ready(const ChainPass<Real>& pass, int row) {
  constexpr int kAtOnce = 4; // Entries whose loads are in flight together.
  const SparseRows<Real>& rows = pass.rows;
  const bool idle = row < 0;
  int k = idle ? 0 : rows.starts[row];
  const int end = idle ? 0 : rows.starts[row + 1];
  const Real diagonal = idle ? 1 : rows.diagonals[row];
  const Real old = idle ? 0 : pass.before[row];
  Real rest = idle ? 0 : pass.source[row];

  int columns[kAtOnce];
  Real weights[kAtOnce];
  Bits<Real> values[kAtOnce];
  bool loaded = false;
  for (bool done = idle; !__all_sync(kWholeWarp, done);) {
    if (done) {
      continue;
    }
    if (!loaded) {
#pragma unroll
      for (int i = 0; i < kAtOnce; ++i) {
        columns[i] = k + i < end ? rows.columns[k + i] : row;
        weights[i] = k + i < end ? rows.values[k + i] : 0;
        const bool awaited = pass.backward ? columns[i] > row : columns[i] < row;
        values[i] =
            awaited ? kPending<Real> : reinterpret_cast<const Bits<Real>*>(pass.before)[columns[i]];
        values[i] -= !awaited && values[i] == kPending<Real> ? 1 : 0;
      }
      loaded = true;
    }
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (values[i] == kPending<Real>) {
        values[i] = slot(pass.after, columns[i]).load(kRelaxed);
      }
    }
    bool ready = true;
#pragma unroll
    for (const Bits<Real> value : values) {
      ready = ready && value != kPending<Real>;
    }
    if (!ready) {
      continue;
    }
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      Real value = 0;
      memcpy(&value, &values[i], sizeof value);
      rest = k + i < end ? rest - (weights[i] * value) : rest;
    }
    k += kAtOnce;
    loaded = false;
    done = k >= end;
    if (done) {
      const Real value = rows.relaxed(rest, diagonal, old, pass.factor);
      Bits<Real> bits = 0;
      memcpy(&bits, &value, sizeof bits);
      slot(pass.after, row).store(bits == kPending<Real> ? bits - 1 : bits, kRelaxed);
    }
  }
}

template <class Real>
__global__ void __launch_bounds__(kBlock)
    chain_kernel(const __grid_constant__ ChainPass<Real> pass, int first, int count, int* drawn) {
  const int lane = static_cast<int>(threadIdx.x % 32);
  for (;;) {
    const int ticket = __shfl_sync(kWholeWarp, lane == 0 ? atomicAdd(drawn, 32) : 0, 0);
    if (ticket >= count) {
      return;
    }
    const int i = ticket + lane;
    relax_when_ready(pass, i < count ? first + (pass.backward ? count - 1 - i : i) : -1);
  }
}

template <class Real> class ChainedSweep {
public:
  ChainedSweep(const CudaDevice& device, const std::vector<int>& group_starts)
      : device_(&device), between_(device, group_starts.back()), drawn_(device) {
    // Each launch must end before a desktop's GPU watchdog fires. Enough threads run to load the
    // next few groups' entries. More would only compete for the memory that the others are polling.
    constexpr std::size_t kGroupsPerLaunch = 8192;
    constexpr int kGroupsAhead = 16;
    const std::size_t groups = group_starts.size() - 1;
    const std::int64_t most_blocks = 4 * attribute(cudaDevAttrMultiProcessorCount);
    for (std::size_t group = 0; group < groups; group += kGroupsPerLaunch) {
      const std::size_t span = std::min(kGroupsPerLaunch, groups - group);
      const int count = group_starts[group + span] - group_starts[group];
      const auto blocks = static_cast<std::int64_t>(count / span * kGroupsAhead / kBlock) + 1;
      launches_.push_back(
          {group_starts[group], count, static_cast<int>(std::min(blocks, most_blocks))});
    }
    drawn_.reserve(launches_.size());
  }

  void sweep(const SparseRows<Real>& rows, Real* solution, const Real* source, Sweep order,
             Real factor) {
    run({rows, solution, source, between_.data(), factor, false});
    if (order == Sweep::symmetric) {
      run({rows, between_.data(), source, solution, factor, true});
    } else {
      device_->queue_copy(solution, between_.data(), between_.bytes());
    }
  }

private:
  struct Launch {
    int first, count, blocks;
  };

  void run(const ChainPass<Real>& pass) {
    const Phase phase(*device_, "sweep in natural order");
    check(cudaMemsetAsync(pass.after, 0xff, between_.bytes(), device_->stream()),
          "marking a sweep's values");
    drawn_.clear();
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      const Launch& launch = launches_[pass.backward ? launches_.size() - 1 - i : i];
      chain_kernel<<<launch.blocks, kBlock, 0, device_->stream()>>>(
          pass, launch.first, launch.count, drawn_.data() + i);
    }
    check(cudaGetLastError(), "starting a sweep");
  }

  const CudaDevice* device_;
  Buffer<Real> between_;
  Buffer<int> drawn_;
  std::vector<Launch> launches_;
};

} // namespace

} // namespace eddyline::cuda

std::unique_ptr<eddyline::SparseSolver> eddyline::make_sparse_solver_on(const CudaDevice& device,
                                                                        const CsrMatrix& matrix,
                                                                        Order order,
                                                                        Precision precision) {
  return make_device_sparse_solver<cuda::ChainedSweep>(device, matrix, order, precision);
}
