#pragma once

#include "sim/lattice/block.hpp"
#include "sim/system/communicator.hpp"

#include <functional>
#include <memory>
#include <string>

namespace eddyline {

class GridSolver;
class Glyphs;
class Smoke;
class SparseSolver;
class Tracers;
struct CsrMatrix;
enum class Order : std::uint8_t;

enum class DeviceKind : std::uint8_t { automatic, cuda, cpu };

/// A piece of work with its data in place, for timing. It returns once the device has finished.
using Workload = std::function<double()>;

/// The processor that this rank's part of a simulation runs on.
class Machine {
public:
  explicit Machine(const Communicator& communicator = Communicator::alone(), int sharers = 1)
      : communicator_(&communicator), sharers_(sharers) {}
  Machine(const Machine&) = delete;
  Machine(Machine&&) = delete;
  Machine& operator=(const Machine&) = delete;
  Machine& operator=(Machine&&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] const Communicator& communicator() const { return *communicator_; }
  /// The ranks that use this processor's memory, this one included.
  [[nodiscard]] int sharers() const { return sharers_; }
  /// What the whole communicator has free for even shares of a grid.
  [[nodiscard]] std::size_t room() const {
    return std::ranges::min(communicator_->each(free_bytes() / sharers_)) * communicator_->size();
  }

  [[nodiscard]] virtual DeviceKind kind() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Backend> make_backend(const Grid& grid,
                                                              Precision precision) const = 0;
  [[nodiscard]] virtual std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid) const = 0;
  /// Throws InputError, naming the row, for a malformed matrix or a zero on the diagonal.
  [[nodiscard]] virtual std::unique_ptr<SparseSolver>
  make_sparse_solver(const CsrMatrix& matrix, Order order, Precision precision) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Tracers> make_tracers(const Grid& grid, int count,
                                                              int trail_length) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Smoke> make_smoke(const Grid& grid) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Glyphs> make_sketcher() const = 0;

  /// Between the host's memory and the device's, either way.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;

  /// Copies `bytes` from one array to another, `repeats` times.
  [[nodiscard]] virtual Workload copy_workload(std::size_t bytes, int repeats) const = 0;
  /// Returns the sum of `values` from the reduction that the diagnostics use.
  [[nodiscard]] virtual Workload sum_workload(std::span<const float> values) const = 0;
  /// The same from the vendor's library, in FP32, as a baseline. Empty if there is none.
  [[nodiscard]] virtual Workload vendor_sum_workload(std::span<const float> values) const = 0;
  /// The two triangular solves of a symmetric sweep by the vendor's library, or empty.
  [[nodiscard]] virtual Workload vendor_sweep_workload(const CsrMatrix& matrix) const = 0;

private:
  const Communicator* communicator_;
  int sharers_;
};

/// Ranks on one node share its cores evenly, unless OMP_NUM_THREADS is set.
std::shared_ptr<Machine> open_cpu(const Communicator& communicator = Communicator::alone());
/// A rank takes the GPU that its place on the node gives it. Throws InputError, with the reason,
/// on every rank if any cannot use CUDA.
std::shared_ptr<Machine> open_cuda(const Communicator& communicator = Communicator::alone());

} // namespace eddyline
