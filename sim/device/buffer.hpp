#pragma once

#include "sim/device/device.hpp"

namespace eddyline {

/// An array in a device's memory. It starts as zeros. Throws std::bad_alloc if it does not fit.
template <class T> class Buffer {
public:
  explicit Buffer(const Device& device, std::size_t count = 0)
      : data_(count > 0 ? static_cast<T*>(device.allocate(count * sizeof(T))) : nullptr, {&device}),
        count_(count) {}
  Buffer(const Device& device, std::span<const T> values) : Buffer(device, values.size()) {
    upload(values);
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? count_ : 0; }
  [[nodiscard]] std::size_t bytes() const { return size() * sizeof(T); }
  [[nodiscard]] std::span<T> span() const { return {data(), size()}; }
  [[nodiscard]] const Device& device() const { return *data_.get_deleter().device; }

  /// Makes room for `count` values. If the array has to grow, its contents are lost.
  void reserve(std::size_t count) {
    if (count > size()) {
      reset();
      *this = Buffer(device(), count);
    }
  }
  void reset() { data_.reset(); }
  void clear() { device().clear(data(), bytes()); }
  void upload(std::span<const T> values, std::size_t at = 0) {
    if (!values.empty()) {
      device().queue_copy(data() + at, values.data(), values.size_bytes());
    }
  }
  void assign(std::span<const T> values) {
    reserve(values.size());
    upload(values);
  }
  [[nodiscard]] std::vector<T> download(std::size_t count) const {
    std::vector<T> values(count);
    device().copy(values.data(), data(), count * sizeof(T));
    return values;
  }

private:
  struct Release {
    const Device* device;
    void operator()(T* data) const { device->release(data); }
  };
  std::unique_ptr<T, Release> data_;
  std::size_t count_ = 0;
};

} // namespace eddyline
