# Everything that builds, tests and runs Eddyline. ./eddyline and scripts/test install it.
channels: [conda-forge]
dependencies:
  # Compilers and build tools. CUDA 13.0 needs this sysroot.
  - cuda-version=13.0
  - cuda-nvcc=13.0
  - cuda-cudart-dev=13.0
  - cuda-cudart-static=13.0
  - libcusparse-dev # A baseline for `bench`, loaded only there.
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - ccache
  - pkg-config
  # The window. ImPlot 0.17 pins this ImGui.
  - imgui=1.92.3
  - implot=0.17
  - glad=0.1.36
  - glfw=3.5
  - glm=1.0
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - font-ttf-ubuntu
  # Files and the command line.
  - tomlplusplus=3.3
  - cli11=2
  - fmt=12
  - nlohmann_json=3
  - libpng
  - gdk-pixbuf
  - librsvg
  - cairo
  - glib
  - expat
  - libxml2-devel
  - liblzma-devel
  - libzip
  - zlib
  - xxhash
  - ffmpeg=8
  # Several ranks.
  - openmpi=5
  # Tests.
  - gtest
