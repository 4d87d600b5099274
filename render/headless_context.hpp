#pragma once

#include "sim/core/interface.hpp"

namespace eddyline {

/// An EGL context for OpenGL with no window and no display. It is current for its whole lifetime.
class HeadlessContext : Immovable {
public:
  /// Throws std::runtime_error, with what to install, if there is no driver.
  HeadlessContext();
  ~HeadlessContext();

private:
  bool open(void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

} // namespace eddyline
