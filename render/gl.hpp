// RAII owners of OpenGL objects. All need a current OpenGL 3.3 context for their whole lifetime.
#pragma once

#include "sim/core/embedded.hpp"

#include <glad/glad.h>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <utility>

namespace eddyline {

/// The shaders and the colour maps.
std::span<const EmbeddedFile> render_files();

namespace gl {

class Handle {
public:
  using Delete = void (*)(GLsizei count, const GLuint* names);
  Handle(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Handle(Handle&& other) noexcept
      : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Handle() { destroy_(1, &name_); }

  [[nodiscard]] GLuint get() const { return name_; }

private:
  GLuint name_;
  Delete destroy_;
};

Handle make_buffer();
Handle make_vertex_array();
Handle make_framebuffer();
Handle make_renderbuffer();
Handle make_texture();
/// A linearly filtered, clamped texture, which stays bound. `pixels`, if any, are RGBA bytes.
Handle make_texture(GLint format, glm::ivec2 size, const void* pixels = nullptr);

int largest_texture();
/// The graphics driver's name for its device.
std::string renderer_name();

class Program {
public:
  /// `vertex` and `fragment` name files in shaders/. `defines` is inserted after each first line.
  Program(std::string_view vertex, std::string_view fragment, std::string_view defines = {});

  void use() const { glUseProgram(handle_.get()); }
  // These act on the program in use.
  void set(const char* name, int value) const { glUniform1i(location(name), value); }
  void set(const char* name, glm::vec2 value) const { glUniform2fv(location(name), 1, &value.x); }
  void set(const char* name, float value) const { glUniform1f(location(name), value); }
  void set(const char* name, glm::vec3 value) const { glUniform3fv(location(name), 1, &value.x); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(location(name), 1, &value.x); }
  void set_texture(const char* name, int unit, GLuint texture) const;

private:
  GLint location(const char* name) const { return glGetUniformLocation(handle_.get(), name); }

  Handle handle_;
};

} // namespace gl
} // namespace eddyline
