// Stands in for this folder in a build without CUDA.
#include "sim/error.hpp"
#include "sim/lattice/machine.hpp"

namespace eddyline {

std::shared_ptr<Machine> open_cuda(const Team& /*team*/) {
  throw InputError("this build was made without CUDA");
}

} // namespace eddyline
