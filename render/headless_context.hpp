#pragma once

namespace eddyline {

/// An EGL context for OpenGL with no window and no display. It is current for its whole lifetime.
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
