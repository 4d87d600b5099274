#include "sim/lattice/machine.hpp"

#include "sim/cpu/device.hpp"
#include "sim/cpu/stepper.hpp"
#include "sim/lattice/lattice_backend.hpp"
#include "sim/lattice/workloads.hpp"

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

class CpuMachine final : public Machine {
public:
  [[nodiscard]] BackendKind kind() const override { return BackendKind::cpu; }
  [[nodiscard]] std::string name() const override {
    const int threads = cpu::thread_count();
    return processor_name() + ", " + std::to_string(threads) +
           (threads == 1 ? " thread, " : " threads, ") + std::string(cpu::instruction_set());
  }
  [[nodiscard]] std::size_t free_bytes() const override { return cpu::Device::free_bytes(); }

  [[nodiscard]] std::unique_ptr<Backend> make_backend(const Grid& grid,
                                                      Precision precision) const override {
    if (precision == Precision::fp64) {
      return std::make_unique<LatticeBackend<cpu::Device, cpu::Stepper<double>, double>>(grid);
    }
    return std::make_unique<LatticeBackend<cpu::Device, cpu::Stepper<float>, float>>(grid);
  }

  [[nodiscard]] Workload copy_workload(std::size_t bytes, int repeats) const override {
    return make_copy_workload<cpu::Device>(bytes, repeats);
  }
  [[nodiscard]] Workload sum_workload(std::span<const float> values) const override {
    return make_sum_workload<cpu::Device>(values);
  }
  [[nodiscard]] Workload vendor_sum_workload(std::span<const float> /*values*/) const override {
    return {};
  }
};

} // namespace

std::shared_ptr<Machine> open_cpu() { return std::make_shared<CpuMachine>(); }

} // namespace eddyline
