# The formatters and linters, and the sanitizers of scripts/rough. Another clang-format would differ.
# megabytes while installing: 2000
channels: [conda-forge]
dependencies:
  - clang-tools=22.1
  - clang=22.1
  - compiler-rt=22.1
  - llvm-openmp=22.1
  - ruff
