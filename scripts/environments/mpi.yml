# For several ranks.
# megabytes while installing: 400
channels: [conda-forge]
dependencies:
  - openmpi=5
