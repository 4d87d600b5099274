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

void Delivery::add(DeviceBuffer& buffer, std::size_t bytes, Fill write, std::function<void()> use) {
  if (bytes > buffer.capacity_ || 4 * bytes < buffer.capacity_) {
    buffer.shared_.reset();
    buffer.capacity_ = bytes + (bytes / 8);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.get());
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(buffer.capacity_), nullptr, GL_STREAM_DRAW);
    buffer.host_ = {};
  }
  if (bytes > 0) {
    items_.push_back({&buffer, bytes, std::move(write), std::move(use)});
  }
}

void Delivery::write_directly() {
  std::vector<SharedBuffer*> shared;
  shared.reserve(items_.size());
  try {
    for (const Item& item : items_) {
      if (!item.buffer->shared_) {
        item.buffer->shared_ = std::make_unique<SharedBuffer>(item.buffer->get());
      }
      shared.push_back(item.buffer->shared_.get());
    }
    SharedBuffer::write_all(
        shared, [&](std::size_t i, void* address) { items_[i].write(address, Memory::device); });
  } catch (const std::runtime_error& error) {
    *path_ = {false, interop_notice(error)};
  }
}

void Delivery::finish() {
  if (!items_.empty() && path_->shares_with(*device_)) {
    write_directly();
  }
  for (const Item& item : items_) {
    if (DeviceBuffer& buffer = *item.buffer; !path_->shares_with(*device_)) {
      buffer.shared_.reset();
      buffer.host_.resize((item.bytes + 7) / 8);
      item.write(buffer.host_.data(), Memory::host);
      glBindBuffer(GL_ARRAY_BUFFER, buffer.get());
      glBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr(item.bytes), buffer.host_.data());
    }
    item.use();
  }
  items_.clear();
}

} // namespace eddyline
