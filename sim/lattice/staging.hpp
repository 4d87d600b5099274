#pragma once

#include "sim/lattice/block.hpp"
#include "sim/device/buffer.hpp"

namespace eddyline {

template <class Value, class T> struct SampleWindow {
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

/// Lets kernels fill an array that may be in the device's memory or the host's.
template <class Device> class Staging {
public:
  /// `work(to)` writes `count` values on the device.
  template <class T, class Work>
  void fill(std::size_t count, T* out, Memory where, const Work& work) {
    if ((where == Memory::host) == Device::kIsHost) {
      work(out);
      return;
    }
    staged_.reserve(count * sizeof(T));
    work(reinterpret_cast<T*>(staged_.data()));
    Device::copy(out, staged_.data(), count * sizeof(T));
  }

  /// Fills a window with `value(x, y)`.
  template <class Value, class T>
  void sample(const ViewWindow& window, int nx, int ny, const Value& value, T* out, Memory where) {
    fill(static_cast<std::size_t>(window.width) * window.height, out, where, [&](T* to) {
      Device::for_each(window.width, window.height,
                       SampleWindow<Value, T>{window, nx, ny, value, to});
    });
  }

  [[nodiscard]] std::size_t bytes() const { return staged_.bytes(); }

private:
  Buffer<Device, std::byte> staged_;
};

} // namespace eddyline
