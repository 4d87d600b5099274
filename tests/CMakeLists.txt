find_package(GTest REQUIRED)
find_package(imgui REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(GoogleTest)
set(CMAKE_UNITY_BUILD OFF) # Test files name their fixtures freely.
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_executable(eddyline_tests
  support/flows.cpp
  support/parsers.cpp
  support/program.cpp
  airfoil_test.cpp
  boundaries_test.cpp
  carried_test.cpp
  choices_test.cpp
  command_test.cpp
  crossing_test.cpp
  cuts_test.cpp
  drawing_test.cpp
  edits_test.cpp
  ending_test.cpp
  files_test.cpp
  forces_test.cpp
  geometry_test.cpp
  hazards_test.cpp
  heat_test.cpp
  history_test.cpp
  import_test.cpp
  install_test.cpp
  keys_test.cpp
  launcher_test.cpp
  levels_test.cpp
  limits_test.cpp
  looks_test.cpp
  matrix_file_test.cpp
  measure_test.cpp
  moving_test.cpp
  numerics_test.cpp
  open_air_test.cpp
  outputs_test.cpp
  panels_test.cpp
  physics_test.cpp
  plots_test.cpp
  poisson_grid_test.cpp
  poisson_projection_test.cpp
  poisson_test.cpp
  ports_test.cpp
  ranks_test.cpp
  readers_test.cpp
  released_test.cpp
  render_test.cpp
  rough_test.cpp
  saved_scene_test.cpp
  scene_test.cpp
  schemes_test.cpp
  selection_test.cpp
  session_test.cpp
  signal_test.cpp
  sparse_test.cpp
  study_test.cpp
  svg_test.cpp
  symmetry_test.cpp
  timeline_test.cpp
  toml_test.cpp
  two_fluids_test.cpp
  validation_test.cpp
  video_test.cpp
  window_film_test.cpp
  window_fluids_test.cpp
  window_heat_test.cpp
  window_jobs_test.cpp
  window_lesson_test.cpp
  window_moving_test.cpp
  window_test.cpp)
get_filename_component(tools "${EDDYLINE_FFMPEG}" DIRECTORY)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "EDDYLINE_TOOLS=\"${tools}\";EDDYLINE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")
set_source_files_properties(ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "EDDYLINE_MPIRUN=\"$<$<BOOL:${EDDYLINE_MPI}>:${MPIEXEC_EXECUTABLE}>\"")
set_property(SOURCE install_test.cpp PROPERTY COMPILE_DEFINITIONS
  "EDDYLINE_CMAKE=\"${CMAKE_COMMAND}\"" "EDDYLINE_GENERATOR=\"${CMAKE_GENERATOR}\""
  "EDDYLINE_MAKE=\"${CMAKE_MAKE_PROGRAM}\"" "EDDYLINE_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
target_link_libraries(eddyline_tests
  PRIVATE eddyline_app eddyline_library OpenMP::OpenMP_CXX GTest::gtest_main imgui::imgui PkgConfig::xxhash)
# The tests' own code is not worth optimising; the libraries that they call are.
target_compile_options(eddyline_tests PRIVATE -O0)
add_dependencies(eddyline_tests eddyline)
gtest_discover_tests(eddyline_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

if(EDDYLINE_FUZZ)
  add_executable(eddyline_fuzz fuzzer.cpp support/parsers.cpp)
  target_link_libraries(eddyline_fuzz PRIVATE eddyline_app PkgConfig::xxhash)
  target_link_options(eddyline_fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(EDDYLINE_PYTHON) # Each file is one test, so that they run side by side.
  file(GLOB python_tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/tests/test_*.py")
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND sh -c "exec \"\${EDDYLINE_TEST_PYTHON:-python3}\" -B -m pytest \"$0\"" "${file}")
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;EDDYLINE_PROGRAM=$<TARGET_FILE:eddyline>")
  endforeach()
endif()
