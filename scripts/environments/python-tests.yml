# For the tests and the type check of the Python code, and to read .vti and .npz files back.
# megabytes while installing: 2200
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - scipy
  - matplotlib-base
  - gymnasium>=1.1
  - pytest
  - mypy
  - vtk-base
