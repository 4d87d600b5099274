#pragma once

#include "sim/lattice/flow_view.hpp"

namespace eddyline {

/// Every `stride`-th cell of a rectangle. Places beyond the grid repeat its last row or column.
struct ViewWindow {
  int x0 = 0, y0 = 0, stride = 1, width = 0, height = 0;
  int level = 0; ///< Other levels than the domain's have no averages, Poisson solutions or smoke.

  [[nodiscard]] std::size_t count() const { return std::size_t(width) * height; }
};

template <class Value, class T> struct FillWindow {
  ViewWindow window;
  int nx, ny;
  Value value;
  T* out;

  EDDY_INLINE void operator()(int i, int j) const {
    out[(std::ptrdiff_t{j} * window.width) + i] =
        value(std::min(window.x0 + (i * window.stride), nx - 1),
              std::min(window.y0 + (j * window.stride), ny - 1));
  }
};

/// Writes `value(x, y)` for each cell of the window.
template <class DeviceType, class Real, class Value, class T>
void fill_window(const DeviceType& device, const char* name, const FlowView<Real>& flow,
                 const ViewWindow& window, const Value& value, T* out) {
  device.for_each(name, window.width, window.height,
                  FillWindow<Value, T>{window, flow.boundaries.nx, flow.boundaries.ny, value, out});
}

} // namespace eddyline
