find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser>=2.3)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0 librsvg-2.0>=2.46)
pkg_check_modules(tracing REQUIRED IMPORTED_TARGET cairo-svg>=1.18 fontconfig libjpeg pangocairo>=1.44)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_program(EDDYLINE_FFMPEG ffmpeg DOC "The encoder, which comes before any on PATH")

# The core: a scene in motion. It needs no file format.
eddyline_sources(sources system device scene bodies lattice solvers fields run)
list(REMOVE_ITEM sources system/mpi_network.cpp)
add_library(eddyline_sim STATIC ${sources})
target_include_directories(eddyline_sim PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(eddyline_sim PUBLIC
  EDDYLINE_SIMD=${EDDYLINE_SIMD} EDDYLINE_CUDA=$<BOOL:${EDDYLINE_CUDA}>)
target_link_libraries(eddyline_sim
  PUBLIC Threads::Threads PRIVATE fmt::fmt OpenMP::OpenMP_CXX PkgConfig::muparser PkgConfig::xxhash ${CMAKE_DL_LIBS})
eddyline_batch(eddyline_sim -O1 scene fields)
eddyline_batch(eddyline_sim -O2 run run/choices system)
eddyline_batch(eddyline_sim -O3 bodies device device/cpu lattice solvers/poisson solvers/sparse)
# Their kernels are unrolled by hand, and -O3 would only take longer to compile them.
set_source_files_properties(fields/cpu/kernels.cpp lattice/cpu/fluids.cpp lattice/cpu/moving_bodies.cpp lattice/cpu/scalars.cpp solvers/cpu/solvers.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2;-fvect-cost-model=dynamic>")
# Without this, GCC keeps the limiter's branches, and so uses no vectors.
set_source_files_properties(lattice/cpu/fluid_stepper.cpp lattice/cpu/scalar_row.cpp lattice/cpu/strip_scalar.cpp PROPERTIES
  COMPILE_OPTIONS -fno-trapping-math)
# Its speed depends on keeping every row in registers.
set_source_files_properties(lattice/cuda/wavefront.cu PROPERTIES COMPILE_OPTIONS -Xptxas=-warn-spills)

# File formats, with the image libraries and ffmpeg.
eddyline_sources(sources formats validation)
add_library(eddyline_formats STATIC ${sources})
target_link_libraries(eddyline_formats
  PUBLIC eddyline_sim
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::pictures PkgConfig::tracing
          PkgConfig::xxhash PkgConfig::zip PNG::PNG tomlplusplus::tomlplusplus)
eddyline_batch(eddyline_formats -O1 formats/import validation)
eddyline_batch(eddyline_formats -O1 formats/scene formats/checkpoint formats/export formats/matrix)
set_source_files_properties(formats/export/video.cpp PROPERTIES
  COMPILE_DEFINITIONS "EDDYLINE_BUILD_FFMPEG=\"${EDDYLINE_FFMPEG}\"")
eddyline_in_library(eddyline_sim eddyline_formats)

file(GLOB scenes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/scenes/*.toml")
eddyline_embed(eddyline_formats scene_files ${scenes})
find_file(EDDYLINE_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf REQUIRED
  DOC "The TrueType font to build in, for the window and for text in SVG"
  PATHS /usr/share/fonts
  PATH_SUFFIXES fonts truetype/ubuntu truetype/dejavu ubuntu dejavu dejavu-sans-fonts TTF)
find_file(EDDYLINE_SYMBOL_FONT NAMES DejaVuSans.ttf REQUIRED
  DOC "The TrueType font to build in, for the symbols that the first font lacks"
  PATHS /usr/share/fonts PATH_SUFFIXES fonts truetype/dejavu dejavu dejavu-sans-fonts TTF)
eddyline_embed(eddyline_formats font_files "${EDDYLINE_FONT}" "${EDDYLINE_SYMBOL_FONT}")

set(CMAKE_UNITY_BUILD OFF) # The rest is one file.
if(EDDYLINE_MPI)
  add_library(eddyline_mpi MODULE system/mpi_network.cpp)
  target_include_directories(eddyline_mpi PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(eddyline_mpi PRIVATE MPI::MPI_CXX)
endif()
