# What `cmake --install` and CPack put in place. All paths in it are relative, so it can be moved.
set(private_libraries lib/eddyline)
set_property(TARGET eddyline APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../${private_libraries}")
install(TARGETS eddyline DESTINATION bin)
if(EDDYLINE_MPI)
  # MPI itself must be the launcher's, so it is not copied.
  install(TARGETS eddyline_mpi DESTINATION ${private_libraries})
endif()

install(TARGETS eddyline_library EXPORT Eddyline DESTINATION ${private_libraries}
        INCLUDES DESTINATION include)
install(FILES app/api/eddyline.hpp DESTINATION include/eddyline)
install(EXPORT Eddyline NAMESPACE Eddyline:: FILE EddylineConfig.cmake
        DESTINATION lib/cmake/Eddyline)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(EddylineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/EddylineConfigVersion.cmake" DESTINATION lib/cmake/Eddyline)

install(FILES assets/eddyline.desktop DESTINATION share/applications)
install(FILES assets/eddyline.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md LICENSE DESTINATION share/doc/eddyline)
install(DIRECTORY docs examples DESTINATION share/doc/eddyline)

set(python_root "")
if(SKBUILD)
  cmake_path(SET python_root NORMALIZE "${EDDYLINE_PYTHON}/../..")
endif()
install(CODE "
  set(program \"$<TARGET_FILE:eddyline>\")
  set(source \"${PROJECT_SOURCE_DIR}\")
  set(environments \"${CMAKE_PREFIX_PATH};${MPI_HOME};${EDDYLINE_CUSPARSE_ROOT};${python_root}\")
  set(fonts \"${EDDYLINE_FONT};${EDDYLINE_SYMBOL_FONT}\")
  set(private_libraries ${private_libraries})
  set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")")
install(SCRIPT cmake/bundle.cmake)

set(CPACK_GENERATOR TXZ)
set(CPACK_THREADS 0)
set(CPACK_PACKAGE_FILE_NAME "eddyline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
