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

/// An OpenGL buffer that the simulation's device fills, directly if it can.
class DeviceBuffer {
public:
  using Fill = std::function<void(void* out, Memory where)>;

  explicit DeviceBuffer(DisplayPath& path) : path_(&path) {}

  void fill(const Device& device, std::size_t bytes, const Fill& write);
  [[nodiscard]] GLuint get() const { return buffer_.get(); }

private:
  DisplayPath* path_;
  gl::Handle buffer_ = gl::make_buffer();
  std::size_t capacity_ = 0;
  std::unique_ptr<SharedBuffer> shared_;
  std::vector<std::uint64_t> host_;
};

} // namespace eddyline
