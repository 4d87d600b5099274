#pragma once

#include "render/gl.hpp"
#include "render/interop.hpp"
#include "sim/fields/fields.hpp"

namespace eddyline {

/// How pictures get from the simulation to OpenGL. A program's renderers share one, so that
/// interop is tried once and its failure is reported once.
struct DisplayPath {
  bool interop = true;
  std::string notice; ///< Why interop was disabled. The code that shows it must clear it.

  [[nodiscard]] bool shares_with(const Device& device) const {
    return interop && device.kind() == DeviceKind::cuda;
  }
  [[nodiscard]] std::string_view name(const Device& device) const {
    return shares_with(device) ? "interop" : "host copy";
  }
};

/// An OpenGL buffer that a Delivery fills.
class DeviceBuffer {
public:
  [[nodiscard]] GLuint get() const { return buffer_.get(); }

private:
  friend class Delivery;

  gl::Handle buffer_ = gl::make_buffer();
  std::size_t capacity_ = 0;
  std::unique_ptr<SharedBuffer> shared_;
  std::vector<std::uint64_t> host_;
};

/// Has the simulation's device fill all the buffers of one picture, directly if it can. They are
/// filled together, because a GPU takes a millisecond to change between CUDA and OpenGL.
class Delivery {
public:
  using Fill = std::function<void(void* out, Memory where)>;

  Delivery(DisplayPath& path, const Device& device) : path_(&path), device_(&device) {}

  /// `finish` calls `write`, and then `use`.
  void add(DeviceBuffer& buffer, std::size_t bytes, Fill write, std::function<void()> use = [] {});
  void finish();

private:
  struct Item {
    DeviceBuffer* buffer;
    std::size_t bytes;
    Fill write;
    std::function<void()> use;
  };

  void write_directly();

  DisplayPath* path_;
  const Device* device_;
  std::vector<Item> items_;
};

} // namespace eddyline
