# The CUDA compiler and runtime for NVIDIA drivers from 580.
# megabytes while installing: 500
# unused: lib/libnvptxcompiler_static.a targets/*/lib/libnvptxcompiler_static.a
channels: [conda-forge]
dependencies:
  - cuda-version=13.0
  - cuda-nvcc-impl=13.0
  - cuda-cudart-dev=13.0
  - cuda-cudart-static=13.0
  - cuda-nvtx-dev=13.0
