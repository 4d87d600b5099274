#pragma once

namespace eddyline {

/// An OpenGL context with no window and no display, through EGL. It is current while it lives.
class HeadlessContext {
public:
  /// Throws std::runtime_error, with what to install, if there is no driver.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext(HeadlessContext&&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  HeadlessContext& operator=(HeadlessContext&&) = delete;
  ~HeadlessContext();

private:
  bool open(void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

} // namespace eddyline
