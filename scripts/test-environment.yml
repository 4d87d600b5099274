# VTK and NumPy, with which the tests read the .vti and .npz files back.
channels: [conda-forge]
dependencies:
  - python=3.13
  - numpy
  - vtk-base
