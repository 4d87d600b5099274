# Runs at install time. Copies the libraries that came from the conda `environment`, if the build
# used one, with their licences. The C library and the drivers are always the system's.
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

set(patterns "")
foreach(library IN LISTS needed opened font)
  cmake_path(IS_PREFIX environment "${library}" NORMALIZE ours)
  if(ours AND NOT library STREQUAL font)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${private_libraries}"
         TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN MESSAGE_NEVER)
  endif()
  cmake_path(GET library FILENAME name)
  string(REPLACE "+" "[+]" name "${name}")
  list(APPEND patterns "/${name}\"")
endforeach()

list(JOIN patterns "|" pattern)
file(GLOB records "${environment}/conda-meta/*.json")
foreach(record IN LISTS records)
  file(STRINGS "${record}" owns REGEX "${pattern}" LIMIT_COUNT 1)
  if(owns)
    file(READ "${record}" json)
    string(JSON unpacked GET "${json}" link source)
    cmake_path(GET record STEM LAST_ONLY package)
    file(GLOB texts "${unpacked}/info/licenses/*" "${unpacked}/info/about.json")
    file(INSTALL ${texts} DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/eddyline/licences/${package}"
         MESSAGE_NEVER)
  endif()
endforeach()
