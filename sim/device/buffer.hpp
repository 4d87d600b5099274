// A Device (cpu:: or cuda::Device) offers memory, copies, `for_each`, a Reducer and a HaloExchange.
// Everything in this folder is written once, over either.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace eddyline {

/// An array in a device's memory, zeroed when made. Throws std::bad_alloc if it does not fit.
template <class Device, class T> class Buffer {
public:
  Buffer() = default;
  explicit Buffer(std::size_t count)
      : data_(count > 0 ? static_cast<T*>(Device::allocate(count * sizeof(T))) : nullptr),
        count_(count) {}

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? count_ : 0; }
  [[nodiscard]] std::size_t bytes() const { return size() * sizeof(T); }

  /// Makes room for `count` values. If it has to grow, the contents are lost.
  void reserve(std::size_t count) {
    if (count > size()) {
      data_.reset();
      *this = Buffer(count);
    }
  }
  void upload(std::span<const T> values, std::size_t at = 0) {
    Device::copy(data() + at, values.data(), values.size_bytes());
  }
  void assign(std::span<const T> values) {
    reserve(values.size());
    upload(values);
  }
  void copy_from(const Buffer& other) {
    reserve(other.size());
    Device::copy(data(), other.data(), other.bytes());
  }
  [[nodiscard]] std::vector<T> download(std::size_t count) const {
    std::vector<T> values(count);
    Device::copy(values.data(), data(), count * sizeof(T));
    return values;
  }

private:
  struct Release {
    void operator()(T* data) const { Device::release(data); }
  };
  std::unique_ptr<T, Release> data_;
  std::size_t count_ = 0;
};

} // namespace eddyline
