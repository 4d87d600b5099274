# Runs at install time. Copies the libraries that came from the first of the conda `environments`, if
# the build used one, with their licences. The C library and the drivers are always the system's.
cmake_policy(VERSION 3.25)
list(GET environments 0 environment)
if(NOT IS_DIRECTORY "${environment}/conda-meta")
  return()
endif()

# The environment's compiler adds its own folder to every search path.
set(installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(RPATH_SET FILE "${installed}/bin/eddyline" NEW_RPATH "$ORIGIN/../${private_libraries}")
file(RPATH_SET FILE "${installed}/${private_libraries}/libeddyline.so" NEW_RPATH "$ORIGIN")

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
# No file lists these: SDL 2, GLFW and ImGui open them as they run.
file(GLOB opened "${environment}/lib/libSDL3.so.0" "${environment}/lib/libGL.so.1"
     "${environment}/lib/libGLX.so.0" "${environment}/lib/libOpenGL.so.0")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" LIBRARIES ${opened}
     DIRECTORIES "${environment}/lib" RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")

set(copied "")
foreach(library IN LISTS needed opened)
  cmake_path(IS_PREFIX environment "${library}" NORMALIZE ours)
  if(ours)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${private_libraries}"
         TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN MESSAGE_NEVER)
    list(APPEND copied "${library}")
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/licences.cmake")
install_licences("${copied}")
