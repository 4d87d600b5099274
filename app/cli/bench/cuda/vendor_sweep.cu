// The baseline for a natural-order sweep: its two triangular solves by cuSPARSE. The library is
// large and nothing else needs it, so it is loaded only here.
#include "app/cli/bench/workloads.hpp"

#if __has_include(<cusparse.h>)

#include "sim/device/cuda/device.cuh"

#include <cusparse.h>
#include <dlfcn.h>

#define CUSPARSE_CALL(function, ...) call<decltype(&(function))>(#function, __VA_ARGS__)

namespace eddyline::bench {
namespace {

class TriangularSolves : Interface {
public:
  TriangularSolves(const CudaDevice& device, void* library, const CsrMatrix& matrix)
      : device_(&device), library_(library) {
    const int rows = matrix.rows();
    starts_.assign(matrix.starts);
    columns_.assign(matrix.columns);
    values_.assign(matrix.values);
    CUSPARSE_CALL(cusparseCreate, &handle_);
    CUSPARSE_CALL(cusparseSetStream, handle_, device.stream());
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
      data_.emplace_back(*device_, std::vector<double>(rows, 1));
      CUSPARSE_CALL(cusparseCreateDnVec, &vectors_[i], rows, data_[i].data(), CUDA_R_64F);
    }
    for (std::size_t i = 0; i < halves_.size(); ++i) {
      Half& half = halves_[i];
      cusparseFillMode_t fill = i == 0 ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
      CUSPARSE_CALL(cusparseCreateCsr, &half.matrix, rows, rows, std::int64_t(values_.size()),
                    starts_.data(), columns_.data(), values_.data(), CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
      CUSPARSE_CALL(cusparseSpMatSetAttribute, half.matrix, CUSPARSE_SPMAT_FILL_MODE, &fill,
                    sizeof fill);
      CUSPARSE_CALL(cusparseSpSV_createDescr, &half.plan);
      std::size_t bytes = 0;
      on_half<decltype(&cusparseSpSV_bufferSize)>("cusparseSpSV_bufferSize", i, &bytes);
      half.scratch.reserve(bytes);
      on_half<decltype(&cusparseSpSV_analysis)>("cusparseSpSV_analysis", i, half.scratch.data());
    }
  }
  ~TriangularSolves() override {
    for (const Half& half : halves_) {
      find<decltype(&cusparseSpSV_destroyDescr)>("cusparseSpSV_destroyDescr")(half.plan);
      find<decltype(&cusparseDestroySpMat)>("cusparseDestroySpMat")(half.matrix);
    }
    for (cusparseDnVecDescr_t vector : vectors_) {
      find<decltype(&cusparseDestroyDnVec)>("cusparseDestroyDnVec")(vector);
    }
    find<decltype(&cusparseDestroy)>("cusparseDestroy")(handle_);
  }

  void run() {
    const Phase phase(*device_, "cuSPARSE's solves");
    for (std::size_t i = 0; i < halves_.size(); ++i) {
      on_half<decltype(&cusparseSpSV_solve)>("cusparseSpSV_solve", i);
    }
    device_->finish();
  }

private:
  struct Half {
    Buffer<std::byte> scratch;
    cusparseSpMatDescr_t matrix = nullptr;
    cusparseSpSVDescr_t plan = nullptr;
  };

  template <class Function> Function find(const char* name) const {
    return reinterpret_cast<Function>(dlsym(library_, name));
  }
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) {
    if (find<Function>(name)(arguments...) != CUSPARSE_STATUS_SUCCESS) {
      throw std::runtime_error(std::string(name) + " failed");
    }
  }
  template <class Function, class... Last>
  void on_half(const char* name, std::size_t i, Last... last) {
    const double one = 1;
    call<Function>(name, handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, halves_[i].matrix,
                   vectors_[i], vectors_[i + 1], CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT,
                   halves_[i].plan, last...);
  }

  const CudaDevice* device_;
  void* library_;
  cusparseHandle_t handle_ = nullptr;
  Buffer<int> starts_{*device_}, columns_{*device_};
  Buffer<double> values_{*device_};
  std::vector<Buffer<double>> data_;
  std::array<cusparseDnVecDescr_t, 3> vectors_{};
  std::array<Half, 2> halves_{{{Buffer<std::byte>(*device_)}, {Buffer<std::byte>(*device_)}}};
};

} // namespace

Workload vendor_sweep_on(const CudaDevice& device, const CsrMatrix& matrix) {
  const std::string name = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
  void* library = dlopen(name.c_str(), RTLD_NOW);
  if (library == nullptr) {
    return {};
  }
  return [solves = std::make_shared<TriangularSolves>(device, library, matrix)] {
    solves->run();
    return 0.0;
  };
}

} // namespace eddyline::bench

#else

eddyline::bench::Workload eddyline::bench::vendor_sweep_on(const CudaDevice& /*device*/,
                                                           const CsrMatrix& /*matrix*/) {
  return {};
}

#endif
