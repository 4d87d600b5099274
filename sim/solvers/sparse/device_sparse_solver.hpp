#pragma once

#include "sim/core/error.hpp"
#include "sim/solvers/sparse/rows.hpp"
#include "sim/solvers/sparse/sparse_solver.hpp"

namespace eddyline {

template <class Real> struct RelaxGroup {
  SparseRows<Real> rows;
  VectorLayout group;
  int first;
  Real* solution;
  const Real* source;
  Real factor;

  EDDY_INLINE void operator()(int x, int y) const {
    if (const int i = group.index(x, y); i >= 0) {
      rows.relax(first + i, solution, source, factor);
    }
  }
};

/// The SparseSolver of either device. `Natural` is the device's own sweep in natural order.
template <class DeviceType, class Natural, class Real>
class DeviceSparseSolver final : public SparseSolver {
public:
  DeviceSparseSolver(const DeviceType& device, const CsrMatrix& matrix, Order order)
      : device_(&device), vectors_(device, matrix.rows()) {
    SweepOrder plan = plan_sweep(matrix, order, DeviceType::kIsHost);
    starts_.assign(plan.off_diagonal.starts);
    columns_.assign(plan.off_diagonal.columns);
    values_.assign(
        std::vector<Real>(plan.off_diagonal.values.begin(), plan.off_diagonal.values.end()));
    diagonal_.assign(std::vector<Real>(plan.diagonal.begin(), plan.diagonal.end()));
    solution_.reserve(plan.rows.size());
    source_.reserve(plan.rows.size());
    if (order == Order::natural) {
      natural_.emplace(device, plan.group_starts);
    }
    // The backward sweep repeats every group except the last.
    const int again = plan.group_starts[plan.group_starts.size() - 2];
    const double entries = double(columns_.size()) + plan.off_diagonal.starts[again];
    bytes_per_sweep_ = (entries * (sizeof(int) + sizeof(Real))) +
                       ((double(matrix.rows()) + again) * (sizeof(int) + (4 * sizeof(Real))));
    order_ = std::move(plan.rows);
    group_starts_ = std::move(plan.group_starts);
  }

  void set_source(std::span<const double> source) override { put(source, source_); }
  void set_solution(std::span<const double> solution) override { put(solution, solution_); }
  [[nodiscard]] std::vector<double> solution() const override {
    const std::vector<Real> held = solution_.download(order_.size());
    std::vector<double> values(held.size());
    for (std::size_t i = 0; i < held.size(); ++i) {
      values[order_[i]] = held[i];
    }
    return values;
  }

  void sweep(int count) override {
    sweep(solution_.data(), source_.data(), Sweep::symmetric, count, 1);
    device_->finish();
  }
  SolveReport solve(const SolveSettings& settings) override {
    return vectors_.solve(*this, solution_.data(), source_.data(), settings);
  }
  double scaled_residual() override { return vectors_.scaled_residual(*this, source_.data()); }

  [[nodiscard]] const std::vector<int>& sweep_order() const override { return order_; }
  [[nodiscard]] double bytes_per_sweep() const override { return bytes_per_sweep_; }

  // The System interface that Iteration needs.
  static constexpr bool kUnevenRows = true;
  [[nodiscard]] SparseRows<Real> rows() const {
    return {layout_of(static_cast<int>(order_.size())), starts_.data(), columns_.data(),
            values_.data(), diagonal_.data()};
  }
  static void share(Real* /*vector*/) {}
  static double total(double sum) { return sum; }
  static double relaxation(Method method) { return method == Method::sor ? 1.5 : 1; }
  void sweep(Real* solution, const Real* source, Sweep order, int count, Real factor) {
    if (natural_) {
      for (int done = 0; done < count; ++done) {
        natural_->sweep(rows(), solution, source, order, factor);
      }
      return;
    }
    for_colors_in_order(static_cast<int>(group_starts_.size()) - 1, order, count, [&](int color) {
      const VectorLayout group = layout_of(group_starts_[color + 1] - group_starts_[color]);
      device_->for_each(
          "relax a colour", group.nx, group.ny,
          RelaxGroup<Real>{rows(), group, group_starts_[color], solution, source, factor});
    });
  }
  [[noreturn]] static void cycle(Real* /*z*/, const Real* /*r*/, int /*sweeps*/) {
    throw InputError("multigrid needs a grid; for a matrix alone, use cg-symgs");
  }

private:
  static VectorLayout layout_of(int count) {
    const int width = std::min(count, 1024);
    return {width, divide_up(count, width), count};
  }

  void put(std::span<const double> values, Buffer<Real>& buffer) const {
    if (values.size() != order_.size()) {
      throw InputError("the vector has " + std::to_string(values.size()) +
                       " values, and the matrix " + std::to_string(order_.size()) + " rows");
    }
    std::vector<Real> held(values.size());
    for (std::size_t i = 0; i < held.size(); ++i) {
      held[i] = Real(values[order_[i]]);
    }
    buffer.upload(held);
  }

  const DeviceType* device_;
  std::vector<int> order_, group_starts_;
  Buffer<int> starts_{*device_}, columns_{*device_};
  Buffer<Real> values_{*device_}, diagonal_{*device_}, solution_{*device_}, source_{*device_};
  std::optional<Natural> natural_;
  Iteration<DeviceType, Real, Real> vectors_;
  double bytes_per_sweep_ = 0;
};

template <template <class> class Natural, class DeviceType>
std::unique_ptr<SparseSolver> make_device_sparse_solver(const DeviceType& device,
                                                        const CsrMatrix& matrix, Order order,
                                                        Precision precision) {
  if (precision == Precision::fp64) {
    return std::make_unique<DeviceSparseSolver<DeviceType, Natural<double>, double>>(device, matrix,
                                                                                     order);
  }
  return std::make_unique<DeviceSparseSolver<DeviceType, Natural<float>, float>>(device, matrix,
                                                                                 order);
}

} // namespace eddyline
