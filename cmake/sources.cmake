# eddyline_sources(RESULT FOLDER...): the source files in these folders and below them. Those in a
# folder named cuda are left out of a build without CUDA.
function(eddyline_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE cpp)
  list(TRANSFORM ARGN APPEND "/*.cu" OUTPUT_VARIABLE cu)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${cpp} ${cu})
  if(NOT EDDYLINE_CUDA)
    list(FILTER files EXCLUDE REGEX "(^|/)cuda/")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# eddyline_batch(TARGET LEVEL FOLDER...): with CMAKE_UNITY_BUILD, compiles the target's C++ files in
# these folders as one, at this level of optimisation. Most of the time that a small file takes goes
# to the headers and templates that it shares with its neighbours.
#
# Two files of a batch may not use the same name in their unnamed namespaces.
function(eddyline_batch target level)
  string(MAKE_C_IDENTIFIER "${ARGV2}" batch)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    if(folder IN_LIST ARGN OR folder STREQUAL "")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${batch}_cxx.cxx"
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
endfunction()

# eddyline_in_library(TARGET...): these also go into the installed library, which exports only what
# app/api/eddyline.hpp declares.
function(eddyline_in_library)
  set_target_properties(${ARGN} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()
