#include "sim/lattice/cpu/stepper.hpp"
#include "sim/lattice/cpu/stream_into.hpp"
#include "sim/lattice/device_block.hpp"

namespace eddyline {

std::unique_ptr<Block> make_block_on(const CpuDevice& device, const Geometry& geometry,
                                     Precision precision) {
  return make_device_block<cpu::Stepper>(device, geometry, precision);
}

} // namespace eddyline
