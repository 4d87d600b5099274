#pragma once

namespace eddyline {

/// The base of each abstract class. Its objects are held by pointer, and are never copied or moved.
class Interface {
public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface(Interface&&) = delete;
  Interface& operator=(const Interface&) = delete;
  Interface& operator=(Interface&&) = delete;
  virtual ~Interface() = default;
};

} // namespace eddyline
