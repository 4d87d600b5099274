find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
pkg_check_modules(drawing REQUIRED IMPORTED_TARGET cairo-ft glib-2.0>=2.72)

add_library(eddyline_app STATIC
  file_series.cpp
  measurements.cpp
  options.cpp
  recorder.cpp
  results.cpp
  runner.cpp
  session.cpp
  bench/bench.cpp
  bench/lattice.cpp
  bench/ranks.cpp
  bench/sizes.cpp
  bench/solvers.cpp
  bench/timing.cpp
  bench/tracers.cpp
  commands/info.cpp
  commands/interrupts.cpp
  commands/outputs.cpp
  commands/progress_bar.cpp
  commands/report.cpp
  commands/run.cpp
  commands/solve.cpp
  commands/studies.cpp
  commands/validate.cpp
  drawing/chart.cpp
  drawing/drawing.cpp
  drawing/labels.cpp
  panels/bodies_panel.cpp
  panels/diagnostics_panel.cpp
  panels/file_dialog.cpp
  panels/flow_panel.cpp
  panels/layout.cpp
  panels/overlays.cpp
  panels/plots.cpp
  panels/poisson_panel.cpp
  panels/record_panel.cpp
  panels/shortcuts.cpp
  panels/status_line.cpp
  panels/study_panel.cpp
  panels/tool_icons.cpp
  panels/toolbar.cpp
  panels/view_panel.cpp
  panels/widgets.cpp
  study/cases.cpp
  study/grid_study.cpp
  study/sweep.cpp
  study/sweep_files.cpp
  study/sweep_plots.cpp
  study/sweep_table.cpp
  ui/body_edits.cpp
  ui/readout.cpp
  ui/study.cpp
  ui/theme.cpp
  window/capture.cpp
  window/desktop.cpp
  window/documents.cpp
  window/keys.cpp
  window/live_solves.cpp
  window/pointer.cpp
  window/recovery.cpp
  window/stirrer.cpp
  window/window.cpp)
target_compile_definitions(eddyline_app PUBLIC EDDYLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(eddyline_app
  PUBLIC eddyline_render fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::drawing glfw imgui::imgui implot::implot)
eddyline_batch(eddyline_app -O1 commands . bench study)
eddyline_batch(eddyline_app -O1 window panels ui)

add_executable(eddyline main.cpp)
target_link_libraries(eddyline PRIVATE eddyline_app CLI11::CLI11)
# It only reads the command line.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)
if(EDDYLINE_MPI)
  add_dependencies(eddyline eddyline_mpi)
endif()
