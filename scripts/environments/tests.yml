# For the tests. They run on the main environment's GCC libraries.
# megabytes while installing: 50
# unused: lib/libgcc_s.* lib/libgomp.* lib/libstdc++.*
channels: [conda-forge]
dependencies:
  - gtest
