// Who owns an object, and whether it may be copied.
#pragma once

#include <memory>

namespace eddyline {

template <auto Free> struct FreeWith {
  template <class T> void operator()(T* object) const { static_cast<void>(Free(object)); }
};
/// Owns an object of a C library, and frees it with that library's function.
template <class T, auto Free> using Owned = std::unique_ptr<T, FreeWith<Free>>;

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
