#include "sim/cpu/machine.hpp"

#include "sim/cpu/device.hpp"
#include "sim/cpu/stepper.hpp"
#include "sim/lattice/lattice_backend.hpp"
#include "sim/lattice/workloads.hpp"

#include <fstream>
#include <thread>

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

std::size_t CpuMachine::free_bytes() const { return cpu::Device::free_bytes(); }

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

std::shared_ptr<Machine> open_cpu(const Team& team) {
  const int sharers = team.place().ranks_on_node;
  if (sharers > 1 && secure_getenv("OMP_NUM_THREADS") == nullptr) {
    const auto cores = static_cast<int>(std::thread::hardware_concurrency());
    cpu::set_thread_count(std::clamp(cores / sharers, 1, cpu::thread_count()));
  }
  return std::make_shared<CpuMachine>(team, sharers);
}

} // namespace eddyline
