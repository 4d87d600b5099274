#include "sim/device/cpu/machine.hpp"

#include "sim/device/cpu/device.hpp"
#include "sim/lattice/cpu/stepper.hpp"
#include "sim/core/error.hpp"
#include "sim/lattice/device_block.hpp"
#include "app/cli/bench/workloads.hpp"
#include "sim/system/memory.hpp"

#include <fstream>

namespace eddyline {
namespace {

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (const auto colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

} // namespace

std::string CpuMachine::name() const {
  const int threads = cpu::thread_count();
  return processor_name() + ", " + std::to_string(threads) +
         (threads == 1 ? " thread, " : " threads, ") + std::string(cpu::instruction_set());
}

std::size_t CpuMachine::free_bytes() const {
  // The ranks of a node share its memory, but each has its own address space.
  const std::size_t shared = free_host_memory();
  return std::min(shared, std::min(shared, free_address_space()) * sharers());
}

std::unique_ptr<Backend> CpuMachine::make_backend(const Grid& grid, Precision precision) const {
  if (precision == Precision::fp64) {
    return std::make_unique<LatticeBackend<cpu::Device, cpu::Stepper<double>, double>>(grid, *this);
  }
  return std::make_unique<LatticeBackend<cpu::Device, cpu::Stepper<float>, float>>(grid, *this);
}

void CpuMachine::copy(void* to, const void* from, std::size_t bytes) const {
  cpu::Device::copy(to, from, bytes);
}

Workload CpuMachine::copy_workload(std::size_t bytes, int repeats) const {
  return make_copy_workload<cpu::Device>(bytes, repeats);
}

Workload CpuMachine::sum_workload(std::span<const float> values) const {
  return make_sum_workload<cpu::Device>(values);
}

std::shared_ptr<Machine> open_cpu(const Communicator& communicator) {
  if (!cpu::processor_suits_build()) {
    throw InputError("this copy was built for processors with " +
                     std::string(cpu::instruction_set()) +
                     ". Build it on this machine, or with EDDYLINE_SIMD=all");
  }
  share_one_heap_if_limited();
  cpu::start_threads(communicator.place());
  return std::make_shared<CpuMachine>(communicator, communicator.place().ranks_on_node);
}

} // namespace eddyline
