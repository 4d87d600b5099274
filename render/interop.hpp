#pragma once

#include "sim/core/interface.hpp"

#include <glad/glad.h>

#include <functional>

struct cudaGraphicsResource;

namespace eddyline {

/// An OpenGL buffer that CUDA can write to. The constructor and `write` throw std::runtime_error if
/// OpenGL and CUDA cannot share memory, and leave no CUDA error pending.
class SharedBuffer : Immovable {
public:
  explicit SharedBuffer(GLuint buffer);
  ~SharedBuffer();

  /// Calls `fill` with the buffer's address on the device.
  void write(const std::function<void(void*)>& fill);

private:
  cudaGraphicsResource* resource_ = nullptr;
};

} // namespace eddyline
