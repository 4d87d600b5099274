find_package(glad REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)

add_library(eddyline_render STATIC
  body_mask.cpp
  device_buffer.cpp
  field_texture.cpp
  flow_renderer.cpp
  gl.cpp
  glow.cpp
  headless_context.cpp
  level_layers.cpp
  look.cpp
  marks.cpp
  palette.cpp
  streaks.cpp
  target.cpp)
target_link_libraries(eddyline_render PUBLIC eddyline_formats glad::glad glm::glm PRIVATE OpenGL::EGL)
eddyline_batch(eddyline_render -O2 .)
eddyline_in_library(eddyline_render)

file(GLOB files CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/shaders/*" "${PROJECT_SOURCE_DIR}/assets/colormaps/*.txt")
eddyline_embed(eddyline_render render_files ${files})

if(EDDYLINE_CUDA)
  target_sources(eddyline_render PRIVATE interop_cuda.cpp)
  target_link_libraries(eddyline_render PRIVATE CUDA::cudart_static)
else()
  target_sources(eddyline_render PRIVATE interop_absent.cpp)
endif()
