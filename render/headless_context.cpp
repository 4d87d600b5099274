#include "render/headless_context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/glad.h>

#include <array>
#include <stdexcept>

namespace eddyline {

HeadlessContext::HeadlessContext() {
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (query != nullptr && query(devices.size(), devices.data(), &count) == EGL_TRUE) {
    for (int i = 0; i < count; ++i) { // Hardware comes first, and Mesa's software last.
      if (open(devices[i])) {
        return;
      }
    }
  }
  throw std::runtime_error(
      "pictures and video need OpenGL 3.3 through EGL, and no driver offers it. "
      "Install your GPU's driver, or Mesa (libegl-mesa0 and libgl1-mesa-dri)");
}

bool HeadlessContext::open(void* device) {
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) != EGL_TRUE) {
    return false;
  }
  const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                         3,
                                         EGL_CONTEXT_MINOR_VERSION,
                                         3,
                                         EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                         EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                         EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display_, nullptr, nullptr, attributes.data());
  if (context_ != nullptr && eglMakeCurrent(display_, nullptr, nullptr, context_) == EGL_TRUE &&
      gladLoadGLLoader(
          [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); }) != 0) {
    return true;
  }
  eglTerminate(display_);
  return false;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, nullptr, nullptr, nullptr);
  eglDestroyContext(display_, context_);
  eglTerminate(display_);
}

} // namespace eddyline
