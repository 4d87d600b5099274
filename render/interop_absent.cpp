// Stands in for interop_cuda.cpp in a build without CUDA.
#include "render/interop.hpp"

#include <stdexcept>

namespace eddyline {

SharedBuffer::SharedBuffer(GLuint /*buffer*/) {
  throw std::runtime_error("this build was made without CUDA");
}

SharedBuffer::~SharedBuffer() { resource_ = nullptr; }

void SharedBuffer::write(const std::function<void(void*)>& fill) { fill(resource_); }

} // namespace eddyline
