#include "render/gl.hpp"

#include <array>

namespace eddyline::gl {
namespace {

Handle generate(PFNGLGENBUFFERSPROC generator, Handle::Delete destroy) {
  GLuint name = 0;
  generator(1, &name);
  return {name, destroy};
}

void attach(GLuint program, GLenum stage, std::string_view file, std::string_view defines) {
  const Handle shader(glCreateShader(stage),
                      [](int, const GLuint* name) { glDeleteShader(*name); });
  std::string source(embedded(render_files(), file));
  source.insert(source.find('\n') + 1,
                std::string(defines).append(embedded(render_files(), "common.glsl")));
  const char* text = source.c_str();
  glShaderSource(shader.get(), 1, &text, nullptr);
  glCompileShader(shader.get());
  GLint compiled = 0;
  glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) {
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
    throw std::runtime_error("the graphics driver rejects " + std::string(file) + ": " +
                             log.data());
  }
  glAttachShader(program, shader.get());
}

} // namespace

Handle make_buffer() { return generate(glGenBuffers, glDeleteBuffers); }
Handle make_vertex_array() { return generate(glGenVertexArrays, glDeleteVertexArrays); }
Handle make_framebuffer() { return generate(glGenFramebuffers, glDeleteFramebuffers); }
Handle make_renderbuffer() { return generate(glGenRenderbuffers, glDeleteRenderbuffers); }

Handle make_texture() { return generate(glGenTextures, glDeleteTextures); }

Handle make_texture(GLint format, glm::ivec2 size, const void* pixels) {
  Handle texture = make_texture();
  glBindTexture(GL_TEXTURE_2D, texture.get());
  glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

int largest_texture() {
  GLint size = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &size);
  return size;
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

Program::Program(std::string_view vertex, std::string_view fragment, std::string_view defines)
    : handle_(glCreateProgram(), [](int, const GLuint* name) { glDeleteProgram(*name); }) {
  attach(handle_.get(), GL_VERTEX_SHADER, vertex, defines);
  attach(handle_.get(), GL_FRAGMENT_SHADER, fragment, defines);
  glLinkProgram(handle_.get());
  GLint linked = 0;
  glGetProgramiv(handle_.get(), GL_LINK_STATUS, &linked);
  if (linked == 0) {
    throw std::runtime_error("the graphics driver cannot link " + std::string(fragment));
  }
}

void Program::set_texture(const char* name, int unit, GLuint texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glActiveTexture(GL_TEXTURE0);
  set(name, unit);
}

} // namespace eddyline::gl
