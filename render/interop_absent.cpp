// Stands in for interop_cuda.cpp in a build without CUDA.
#include "render/interop.hpp"

#include <stdexcept>

namespace eddyline {

SharedBuffer::SharedBuffer(GLuint /*buffer*/) {
  throw std::runtime_error("this build was made without CUDA");
}

SharedBuffer::~SharedBuffer() { resource_ = nullptr; }

void SharedBuffer::write_all(std::span<SharedBuffer* const> /*buffers*/,
                             const std::function<void(std::size_t, void*)>& /*fill*/) {}

} // namespace eddyline
