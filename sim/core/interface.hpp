#pragma once

namespace eddyline {

/// The base of a class whose objects can be neither copied nor moved.
class Immovable {
public:
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

/// The base of each abstract class. Its objects are held by pointer.
class Interface : public Immovable {
public:
  virtual ~Interface() = default;
};

} // namespace eddyline
