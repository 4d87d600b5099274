# The CUDA compiler and runtime for NVIDIA drivers from 525 to 579.
# megabytes while installing: 500
# unused: lib/libnvptxcompiler_static.a targets/*/lib/libnvptxcompiler_static.a
channels: [conda-forge]
dependencies:
  - cuda-version=12.9
  - cuda-nvcc-impl=12.9
  - cuda-cudart-dev=12.9
  - cuda-cudart-static=12.9
  - cuda-nvtx-dev=12.9
