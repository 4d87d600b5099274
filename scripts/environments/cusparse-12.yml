# A baseline for `bench`, loaded only there.
# megabytes while installing: 850
channels: [conda-forge]
dependencies:
  - cuda-version=12.9
  - libcusparse-dev
