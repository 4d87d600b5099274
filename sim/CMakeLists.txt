find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0 librsvg-2.0>=2.46)
pkg_check_modules(tracing REQUIRED IMPORTED_TARGET cairo-svg>=1.18 fontconfig libjpeg)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
find_program(EDDYLINE_FFMPEG ffmpeg DOC "The encoder, which comes before any on PATH")

add_library(eddyline_sim STATIC
  capacity.cpp
  drive.cpp
  simulation.cpp
  simulation_forcing.cpp
  simulation_governor.cpp
  simulation_poisson.cpp
  simulation_survey.cpp
  carried/cargo.cpp
  cpu/carried.cpp
  cpu/device.cpp
  cpu/machine.cpp
  cpu/row.cpp
  cpu/solvers.cpp
  cpu/stepper.cpp
  cpu/stream_into.cpp
  cpu/threads.cpp
  cpu/wavefront.cpp
  geometry/geometry.cpp
  geometry/inlets.cpp
  geometry/line_scan.cpp
  geometry/raster.cpp
  geometry/regions.cpp
  import/airfoil.cpp
  import/airfoil_columns.cpp
  import/airfoil_table.cpp
  import/bitmap.cpp
  import/contour.cpp
  import/import.cpp
  import/overlap.cpp
  import/picture.cpp
  import/svg.cpp
  import/svg_document.cpp
  io/checkpoint.cpp
  io/checkpoint_migration.cpp
  io/comments.cpp
  io/csv.cpp
  io/field_arrays.cpp
  io/image.cpp
  io/imports.cpp
  io/matrix_market.cpp
  io/npz.cpp
  io/overrides.cpp
  io/scene_file.cpp
  io/scene_reader.cpp
  io/scene_writer.cpp
  io/shape_reader.cpp
  io/table_reader.cpp
  io/toml.cpp
  io/value_column.cpp
  io/video.cpp
  io/vti.cpp
  lattice/tile_plan.cpp
  measure/blockage.cpp
  measure/course.cpp
  measure/fields.cpp
  measure/history.cpp
  measure/lead.cpp
  measure/monitor.cpp
  measure/series.cpp
  measure/settling.cpp
  measure/soundness.cpp
  measure/spectrum.cpp
  measure/stencil.cpp
  measure/warnings.cpp
  poisson/coarsening.cpp
  poisson/direct.cpp
  poisson/fields.cpp
  poisson/gathering.cpp
  poisson/hierarchy.cpp
  poisson/level_tables.cpp
  ranks/team.cpp
  scene/outline.cpp
  scene/placement.cpp
  scene/resolution.cpp
  scene/units.cpp
  scene/validate.cpp
  setup/clearance.cpp
  setup/forcing.cpp
  setup/grid_choice.cpp
  setup/numerics.cpp
  setup/passage.cpp
  setup/reference.cpp
  sparse/csr.cpp
  sparse/schedule.cpp
  system/child_process.cpp
  system/control_group.cpp
  system/destinations.cpp
  system/files.cpp
  system/fonts.cpp
  system/memory.cpp
  system/notation.cpp
  system/number_lines.cpp
  system/spool.cpp
  validation/default_settings.cpp
  validation/exact_flows.cpp
  validation/published_flows.cpp
  validation/validation.cpp)
# It also goes into the installed library, which exports only what api/eddyline.hpp declares.
set_target_properties(eddyline_sim PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(eddyline_sim PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(eddyline_sim PUBLIC EDDYLINE_SIMD=${EDDYLINE_SIMD})
eddyline_batch(eddyline_sim -O1 scene . carried import ranks validation)
eddyline_batch(eddyline_sim -O1 io)
eddyline_batch(eddyline_sim -O2 measure setup system)
eddyline_batch(eddyline_sim -O3 geometry lattice poisson sparse)
# Their kernels are unrolled by hand, and -O3 would only take longer to compile them.
set_source_files_properties(cpu/carried.cpp cpu/solvers.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O2;-fvect-cost-model=dynamic>")
target_link_libraries(eddyline_sim
  PUBLIC Threads::Threads
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PkgConfig::pictures PkgConfig::xxhash PkgConfig::zip PNG::PNG
          PkgConfig::tracing tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
set_source_files_properties(io/video.cpp PROPERTIES
  COMPILE_DEFINITIONS "EDDYLINE_BUILD_FFMPEG=\"${EDDYLINE_FFMPEG}\"")

file(GLOB scenes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/scenes/*.toml")
eddyline_embed(eddyline_sim scene_files ${scenes})
find_file(EDDYLINE_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf REQUIRED
  DOC "The TrueType font to build in, for the window and for text in SVG"
  PATHS /usr/share/fonts
  PATH_SUFFIXES fonts truetype/ubuntu truetype/dejavu ubuntu dejavu dejavu-sans-fonts TTF)
eddyline_embed(eddyline_sim font_files "${EDDYLINE_FONT}")

if(EDDYLINE_CUDA)
  target_sources(eddyline_sim PRIVATE
    cuda/carried.cu
    cuda/courier.cu
    cuda/grid_solver.cu
    cuda/machine.cu
    cuda/patches.cu
    cuda/sorter.cu
    cuda/sparse_solver.cu
    cuda/tiling.cu
    cuda/vendor_sum.cu
    cuda/vendor_sweep.cu
    cuda/wavefront.cu)
  # scripts/package refuses spilled registers, but these hold NVIDIA's kernels.
  set_source_files_properties(cuda/sorter.cu cuda/vendor_sum.cu PROPERTIES
    COMPILE_OPTIONS -Xptxas=--disable-warnings)
  if(EDDYLINE_CUSPARSE_ROOT)
    set_source_files_properties(cuda/vendor_sweep.cu PROPERTIES
      COMPILE_OPTIONS "-isystem=${cusparse_folder}/include")
  endif()
else()
  target_sources(eddyline_sim PRIVATE cuda/absent.cpp)
endif()

set(CMAKE_UNITY_BUILD OFF) # Each of the rest is one file.
add_library(eddyline_library SHARED api/eddyline.cpp)
set_target_properties(eddyline_library PROPERTIES
  OUTPUT_NAME eddyline EXPORT_NAME sim CXX_VISIBILITY_PRESET hidden)
target_link_libraries(eddyline_library PRIVATE eddyline_sim fmt::fmt)
target_compile_features(eddyline_library INTERFACE cxx_std_17)
# It finds its own libraries beside it, which the linker of a program that uses it need not see.
target_link_options(eddyline_library INTERFACE LINKER:--allow-shlib-undefined)
configure_file(api/eddyline.hpp "${PROJECT_BINARY_DIR}/include/eddyline/eddyline.hpp" COPYONLY)

if(EDDYLINE_MPI)
  add_library(eddyline_mpi MODULE ranks/mpi_network.cpp)
  target_include_directories(eddyline_mpi PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(eddyline_mpi PRIVATE MPI::MPI_CXX)
endif()
