#include "render/interop.hpp"
#include "sim/device/cuda/check.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <vector>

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

void SharedBuffer::write_all(std::span<SharedBuffer* const> buffers,
                             const std::function<void(std::size_t, void*)>& fill) {
  std::vector<cudaGraphicsResource*> resources(buffers.size());
  std::ranges::transform(buffers, resources.begin(), &SharedBuffer::resource_);
  const int count = static_cast<int>(resources.size());
  cuda::check(cudaGraphicsMapResources(count, resources.data()), "taking buffers from OpenGL");
  for (std::size_t i = 0; i < resources.size(); ++i) {
    void* address = nullptr;
    std::size_t bytes = 0;
    cuda::check(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resources[i]),
                "taking a buffer from OpenGL");
    fill(i, address);
  }
  cuda::check(cudaGraphicsUnmapResources(count, resources.data()), "returning buffers to OpenGL");
}

} // namespace eddyline
