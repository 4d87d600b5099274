// Stands in for this folder in a build without CUDA.
#include "sim/core/error.hpp"
#include "sim/device/device.hpp"

namespace eddyline {

std::shared_ptr<Machine> open_cuda(const Communicator& /*communicator*/) {
  throw InputError("this build was made without CUDA");
}

} // namespace eddyline
