find_package(GTest REQUIRED)
find_package(imgui REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(GoogleTest)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

set(folders support scene lattice flows solvers run formats commands window)
eddyline_sources(sources ${folders})
add_executable(eddyline_tests ${sources})
foreach(folder IN LISTS folders)
  eddyline_batch(eddyline_tests -O0 ${folder})
endforeach()
get_filename_component(tools "${EDDYLINE_FFMPEG}" DIRECTORY)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "EDDYLINE_TOOLS=\"${tools}\";EDDYLINE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")
target_compile_definitions(eddyline_tests PRIVATE
  "EDDYLINE_MPIRUN=\"$<$<BOOL:${EDDYLINE_MPI}>:${MPIEXEC_EXECUTABLE}>\""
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
  set_target_properties(eddyline_fuzz PROPERTIES UNITY_BUILD OFF)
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
