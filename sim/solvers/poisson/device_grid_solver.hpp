#pragma once

#include "sim/core/random.hpp"
#include "sim/solvers/poisson/flow_terms.hpp"
#include "sim/solvers/poisson/grid_solver.hpp"

namespace eddyline {
namespace grid_solver {

/// White noise, or a sum of plane waves of one wavelength.
struct AddNoise {
  double* values;
  int nx;
  double size, wavelength;
  std::uint32_t seed;
  EDDY_INLINE void operator()(int x, int y) const {
    constexpr int kWaves = 7;
    constexpr float kTurn = 6.2831853F;
    float sum = wavelength > 0 ? 0 : (2 * random_unit((y * nx) + x, seed)) - 1;
    for (int k = 0; k < kWaves && wavelength > 0; ++k) {
      const float angle = kTurn / 2 * (float(k) + random_unit(2 * k, seed)) / kWaves;
      const float along = (float(x) * std::cos(angle)) + (float(y) * std::sin(angle));
      sum +=
          0.3F * std::sin(kTurn * ((along / float(wavelength)) + random_unit((2 * k) + 1, seed)));
    }
    values[(y * nx) + x] += size * double(sum);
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
template <class DeviceType> class DeviceGridSolver final : public GridSolver {
  /// The working memory that equations on one grid share.
  struct Workspace {
    Workspace(const DeviceType& device, std::size_t count)
        : vectors(device, count), coarse(device) {}
    Iteration<DeviceType, double, float> vectors;
    Buffer<std::byte> coarse;
  };

public:
  DeviceGridSolver(const DeviceType& device, const Grid& grid, std::shared_ptr<Workspace> work = {})
      : device_(&device), nx_(grid.nx), ny_(grid.ny),
        own_(slab_of(grid, device.communicator()).own),
        solution_(device, std::size_t(nx_) * (own_.count() + (own_.count() < ny_ ? 2 : 0))),
        source_(device, solution_.size()),
        work_(work ? std::move(work) : std::make_shared<Workspace>(device, solution_.size())),
        multigrid_(device, work_->coarse) {}

  [[nodiscard]] std::unique_ptr<GridSolver> sibling() const override {
    return std::make_unique<DeviceGridSolver>(*device_, Grid{nx_, ny_}, work_);
  }

  void set_operator(const Hierarchy& hierarchy) override { multigrid_.assign(hierarchy); }

  void pose(const std::function<void(double*)>& write) override {
    write(source_.data());
    multigrid_.remove_means(source_.data());
  }

  void pose(Equation equation, const AnyFlowView& flow, double speed,
            const PosedWalls* moving) override {
    std::visit(
        [&](const auto& view) {
          this->pose_from(equation, moving != nullptr ? posed_.draw(view, *moving) : view, speed,
                          moving != nullptr);
        },
        flow);
    multigrid_.remove_means(source_.data());
  }

  void clear() override { solution_.clear(); }

  void add_noise(double size, double wavelength) override {
    device_->for_each("add noise", nx_, own_.count(),
                      grid_solver::AddNoise{solution_.data(), nx_, size, wavelength, ++noises_});
  }

  SolveReport solve(const SolveSettings& settings) override {
    SolveReport report =
        work_->vectors.solve(multigrid_, solution_.data(), source_.data(), settings);
    multigrid_.remove_means(solution_.data());
    multigrid_.share(solution_.data());
    residual_rms_ = report.relative_residual() * report.source_size / std::sqrt(double(nx_) * ny_);
    source_size_ = report.source_size;
    return report;
  }

  void find_answer(bool wanted) override {
    if (!wanted) {
      answer_.reset();
      return;
    }
    answer_.reserve(solution_.size());
    answer_.clear();
    work_->vectors.solve(multigrid_, answer_.data(), source_.data(),
                         {Method::multigrid, 1e-10, 200, 1, {}, {}});
    multigrid_.remove_means(answer_.data());
  }

  void show_level(int level, bool residual) override {
    if (level == 0) {
      coarse_.reset();
      return;
    }
    coarse_.reserve(solution_.size());
    const auto [r, z, direction] = work_->vectors.scratch();
    multigrid_.cycle(z, r, 1);
    multigrid_.spread(std::min<std::size_t>(level, level_sizes().size() - 1), residual,
                      coarse_.data());
    const VectorLayout layout = multigrid_.rows().layout;
    const double squares =
        multigrid_.total(reducer_
                             .template reduce<Sum>("norm", layout.nx, layout.ny,
                                                   iteration::Square<float>{layout, coarse_.data()})
                             .value);
    coarse_scale_ =
        residual ? (squares > 0 ? std::sqrt(double(nx_) * ny_ / squares) : 0) : source_size_;
  }

  [[nodiscard]] std::vector<Cell> level_sizes() const override { return multigrid_.level_sizes(); }

  [[nodiscard]] SolutionView view() const override {
    return {solution_.data(), source_.data(), multigrid_.rows(), residual_rms_,
            answer_.data(),   coarse_.data(), coarse_scale_};
  }

  std::vector<double> values_at(std::span<const Cell> cells) override {
    cells_.assign(cells);
    gathered_.reserve(cells.size());
    device_->for_each(
        "solution at cells", static_cast<int>(cells.size()), 1,
        grid_solver::Gather{solution_.data(), nx_, own_, cells_.data(), gathered_.data()});
    std::vector<double> values = gathered_.download(cells.size());
    device_->communicator().fill_in(std::span(values));
    return values;
  }

  ValueRange range() override {
    return device_->communicator().merged(reducer_.template reduce<ValueRange>(
        "range of the solution", nx_, own_.count(), grid_solver::Widen{solution_.data(), nx_}));
  }

  [[nodiscard]] std::size_t bytes() const override {
    return solution_.bytes() + source_.bytes() + answer_.bytes() + coarse_.bytes() +
           multigrid_.bytes() + posed_.bytes() +
           ((work_->vectors.bytes() + work_->coarse.bytes()) / work_.use_count());
  }

private:
  template <class Real>
  void pose_from(Equation equation, const FlowView<Real>& flow, double speed, bool moving) {
    using namespace flow_terms;
    const auto per_speed = Real(1 / speed);
    if (equation == Equation::stream_function) {
      for_own_cells(*device_, "stream function's source", flow,
                    StreamSource<Real>{flow, per_speed, source_.data()});
      return;
    }
    const auto [vorticity, along_x, along_y] = work_->vectors.scratch();
    for_own_cells(*device_, "kinematics", flow,
                  Kinematics<Real>{flow, per_speed, equation != Equation::pressure, vorticity,
                                   along_x, along_y});
    for (float* term : work_->vectors.scratch()) {
      multigrid_.share(term);
    }
    for_own_cells(*device_, "pressure's source", flow,
                  PressureSource<Real>{flow, per_speed, float(flow.stored.viscosity() / speed),
                                       vorticity, along_x, along_y, source_.data(),
                                       solution_.data(), moving ? posed_.slots() : nullptr});
  }

  const DeviceType* device_;
  int nx_, ny_;
  Rows own_;
  Buffer<double> solution_, source_;
  std::shared_ptr<Workspace> work_;
  Multigrid<DeviceType> multigrid_;
  double residual_rms_ = 0, source_size_ = 0, coarse_scale_ = 0;
  Buffer<double> answer_{*device_};
  Buffer<float> coarse_{*device_};
  std::uint32_t noises_ = 0;
  PosedView<DeviceType> posed_{*device_};

  typename DeviceType::Reducer reducer_{*device_};
  Buffer<Cell> cells_{*device_};
  Buffer<double> gathered_{*device_};
};

} // namespace eddyline
