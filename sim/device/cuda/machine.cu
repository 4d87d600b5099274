#include "sim/device/cuda/factories.hpp"
#include "sim/lattice/cuda/stepper.cuh"
#include "app/cli/bench/cuda/vendor_sum.hpp"
#include "app/cli/bench/cuda/vendor_sweep.hpp"
#include "sim/core/error.hpp"
#include "sim/lattice/device_block.hpp"
#include "app/cli/bench/workloads.hpp"

namespace eddyline {
namespace {

__global__ void nothing() {}

class CudaMachine final : public Machine {
public:
  CudaMachine(std::string name, const Communicator& communicator, int sharers)
      : Machine(communicator, sharers), name_(std::move(name)) {}

  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cuda; }
  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::size_t free_bytes() const override { return cuda::Device::free_bytes(); }

  [[nodiscard]] std::unique_ptr<Backend> make_backend(const Grid& grid,
                                                      Precision precision) const override {
    if (precision == Precision::fp64) {
      return std::make_unique<LatticeBackend<cuda::Device, cuda::Stepper<double>, double>>(grid,
                                                                                           *this);
    }
    return std::make_unique<LatticeBackend<cuda::Device, cuda::Stepper<float>, float>>(grid, *this);
  }

  [[nodiscard]] std::unique_ptr<GridSolver> make_grid_solver(const Grid& grid) const override {
    return cuda::make_grid_solver(grid, communicator());
  }
  [[nodiscard]] std::unique_ptr<SparseSolver>
  make_sparse_solver(const CsrMatrix& matrix, Order order, Precision precision) const override {
    return cuda::make_sparse_solver(matrix, order, precision);
  }
  [[nodiscard]] std::unique_ptr<Tracers> make_tracers(const Grid& grid, int count,
                                                      int trail_length) const override {
    return cuda::make_tracers(grid, count, trail_length);
  }
  [[nodiscard]] std::unique_ptr<Smoke> make_smoke(const Grid& grid) const override {
    return cuda::make_smoke(grid);
  }
  [[nodiscard]] std::unique_ptr<Glyphs> make_sketcher() const override {
    return cuda::make_sketcher();
  }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    cuda::Device::copy(to, from, bytes);
  }

  [[nodiscard]] Workload vendor_sweep_workload(const CsrMatrix& matrix) const override {
    return cuda::make_cusparse_sweep_workload(matrix);
  }
  [[nodiscard]] Workload copy_workload(std::size_t bytes, int repeats) const override {
    return make_copy_workload<cuda::Device>(bytes, repeats);
  }
  [[nodiscard]] Workload sum_workload(std::span<const float> values) const override {
    return make_sum_workload<cuda::Device>(values);
  }
  [[nodiscard]] Workload vendor_sum_workload(std::span<const float> values) const override {
    return cuda::make_cub_sum_workload(values);
  }

private:
  std::string name_;
};

/// As ten times the major number plus the minor.
constexpr int kOldestCapability = 75;

/// Leaves out a card that is too old, such as one that only drives the screen.
std::vector<int> usable_devices(int count) {
  std::vector<int> devices;
  for (int device = 0; device < count; ++device) {
    int major = 0;
    int minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    if ((10 * major) + minor >= kOldestCapability) {
      devices.push_back(device);
    }
  }
  return devices;
}

/// Returns why it cannot, or nothing.
std::string select_gpu(const Communicator& communicator, cudaDeviceProp& properties) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is installed";
  }
  int count = 0;
  cudaError_t found = cudaGetDeviceCount(&count);
  if (found == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver is too old: it has CUDA " + std::to_string(driver / 1000) + "." +
           std::to_string(driver % 1000 / 10) + " and this build needs " +
           std::to_string(CUDART_VERSION / 1000);
  }
  const std::vector<int> devices = usable_devices(found == cudaSuccess ? count : 0);
  const int device = devices.empty() ? 0 : devices[communicator.place().rank_on_node % devices.size()];
  found = found == cudaSuccess ? cudaSetDevice(device) : found;
  found = found == cudaSuccess ? cudaGetDeviceProperties(&properties, device) : found;
  if (found != cudaSuccess) {
    return std::string("no NVIDIA GPU can be used (") + cudaGetErrorString(found) + ")";
  }
  cudaFuncAttributes attributes{};
  if (const cudaError_t built = cudaFuncGetAttributes(&attributes, nothing); built != cudaSuccess) {
    return std::string(properties.name) + " (compute " + std::to_string(properties.major) + "." +
           std::to_string(properties.minor) + ") cannot run this build: " +
           (devices.empty() ? "it needs compute 7.5 or later" : cudaGetErrorString(built));
  }
  return {};
}

} // namespace

std::shared_ptr<Machine> open_cuda(const Communicator& communicator) {
  cudaDeviceProp properties{};
  const std::string reason = select_gpu(communicator, properties);
  if (communicator.any(!reason.empty())) {
    cudaGetLastError();
    throw InputError(reason.empty() ? "another rank has no GPU that it can use" : reason);
  }
  int sharers = 0;
  for (const cudaUUID_t& other : communicator.each(properties.uuid)) {
    sharers += std::memcmp(&other, &properties.uuid, sizeof(other)) == 0 ? 1 : 0;
  }
  return std::make_shared<CudaMachine>(properties.name, communicator, sharers);
}

} // namespace eddyline
