#pragma once

#include "sim/core/interface.hpp"

#include <glad/glad.h>

#include <functional>
#include <span>

struct cudaGraphicsResource;

namespace eddyline {

/// An OpenGL buffer that CUDA can write to. The constructor and `write_all` throw
/// std::runtime_error if OpenGL and CUDA cannot share memory, and leave no CUDA error pending.
class SharedBuffer : Immovable {
public:
  explicit SharedBuffer(GLuint buffer);
  ~SharedBuffer();

  /// Calls `fill(index, its address on the device)` for each buffer.
  static void write_all(std::span<SharedBuffer* const> buffers,
                        const std::function<void(std::size_t, void*)>& fill);

private:
  cudaGraphicsResource* resource_ = nullptr;
};

} // namespace eddyline
