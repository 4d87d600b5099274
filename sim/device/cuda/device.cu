#include "sim/core/error.hpp"
#include "sim/device/cuda/device.cuh"

#include <nvtx3/nvToolsExt.h>

#include <cstdlib>
#include <cstring>

namespace eddyline {
namespace {

__global__ void nothing() {}

/// A compute capability, as ten times the major number plus the minor.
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

/// The environment may lower a limit of the card, so that a large card can stand in for a small
/// one.
std::int64_t capped(std::int64_t limit, const char* variable, std::int64_t unit) {
  const char* text = secure_getenv(variable);
  const std::int64_t cap = text != nullptr ? std::strtoll(text, nullptr, 10) : 0;
  return cap > 0 && cap < limit / unit ? cap * unit : limit;
}

/// The capability that the present card's kernels were compiled for. It may be below the card's.
int built_capability() {
  cudaFuncAttributes kernel{};
  cuda::check(cudaFuncGetAttributes(&kernel, nothing), "reading a kernel's properties");
  return kernel.ptxVersion;
}

/// Returns the reason if no GPU can be used, and otherwise an empty text.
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
  const int device =
      devices.empty() ? 0 : devices[communicator.place().rank_on_node % devices.size()];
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

// The stream is a blocking one, so OpenGL interop on the default stream stays in order with it.
CudaDevice::CudaDevice(std::string name, const Communicator& communicator, int sharers, int lanes)
    : Device(communicator, sharers), name_(std::move(name)), lanes_(lanes),
      shared_bytes_(int(capped(cuda::attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                               "EDDYLINE_SHARED_KB", 1024))),
      // A kernel that starts early waits on a multiprocessor, which another queue could use.
      starts_early_(lanes == 1 && capped(built_capability(), "EDDYLINE_CAPABILITY", 1) >= 90),
      fp32_updates_(capped(std::int64_t{cuda::attribute(cudaDevAttrMultiProcessorCount)} << 24,
                           "EDDYLINE_LAUNCH_UPDATES", 1)) {
  cuda::check(cudaGetDevice(&ordinal_), "finding the device");
  cuda::check(cudaStreamCreate(&stream_), "making a stream");
  if (lanes > 1) {
    held_.emplace(stream_);
    // Lanes share cores, so one that waits must give way to one that has work.
    cuda::check(cudaSetDeviceFlags(cudaDeviceScheduleYield), "choosing how threads wait");
  }
}

std::shared_ptr<Device> CudaDevice::sibling(int lanes) const {
  adopt_thread();
  return std::make_shared<CudaDevice>(name_, communicator(), sharers(), lanes);
}

std::size_t CudaDevice::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&free, &total), "measuring free memory");
  return free;
}

void* CudaDevice::allocate(std::size_t bytes) const {
  void* data = nullptr;
  const cudaError_t status = cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw std::bad_alloc();
  }
  cuda::check(status, "allocating memory");
  clear(data, bytes);
  return data;
}

void CudaDevice::release(void* data) const {
  try {
    if (held_) { // They may use the memory.
      held_->send();
    }
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the next wait fails too.
  }
  cudaFree(data);
}

void CudaDevice::clear(void* data, std::size_t bytes) const {
  if (bytes > 0) {
    const Phase phase(*this, "clear");
    cuda::check(cudaMemsetAsync(data, 0, bytes, stream()), "clearing memory");
  }
}

void CudaDevice::queue_copy(void* to, const void* from, std::size_t bytes) const {
  const Phase phase(*this, "copy");
  cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying");
}

void CudaDevice::copy_runs(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                           std::size_t run_bytes, std::size_t runs) const {
  const Phase phase(*this, "copy rows");
  cuda::check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, run_bytes, runs, cudaMemcpyDefault,
                                stream()),
              "copying rows");
  finish();
}

void CudaDevice::finish() const {
  cuda::check(cudaStreamSynchronize(stream()), "running the lattice");
}

void CudaDevice::side_by_side(const std::function<void()>& aside,
                              const std::function<void()>& main) const {
  if (lanes_ > 1 || communicator().size() > 1) { // The exchange of halos keeps to the main stream.
    Device::side_by_side(aside, main);
    return;
  }
  cuda::SideStream& side = busy_side_streams_ < side_streams_.size()
                               ? side_streams_[busy_side_streams_]
                               : side_streams_.emplace_back();
  const cudaStream_t own = stream_;
  const std::int64_t own_wait = last_wait_;
  stream_ = side.fork(own);
  last_wait_ = ++waits_;
  ++busy_side_streams_;
  const auto end = [&] {
    stream_ = own;
    --busy_side_streams_;
    side.join();
  };
  try {
    aside();
    stream_ = own;
    last_wait_ = own_wait;
    main();
  } catch (...) {
    end();
    throw;
  }
  end();
}

void CudaDevice::begin_phase(const char* name) const { nvtxRangePushA(name); }

void CudaDevice::end_phase() const { nvtxRangePop(); }

std::shared_ptr<Device> open_cuda(const Communicator& communicator) {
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
  return std::make_shared<CudaDevice>(properties.name, communicator, sharers, 1);
}

} // namespace eddyline
