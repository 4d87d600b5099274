#pragma once

#include "sim/lattice/backend.hpp"
#include "sim/lattice/buffer.hpp"

namespace eddyline {

template <class Value> struct SampleWindow {
  ViewWindow window;
  int nx, ny;
  Value value;
  ViewSample* out;

  EDDY_INLINE void operator()(int i, int j) const {
    out[(std::ptrdiff_t{j} * window.width) + i] =
        value(std::min(window.x0 + (i * window.stride), nx - 1),
              std::min(window.y0 + (j * window.stride), ny - 1));
  }
};

/// Fills a window with `value(x, y)`, in the device's memory or the host's.
template <class Device> class Sampler {
public:
  template <class Value>
  void sample(const ViewWindow& window, int nx, int ny, const Value& value, ViewSample* out,
              Memory where) {
    const bool direct = (where == Memory::host) == Device::kIsHost;
    const std::size_t count = static_cast<std::size_t>(window.width) * window.height;
    staged_.reserve(direct ? 0 : count);
    Device::for_each(window.width, window.height,
                     SampleWindow<Value>{window, nx, ny, value, direct ? out : staged_.data()});
    if (!direct) {
      Device::copy(out, staged_.data(), count * sizeof(ViewSample));
    }
  }
  [[nodiscard]] std::size_t bytes() const { return staged_.bytes(); }

private:
  Buffer<Device, ViewSample> staged_;
};

} // namespace eddyline
