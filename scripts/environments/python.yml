# What builds the Python package. It runs on this Python and on every later one.
# megabytes while installing: 400
channels: [conda-forge]
dependencies:
  - python=3.12
  - nanobind=2.12
  - scikit-build-core=1
  - patchelf
