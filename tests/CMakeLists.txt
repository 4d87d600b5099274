find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(eddyline_tests
  support/flows.cpp
  hazards_test.cpp
  physics_test.cpp
  schemes_test.cpp
  validation_test.cpp)
target_link_libraries(eddyline_tests PRIVATE eddyline_app GTest::gtest_main)
# The tests' own code is not worth optimising; the libraries that they call are.
target_compile_options(eddyline_tests PRIVATE -O1)
add_dependencies(eddyline_tests eddyline)
# One thread each, since several tests run at once.
gtest_discover_tests(eddyline_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
