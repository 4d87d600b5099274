cmake_minimum_required(VERSION 3.25)
project(Eddyline VERSION 0.1.0 LANGUAGES C CXX)

# A later package asks for this, so without it a second configure changes every compile command.
set(THREADS_PREFER_PTHREAD_FLAG ON)

# These two are looked for only if nothing says whether to use them.
if(NOT DEFINED EDDYLINE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
set(cuda_found OFF)
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(EDDYLINE_CUDA "Build the CUDA back end" ${cuda_found})
set(EDDYLINE_CUSPARSE_ROOT "" CACHE PATH "A conda environment with cuSPARSE, if CUDA's has none")
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
if(NOT DEFINED EDDYLINE_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
option(EDDYLINE_MPI "Build the module that runs one domain on several ranks" ${MPI_FOUND})
set(EDDYLINE_SIMD all CACHE STRING "The CPU kernels' instruction set: baseline, avx2, avx512 or all")
set(EDDYLINE_PYTHON "" CACHE FILEPATH "A Python that has nanobind, to build the Python package with")
option(EDDYLINE_TESTS "Build the tests" ON)
option(EDDYLINE_FUZZ "Build the fuzzer, with Clang" OFF)
option(EDDYLINE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${EDDYLINE_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# A search path that CMake is to rewrite on installing is padded with empty entries, which mean the
# working folder. So the build has the installed path from the start. $ORIGIN finds the MPI module.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(EDDYLINE_CUSPARSE_ROOT)
  file(GLOB cusparse_folder "${EDDYLINE_CUSPARSE_ROOT}/targets/*")
  list(APPEND CMAKE_INSTALL_RPATH "${cusparse_folder}/lib")
endif()

# The schemes agree bit for bit only if the compilers fuse no multiply-add of their own.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-DCCCL_DISABLE_NVTX;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")

if(EDDYLINE_CUDA)
  # The oldest supported card, as code that the driver compiles for any newer one.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures")
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  # Statically linked, the program starts on a machine with no NVIDIA driver.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
endif()

if(EDDYLINE_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

include(cmake/embed.cmake)
include(cmake/sources.cmake)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)
include(cmake/install.cmake)
if(EDDYLINE_PYTHON)
  add_subdirectory(python)
endif()
if(EDDYLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
