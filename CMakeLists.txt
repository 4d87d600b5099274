cmake_minimum_required(VERSION 3.25)
project(Eddyline VERSION 0.1.0 LANGUAGES C CXX)

# A later package asks for this, so without it a second configure changes every compile command.
set(THREADS_PREFER_PTHREAD_FLAG ON)

include(CheckLanguage)
check_language(CUDA)
set(cuda_found OFF)
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(EDDYLINE_CUDA "Build the CUDA back end" ${cuda_found})
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
find_package(MPI QUIET COMPONENTS CXX)
option(EDDYLINE_MPI "Build the module that runs one domain on several ranks" ${MPI_FOUND})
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
set(CMAKE_BUILD_RPATH "$ORIGIN") # For the MPI module.

# The schemes agree bit for bit only if the compilers fuse no multiply-add of their own.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")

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
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)
include(cmake/install.cmake)
if(EDDYLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
