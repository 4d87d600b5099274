// The words that stand for the values of an enum.
#pragma once

#include <array>
#include <string_view>

namespace eddyline {

/// The names, in enumerator order. Each is a string literal, so `data()` is null-terminated.
template <class Enum> inline constexpr std::array<std::string_view, 0> kNames{};

template <class... Words> constexpr auto words(Words... each) {
  return std::array<std::string_view, sizeof...(Words)>{each...};
}

template <class Enum> constexpr std::string_view name_of(Enum value) {
  return kNames<Enum>[static_cast<std::size_t>(value)];
}

} // namespace eddyline
