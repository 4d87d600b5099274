#include "render/device_buffer.hpp"

namespace eddyline {
namespace {

/// On a dual-GPU laptop, OpenGL starts on the integrated GPU, and CUDA says only "unknown error".
std::string interop_notice(const std::runtime_error& error) {
  const std::string slower = ". The picture goes through a host copy instead, which is slower.";
  if (std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR)))
          .starts_with("NVIDIA")) {
    return error.what() + slower;
  }
  return "OpenGL draws on " + gl::renderer_name() + ", not on the NVIDIA GPU" + slower +
         " To draw on the NVIDIA GPU, start with __NV_PRIME_RENDER_OFFLOAD=1 "
         "__GLX_VENDOR_LIBRARY_NAME=nvidia.";
}

} // namespace

void DeviceBuffer::fill(const Device& device, std::size_t bytes, const Fill& write) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.get());
  if (bytes > capacity_ || 4 * bytes < capacity_) {
    shared_.reset();
    capacity_ = bytes + (bytes / 8);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(capacity_), nullptr, GL_STREAM_DRAW);
    host_ = {};
  }
  if (bytes == 0) {
    return;
  }
  if (path_->shares_with(device)) {
    try {
      if (!shared_) {
        shared_ = std::make_unique<SharedBuffer>(buffer_.get());
      }
      shared_->write([&](void* address) { write(address, Memory::device); });
      return;
    } catch (const std::runtime_error& error) {
      *path_ = {false, interop_notice(error)};
    }
  }
  shared_.reset();
  host_.resize((bytes + 7) / 8);
  write(host_.data(), Memory::host);
  glBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr(bytes), host_.data());
}

} // namespace eddyline
