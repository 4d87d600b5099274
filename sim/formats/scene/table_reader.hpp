// Reads one TOML table with messages that name the file, the line and the key.
#pragma once

#include "sim/formats/scene/toml.hpp"
#include "sim/scene/keys.hpp"

namespace eddyline {

/// "file:line", or the option that set the value.
std::string origin_of(const toml::node& node);

class TableReader {
public:
  /// `node` may be null: a missing table is read as an empty table.
  TableReader(const toml::node* node, std::string path);

  /// Throws if the table has a key that is in neither `names` nor `keys`.
  void allow(std::vector<std::string_view> names, std::span<const Key> keys = {}) const;

  /// Returns `owner` with the values that the table gives. Custom keys are left to the caller.
  /// The table may also hold the keys in `others`, which belong to another struct.
  template <class Owner>
  [[nodiscard]] Owner read(Owner owner = {}, std::vector<std::string_view> others = {}) const {
    allow(std::move(others), keys_of<Owner>());
    for (const Key& key : keys_of<Owner>()) {
      read_key(key, owner);
    }
    return owner;
  }
  template <class Owner> void read_key(const Key& key, Owner& owner) const {
    if (const std::optional<KeyValue> given = value(key)) {
      key.set(owner, *given);
    }
  }

  [[nodiscard]] const toml::node* find(std::string_view key) const;
  [[nodiscard]] TableReader table(std::string_view key) const;
  [[nodiscard]] std::vector<TableReader> tables(std::string_view key) const;

  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<int> whole(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> pair(std::string_view key) const;
  /// Reads one text or a list of texts. The result is empty if the key is missing.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] std::optional<Rings> rings(std::string_view key) const;
  /// The index of the key's value among `names`, in any letter case.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  std::span<const std::string_view> names) const;

  [[noreturn]] void fail(std::string_view key, const std::string& problem) const;

private:
  [[nodiscard]] std::optional<KeyValue> value(const Key& key) const;
  [[nodiscard]] std::string path_to(std::string_view key) const;

  const toml::table* table_ = nullptr;
  std::string path_;
};

} // namespace eddyline
