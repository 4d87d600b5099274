#include "render/device_buffer.hpp"

namespace eddyline {

void DeviceBuffer::fill(const Machine& machine, std::size_t bytes, const Fill& write) {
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
  if (path_->shares_with(machine)) {
    try {
      if (!shared_) {
        shared_ = std::make_unique<SharedBuffer>(buffer_.get());
      }
      shared_->write([&](void* address) { write(address, Memory::device); });
      return;
    } catch (const std::runtime_error& error) {
      *path_ = {false, std::string(error.what()) +
                           ". The picture goes through a host copy instead, which is slower."};
    }
  }
  shared_.reset();
  host_.resize((bytes + 7) / 8);
  write(host_.data(), Memory::host);
  glBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr(bytes), host_.data());
}

} // namespace eddyline
