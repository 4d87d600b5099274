// Reads one TOML table with messages that name the file, the line and the key.
#pragma once

#include "sim/scene/names.hpp"
#include "sim/core/text.hpp"

#include "sim/formats/scene/toml.hpp"

#include <span>

namespace eddyline {

/// "file:line", or the option that set the value.
std::string origin_of(const toml::node& node);
/// The candidate that takes the fewest edits to make from `word`.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

class TableReader {
public:
  /// `node` may be null: a table that was left out is an empty one.
  TableReader(const toml::node* node, std::string path);

  /// Throws unless every key of the table is one of these.
  void allow(std::initializer_list<std::string_view> keys) const { allow(std::vector(keys)); }
  void allow(const std::vector<std::string_view>& keys) const;

  [[nodiscard]] const toml::node* find(std::string_view key) const;
  [[nodiscard]] TableReader table(std::string_view key) const;
  [[nodiscard]] std::vector<TableReader> tables(std::string_view key) const;

  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<int> whole(std::string_view key) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> pair(std::string_view key) const;
  [[nodiscard]] std::optional<std::vector<Vec2>> points(std::string_view key) const;
  /// A text or a list of them; none if the key is left out.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] std::optional<Rings> rings(std::string_view key) const;
  /// The index of the key's value among `names`, in any letter case.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  std::span<const std::string_view> names) const;
  template <class Enum> [[nodiscard]] std::optional<Enum> choice(std::string_view key) const {
    const auto index = choice(key, kNames<Enum>);
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }

  template <class T> [[nodiscard]] T required(std::optional<T> value, std::string_view key) const {
    if (!value) {
      fail(key, "is missing");
    }
    return *std::move(value);
  }
  [[noreturn]] void fail(std::string_view key, const std::string& problem) const;

private:
  [[nodiscard]] std::string path_to(std::string_view key) const;

  const toml::table* table_ = nullptr;
  std::string path_;
};

} // namespace eddyline
