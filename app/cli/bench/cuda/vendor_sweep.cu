// The baseline for a natural-order sweep: its two triangular solves by cuSPARSE. The library is
// large and nothing else needs it, so it is loaded only here.
#include "app/cli/bench/cuda/vendor_sweep.hpp"

#if __has_include(<cusparse.h>)

#include "sim/device/cuda/device.cuh"
#include "sim/solvers/sparse/csr.hpp"

#include <cusparse.h>
#include <dlfcn.h>

#define CUSPARSE_CALL(function, ...) call<decltype(&(function))>(#function, __VA_ARGS__)

namespace eddyline::cuda {
namespace {

class TriangularSolves {
public:
  TriangularSolves(void* library, const CsrMatrix& matrix) : library_(library) {
    const int rows = matrix.rows();
    starts_.assign(matrix.starts);
    columns_.assign(matrix.columns);
    values_.assign(matrix.values);
    CUSPARSE_CALL(cusparseCreate, &handle_);
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
      data_[i].assign(std::vector<double>(rows, 1));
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
  TriangularSolves(const TriangularSolves&) = delete;
  TriangularSolves(TriangularSolves&&) = delete;
  TriangularSolves& operator=(const TriangularSolves&) = delete;
  TriangularSolves& operator=(TriangularSolves&&) = delete;
  ~TriangularSolves() {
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
    for (std::size_t i = 0; i < halves_.size(); ++i) {
      on_half<decltype(&cusparseSpSV_solve)>("cusparseSpSV_solve", i);
    }
    Device::finish();
  }

private:
  struct Half {
    cusparseSpMatDescr_t matrix = nullptr;
    cusparseSpSVDescr_t plan = nullptr;
    Buffer<Device, std::byte> scratch;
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

  void* library_;
  cusparseHandle_t handle_ = nullptr;
  Buffer<Device, int> starts_, columns_;
  Buffer<Device, double> values_;
  std::array<Buffer<Device, double>, 3> data_;
  std::array<cusparseDnVecDescr_t, 3> vectors_{};
  std::array<Half, 2> halves_;
};

} // namespace

Workload make_cusparse_sweep_workload(const CsrMatrix& matrix) {
  const std::string name = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
  void* library = dlopen(name.c_str(), RTLD_NOW);
  if (library == nullptr) {
    return {};
  }
  return [solves = std::make_shared<TriangularSolves>(library, matrix)] {
    solves->run();
    return 0.0;
  };
}

} // namespace eddyline::cuda

#else

eddyline::Workload eddyline::cuda::make_cusparse_sweep_workload(const CsrMatrix& /*matrix*/) {
  return {};
}

#endif
