#include "render/interop.hpp"
#include "sim/device/cuda/check.hpp"

#include <cuda_gl_interop.h>

namespace eddyline {

SharedBuffer::SharedBuffer(GLuint buffer) {
  cuda::check(
      cudaGraphicsGLRegisterBuffer(&resource_, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
      "sharing a buffer with OpenGL");
}

SharedBuffer::~SharedBuffer() {
  if (cudaGraphicsUnregisterResource(resource_) != cudaSuccess) {
    cudaGetLastError();
  }
}

void SharedBuffer::write(const std::function<void(void*)>& fill) {
  void* address = nullptr;
  std::size_t bytes = 0;
  cuda::check(cudaGraphicsMapResources(1, &resource_), "taking a buffer from OpenGL");
  cuda::check(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resource_),
              "taking a buffer from OpenGL");
  fill(address);
  cuda::check(cudaGraphicsUnmapResources(1, &resource_), "returning a buffer to OpenGL");
}

} // namespace eddyline
