#pragma once

#include "sim/lattice/staging.hpp"
#include "sim/solvers/poisson/flow_terms.hpp"
#include "sim/solvers/poisson/multigrid.hpp"
#include "sim/core/random.hpp"

namespace eddyline {
namespace grid_solver {

template <class Real> struct Show {
  Lattice<Real> lattice;
  Quantity quantity;
  GridRows rows;
  const double *solution, *source;
  double scale;

  [[nodiscard]] EDDY_INLINE double residual(int x, int y) const {
    return source[flow_terms::node_at(lattice, x, y)] -
           rows.product<double>(solution, x, y - lattice.own.y0);
  }

  EDDY_INLINE ViewSample operator()(int x, int y) const {
    const double value = scale * solution[flow_terms::node_at(lattice, x, y)];
    if (quantity == Quantity::stream_function) {
      return {float(value), 1};
    }
    if (lattice.walls.code(x, y) == kSolidCell) {
      return {0, 0};
    }
    if (quantity == Quantity::residual) {
      // A red-black sweep leaves all of the residual on one colour; a pair of cells has both.
      return {float(scale * (residual(x, y) + residual(std::min(x ^ 1, rows.level.nx - 1), y)) / 2),
              1};
    }
    const bool difference = quantity == Quantity::pressure_difference;
    return {float(difference ? double(lattice.flow(x, y).density) - value : value), 1};
  }
};

struct AddNoise {
  double* values;
  int nx;
  double size;
  std::uint32_t seed;
  EDDY_INLINE void operator()(int x, int y) const {
    values[(y * nx) + x] += size * ((2 * double(random_unit((y * nx) + x, seed))) - 1);
  }
};

struct Gather {
  const double* values;
  int nx;
  Rows own;
  const Cell* cells;
  double* out;
  EDDY_INLINE void operator()(int i, int /*row*/) const {
    out[i] = own.contains(cells[i].y) ? values[((cells[i].y - own.y0) * nx) + cells[i].x] : 0;
  }
};

struct Widen {
  const double* values;
  int nx;
  EDDY_INLINE void operator()(ValueRange& range, int x, int y) const {
    range.merge({values[(y * nx) + x], values[(y * nx) + x]});
  }
};

} // namespace grid_solver

/// The GridSolver of either device.
template <class Device> class DeviceGridSolver final : public GridSolver {
  /// What equations on one grid share.
  struct Workspace {
    explicit Workspace(std::size_t count) : vectors(count) {}
    Iteration<Device, double, float> vectors;
    typename Multigrid<Device>::Scratch coarse;
  };

public:
  DeviceGridSolver(const Grid& grid, const Communicator& communicator, std::shared_ptr<Workspace> work = {})
      : nx_(grid.nx), ny_(grid.ny), communicator_(&communicator), own_(communicator.slab_of(grid).own),
        solution_(std::size_t(nx_) * (own_.count() + (communicator.size() > 1 ? 2 : 0))),
        source_(solution_.size()),
        work_(work ? std::move(work) : std::make_shared<Workspace>(solution_.size())),
        multigrid_(communicator, work_->coarse) {}

  [[nodiscard]] std::unique_ptr<GridSolver> sibling() const override {
    return std::make_unique<DeviceGridSolver>(Grid{nx_, ny_}, *communicator_, work_);
  }

  void set_operator(const Hierarchy& hierarchy) override { multigrid_.assign(hierarchy); }

  void set_source(std::span<const double> source) override {
    source_.upload(source);
    multigrid_.remove_means(source_.data());
  }

  void pose(Equation equation, const FlowInstant& flow) override {
    std::visit([&](const auto& lattice) { pose_from(equation, lattice, flow); },
               flow.backend->view().lattice);
    multigrid_.remove_means(source_.data());
  }

  void clear() override { Device::clear(solution_.data(), solution_.bytes()); }

  void add_noise(double size) override {
    Device::for_each(nx_, own_.count(),
                     grid_solver::AddNoise{solution_.data(), nx_, size, ++noises_});
  }

  SolveReport solve(const SolveSettings& settings) override {
    SolveReport report =
        work_->vectors.solve(multigrid_, solution_.data(), source_.data(), settings);
    multigrid_.remove_means(solution_.data());
    multigrid_.share(solution_.data());
    residual_rms_ = report.relative_residual() * report.source_size / std::sqrt(double(nx_) * ny_);
    return report;
  }

  void impose(Equation equation, const FlowInstant& flow) override {
    std::visit([&](const auto& lattice) { impose_on(equation, lattice, flow.speed); },
               flow.backend->view().lattice);
    flow.backend->exchange_halos();
  }

  void sample(const ViewWindow& window, const FlowInstant& flow, ViewSample* out,
              Memory where) override {
    double scale = 3 * flow.speed * flow.speed;
    if (window.quantity == Quantity::stream_function) {
      scale = flow.speed;
    } else if (window.quantity == Quantity::residual) {
      scale = residual_rms_ > 0 ? 1 / residual_rms_ : 0;
    }
    std::visit([&](const auto& lattice) { show(window, lattice, scale, out, where); },
               flow.backend->view().lattice);
  }

  std::vector<double> values_at(std::span<const Cell> cells) override {
    cells_.assign(cells);
    gathered_.reserve(cells.size());
    Device::for_each(
        static_cast<int>(cells.size()), 1,
        grid_solver::Gather{solution_.data(), nx_, own_, cells_.data(), gathered_.data()});
    std::vector<double> values = gathered_.download(cells.size());
    communicator_->fill_in(std::span(values));
    return values;
  }

  ValueRange range() override {
    return communicator_->merged(reducer_.template reduce<ValueRange>(
        nx_, own_.count(), grid_solver::Widen{solution_.data(), nx_}));
  }

  [[nodiscard]] std::size_t bytes() const override {
    return solution_.bytes() + source_.bytes() + multigrid_.bytes() + staging_.bytes() +
           ((work_->vectors.bytes() + work_->coarse.bytes()) / work_.use_count());
  }

private:
  template <class Real>
  void pose_from(Equation equation, const Lattice<Real>& lattice, const FlowInstant& flow) {
    using namespace flow_terms;
    const auto blend = Real(flow.blend);
    const auto per_speed = Real(1 / flow.speed);
    if (equation == Equation::stream_function) {
      for_own_cells<Device>(lattice, StreamSource<Real>{lattice, per_speed, source_.data()});
    } else if (equation == Equation::potential) {
      for_own_cells<Device>(lattice,
                            PotentialSource<Real>{lattice, blend, per_speed, source_.data()});
    } else {
      const double viscosity = (double(lattice.relaxation.tau) - 0.5) / 3;
      const auto [vorticity, along_x, along_y] = work_->vectors.scratch();
      for_own_cells<Device>(lattice, Kinematics<Real>{lattice, blend, per_speed,
                                                      equation != Equation::pressure, vorticity,
                                                      along_x, along_y});
      for (float* term : work_->vectors.scratch()) {
        multigrid_.share(term);
      }
      for_own_cells<Device>(lattice,
                            PressureSource<Real>{lattice, blend, Real(flow.blend_rate), per_speed,
                                                 float(viscosity / flow.speed), vorticity, along_x,
                                                 along_y, source_.data(), solution_.data()});
    }
  }

  template <class Real>
  void impose_on(Equation equation, const Lattice<Real>& lattice, double speed) {
    for_own_cells<Device>(
        lattice, flow_terms::Impose<Real>{lattice, equation, Real(speed), solution_.data()});
  }

  template <class Real>
  void show(const ViewWindow& window, const Lattice<Real>& lattice, double scale, ViewSample* out,
            Memory where) {
    staging_.sample(window, nx_, ny_,
                    grid_solver::Show<Real>{lattice, window.quantity, multigrid_.rows(),
                                            solution_.data(), source_.data(), scale},
                    out, where);
  }

  int nx_, ny_;
  const Communicator* communicator_;
  Rows own_;
  Buffer<Device, double> solution_, source_;
  std::shared_ptr<Workspace> work_;
  Multigrid<Device> multigrid_;
  double residual_rms_ = 0;
  std::uint32_t noises_ = 0;

  typename Device::Reducer reducer_;
  Staging<Device> staging_;
  Buffer<Device, Cell> cells_;
  Buffer<Device, double> gathered_;
};

} // namespace eddyline
