#pragma once

#include "sim/fields/glyphs.hpp"
#include "sim/fields/observe.hpp"
#include "sim/fields/sums.hpp"

#include <utility>

namespace eddyline {

struct ConvertSamples {
  const ViewSample* samples;
  ViewWindow window;
  InSi in_si;
  float* out;
  int stride;

  EDDY_INLINE void operator()(int x, int y) const {
    const std::ptrdiff_t i = (std::ptrdiff_t{y} * window.width) + x;
    out[i * stride] = in_si(samples[i], window.x0 + x, window.y0 + y);
  }
};

/// The FieldKernels of either device.
template <class DeviceType> class DeviceFieldKernels final : public FieldKernels {
public:
  explicit DeviceFieldKernels(const DeviceType& device) : device_(&device), reducer_(device) {}

  void sample(const AnyFlowView& any, const DerivedArrays& derived, const Formula& formula,
              const ViewWindow& window, ViewSample* out) const override {
    std::visit(
        [&]<class Real>(const FlowView<Real>& flow) {
          fill_window(*device_, "sample a field", flow, window,
                      SampleField<Real>{flow, derived, formula}, out);
        },
        any);
  }

  void convert(const ViewSample* samples, const ViewWindow& window, const InSi& in_si, float* out,
               int stride) const override {
    device_->for_each("convert a field", window.width, window.height,
                      ConvertSamples{samples, window, in_si, out, stride});
  }

  void velocity(const AnyFlowView& any, const ViewWindow& window, Point* out) const override {
    with_paths(any, [&]<class Real>(const Paths<Real>& paths) {
      fill_window(*device_, "sample the velocity", paths.flow, window,
                  glyphs::Velocity<Real>{paths}, out);
    });
  }

  void gather(const AnyFlowView& any, int level, std::span<const LevelCell> cells,
              CellSample* out) const override {
    std::visit(
        [&]<class Real>(const FlowView<Real>& flow) {
          device_->for_each("probes", int(cells.size()), 1,
                            GatherFlow<Real>{flow, level, cells.data(), out});
        },
        any);
  }

  void streamlines(const AnyFlowView& any, const SeedGrid& seeds, LineVertex* out) const override {
    with_paths(any, [&]<class Real>(const Paths<Real>& paths) {
      device_->for_each("streamlines", seeds.columns, seeds.rows,
                        glyphs::Streamline<Real>{paths, seeds, out});
    });
  }

  void arrows(const AnyFlowView& any, const SeedGrid& seeds, LineVertex* out) const override {
    with_paths(any, [&]<class Real>(const Paths<Real>& paths) {
      device_->for_each("arrows", seeds.columns, seeds.rows,
                        glyphs::Arrow<Real>{paths, seeds, out});
    });
  }

  void average(const AnyFlowView& any, CellAverage* averages, std::int64_t count) override {
    std::visit(
        [&]<class Real>(const FlowView<Real>& flow) {
          for_own_cells(*device_, "averages", flow,
                        AddToAverages<Real>{flow, averages, 1 / float(count)});
        },
        any);
  }

  Totals totals(const AnyFlowView& any, const WatchedCells& watched) override {
    return std::visit([&](const auto& flow) { return this->add_up(flow, watched); }, any);
  }

private:
  template <class Real> Totals add_up(const FlowView<Real>& flow, const WatchedCells& watched) {
    const int nx = flow.boundaries.nx;
    const AddTotals<Real> add{flow, watched, ExactParts(std::uint64_t(nx) * flow.boundaries.ny)};
    const auto reduce = [&]<class Op>(int columns, const Op& op) {
      return reducer_.template reduce<Totals>("totals", columns, flow.own.count(),
                                              FromRow<Op>{flow.own.y0, op});
    };
    if constexpr (DeviceType::kIsHost) {
      return reduce(divide_up(nx, AddTotalsByRun<Real>::kRun), AddTotalsByRun<Real>{add});
    } else {
      return reduce(nx, add);
    }
  }

  const DeviceType* device_;
  typename DeviceType::Reducer reducer_;
};

} // namespace eddyline
