find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
pkg_check_modules(drawing REQUIRED IMPORTED_TARGET pangocairo>=1.44 cairo-svg glib-2.0>=2.72)

# Pictures, plots and reports, for the program and the library alike.
eddyline_sources(sources figures results)
add_library(eddyline_results STATIC ${sources})
target_link_libraries(eddyline_results
  PUBLIC eddyline_render fmt::fmt nlohmann_json::nlohmann_json PRIVATE PkgConfig::drawing)
eddyline_batch(eddyline_results -O2 figures results)
eddyline_in_library(eddyline_results)

eddyline_sources(sources api)
add_library(eddyline_library SHARED ${sources})
eddyline_batch(eddyline_library -O1 api)
eddyline_in_library(eddyline_library)
set_target_properties(eddyline_library PROPERTIES OUTPUT_NAME eddyline EXPORT_NAME sim)
target_link_libraries(eddyline_library PRIVATE eddyline_results)
target_compile_features(eddyline_library INTERFACE cxx_std_17)
# It finds its own libraries beside it, which the linker of a program that uses it need not see.
target_link_options(eddyline_library INTERFACE LINKER:--allow-shlib-undefined)
configure_file(api/eddyline.hpp "${PROJECT_BINARY_DIR}/include/eddyline/eddyline.hpp" COPYONLY)

eddyline_sources(sources cli panels window)
add_library(eddyline_app STATIC ${sources})
target_compile_definitions(eddyline_app PUBLIC EDDYLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(eddyline_app
  PUBLIC eddyline_results
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::drawing glfw imgui::imgui implot::implot)
eddyline_batch(eddyline_app -O1 cli cli/bench cli/study)
eddyline_batch(eddyline_app -O1 panels)
eddyline_batch(eddyline_app -O1 window panels/state)
file(GLOB pictures CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/gallery/*.png")
eddyline_embed(eddyline_app gallery_files ${pictures})
if(EDDYLINE_CUSPARSE_ROOT)
  set_source_files_properties(cli/bench/cuda/vendor_sweep.cu PROPERTIES
    COMPILE_OPTIONS "-isystem=${cusparse_folder}/include")
endif()

add_executable(eddyline main.cpp)
target_link_libraries(eddyline PRIVATE eddyline_app CLI11::CLI11)
# It only reads the command line.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)
if(EDDYLINE_MPI)
  add_dependencies(eddyline eddyline_mpi)
endif()
