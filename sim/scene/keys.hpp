// The table of scene keys. Reading, saving, `--set`, validation and the inspector all follow it.
#pragma once

#include "sim/scene/names.hpp"

#include <cassert>
#include <span>
#include <typeinfo>

namespace eddyline {

/// A `custom` key is not one member of a struct, so the reader and the writer have code for it.
enum class KeyType : std::uint8_t {
  custom,
  number,
  whole,
  flag,
  text,
  pair,
  points,
  choice,
  signal,
  signal_pair
};

template <class T> inline constexpr KeyType kKeyType = KeyType::choice;
template <> inline constexpr KeyType kKeyType<double> = KeyType::number;
template <> inline constexpr KeyType kKeyType<int> = KeyType::whole;
template <> inline constexpr KeyType kKeyType<bool> = KeyType::flag;
template <> inline constexpr KeyType kKeyType<std::string> = KeyType::text;
template <> inline constexpr KeyType kKeyType<Vec2> = KeyType::pair;
template <> inline constexpr KeyType kKeyType<std::vector<Vec2>> = KeyType::points;
template <> inline constexpr KeyType kKeyType<Signal> = KeyType::signal;
template <> inline constexpr KeyType kKeyType<SignalPair> = KeyType::signal_pair;

/// `monostate` means that the key has no value. A choice is an index into the key's choices. A
/// signal that is constant is a number, and a pair of those is a Vec2.
using KeyValue = std::variant<std::monostate, double, int, bool, std::string, Vec2,
                              std::vector<Vec2>, std::size_t, Signal, SignalPair>;

inline KeyValue to_key_value(const Signal& signal) {
  return signal.is_timed() ? KeyValue(signal) : KeyValue(signal.at(0));
}
inline KeyValue to_key_value(const SignalPair& pair) {
  return pair.is_timed() ? KeyValue(pair) : KeyValue(pair.at(0));
}
/// `T` is Signal or SignalPair. None if the value is of another type.
template <class T> std::optional<T> timed_from(const KeyValue& value) {
  using Constant = decltype(T().at(0));
  if (const auto* constant = std::get_if<Constant>(&value)) {
    return T(*constant);
  }
  const auto* timed = std::get_if<T>(&value);
  return timed != nullptr ? std::optional(*timed) : std::nullopt;
}

/// A larger number would overflow when it is squared or converted to lattice units.
inline constexpr double kLargestNumber = 1e15;

struct Key {
  /// The struct member that holds the value. Its initial value is the key's default.
  struct Member {
    const std::type_info* owner;
    KeyType type;
    std::span<const std::string_view> choices;
    KeyValue (*get)(const void* owner);
    void (*set)(void* owner, const KeyValue& value);
    bool may_be_empty = false; ///< Setting `monostate` leaves the key out.
  };
  /// Limits a number, both numbers of a pair, or the length of a text or of a list of points.
  struct Range {
    double least = -kLargestNumber, most = kLargestNumber;
    bool in_domain = false;
    bool color = false; ///< The text is "#rrggbb", or empty.
  };
  enum class Presence : std::uint8_t {
    optional, ///< Saved only if it differs from its default.
    saved,    ///< Saved even if it has its default value.
    derived,  ///< Like `saved`, but the reader computes the default from other keys.
    required,
  };

  std::string_view path; ///< The table or shape, a dot, and the name: "circle.radius".
  Member member;
  const char* help;
  std::string_view unit{};
  Range range{};
  Presence presence = Presence::optional;
  std::string_view edge_types{}; ///< The types of edge that take this key. Empty means all.

  [[nodiscard]] std::string_view table() const { return path.substr(0, path.find('.')); }
  [[nodiscard]] std::string_view name() const { return path.substr(path.find('.') + 1); }
  [[nodiscard]] bool applies_to(EdgeType type) const {
    return edge_types.empty() || edge_types.find(name_of(type)) != std::string_view::npos;
  }
  template <class Owner> [[nodiscard]] KeyValue get(const Owner& owner) const {
    assert(typeid(Owner) == *member.owner);
    return member.type == KeyType::custom ? KeyValue() : member.get(&owner);
  }
  template <class Owner> void set(Owner& owner, const KeyValue& value) const {
    assert(typeid(Owner) == *member.owner);
    member.set(&owner, value);
  }
};

std::span<const Key> all_keys();
/// Throws std::logic_error if there is no such key.
const Key& key_at(std::string_view path);

/// The keys of one struct, such as Scene::Fluid or Circle, in the order in which they are saved.
std::span<const Key> keys_of(const std::type_info& owner);
template <class Owner> std::span<const Key> keys_of() {
  static const std::span<const Key> keys = keys_of(typeid(Owner));
  return keys;
}

/// The defaults of `[view]`. Tracers and smoke are on if the scene has rakes or smoke strokes.
inline Scene::View default_view(const Scene& scene) {
  Scene::View view;
  view.field = scene.second_fluid ? field_named("phase") : view.field;
  view.tracers = scene.rakes.empty() ? TracerRelease::off : TracerRelease::rakes;
  view.smoke = scene.smoke.empty() ? SmokeRelease::off : SmokeRelease::painted;
  return view;
}

} // namespace eddyline
