# VTK and NumPy, with which the tests read the .vti and .npz files back.
# megabytes while installing: 2000
channels: [conda-forge]
dependencies:
  - python=3.13
  - numpy
  - vtk-base
