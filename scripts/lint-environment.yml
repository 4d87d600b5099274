# The formatter and the linter. Another version would format differently.
channels: [conda-forge]
dependencies:
  - clang-tools=22.1
  - clang=22.1
