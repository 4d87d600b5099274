# The Python package. In the build folder, python/ is a place to import it from.
set(CMAKE_UNITY_BUILD OFF)
set(Python_EXECUTABLE "${EDDYLINE_PYTHON}")
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -I -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.10 CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/eddyline")
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS core.cpp)
target_compile_options(nanobind-static-abi3 PRIVATE -w) # These are nanobind's own files.
target_link_libraries(_core PRIVATE eddyline_library)
target_include_directories(_core PRIVATE "${PROJECT_BINARY_DIR}/include")
target_compile_definitions(_core PRIVATE EDDYLINE_VERSION="${PROJECT_VERSION}")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}"
  INSTALL_RPATH "$ORIGIN/../..")

file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/eddyline" eddyline/*.py*)
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/eddyline/${module}" "${package}/${module}" SYMBOLIC)
endforeach()

if(SKBUILD) # A wheel is the installed copy, inside the package's folder.
  install(TARGETS _core DESTINATION .)
  cmake_path(GET EDDYLINE_PYTHON PARENT_PATH tools)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${EDDYLINE_PYTHON}\" -I
    \"${CMAKE_CURRENT_SOURCE_DIR}/packaging/isolate.py\" \"\${CMAKE_INSTALL_PREFIX}\" \"${tools}/patchelf\")")
endif()
