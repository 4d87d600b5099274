#pragma once

#include "sim/device/device.hpp"

namespace eddyline {

class CpuMachine : public Machine {
public:
  using Machine::Machine;

  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cpu; }
  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::size_t free_bytes() const override;

  [[nodiscard]] std::unique_ptr<Backend> make_backend(const Grid& grid,
                                                      Precision precision) const override;
  [[nodiscard]] std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid) const override;
  [[nodiscard]] std::unique_ptr<SparseSolver>
  make_sparse_solver(const CsrMatrix& matrix, Order order, Precision precision) const override;
  [[nodiscard]] std::unique_ptr<Tracers> make_tracers(const Grid& grid, int count,
                                                      int trail_length) const override;
  [[nodiscard]] std::unique_ptr<Smoke> make_smoke(const Grid& grid) const override;
  [[nodiscard]] std::unique_ptr<Glyphs> make_sketcher() const override;

  void copy(void* to, const void* from, std::size_t bytes) const override;

  [[nodiscard]] Workload copy_workload(std::size_t bytes, int repeats) const override;
  [[nodiscard]] Workload sum_workload(std::span<const float> values) const override;
  [[nodiscard]] Workload vendor_sum_workload(std::span<const float> /*values*/) const override {
    return {};
  }
  [[nodiscard]] Workload vendor_sweep_workload(const CsrMatrix& /*matrix*/) const override {
    return {};
  }
};

} // namespace eddyline
