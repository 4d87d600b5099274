// Reads one TOML table with messages that name the file, the line and the key.
#pragma once

#include "sim/formats/scene/toml.hpp"
#include "sim/scene/keys.hpp"

#include <filesystem>

namespace eddyline {

/// "file:line", or the option that set the value.
std::string origin_of(const toml::node& node);

class TableReader {
public:
  /// `node` may be null: a missing table is read as an empty table.
  /// Files are looked for in `folder`.
  TableReader(const toml::node* node, std::string path, std::filesystem::path folder = {});

  /// Throws if the table has any other key.
  void allow(std::span<const std::string_view> names) const;
  void allow(std::span<const Key> keys, std::span<const Key> more = {}) const;

  /// Returns `owner` with the values that the table gives. Custom keys are left to the caller.
  /// The table may also hold the keys in `others`, which belong to another struct.
  template <class Owner>
  [[nodiscard]] Owner read(Owner owner = {}, std::span<const Key> others = {}) const {
    allow(keys_of<Owner>(), others);
    for (const Key& key : keys_of<Owner>()) {
      read_key(key, owner);
    }
    return owner;
  }
  template <class Owner> void read_key(const Key& key, Owner& owner) const {
    const std::string_view name = key.name();
    if (const auto given = value(name, key.member.type, key.member.choices)) {
      key.set(owner, *given);
    } else if (key.presence == Key::Presence::required && key.member.type != KeyType::custom) {
      fail(name, "is missing");
    }
  }

  [[nodiscard]] const toml::node* find(std::string_view key) const;
  [[nodiscard]] TableReader table(std::string_view key) const {
    return {find(key), path_to(key), folder_};
  }
  [[nodiscard]] std::vector<TableReader> tables(std::string_view key) const;

  template <class T> [[nodiscard]] std::optional<T> get(std::string_view key) const {
    const std::optional<KeyValue> given = value(key, kKeyType<T>, {});
    return given ? std::optional(std::get<T>(*given)) : std::nullopt;
  }
  /// Reads one text or a list of texts. The result is empty if the key is missing.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  /// The absolute paths under the key `file`. A path from `--set` is relative to the working
  /// folder.
  [[nodiscard]] std::vector<std::string> files() const;
  /// Whether what was saved from those files still holds: they are gone, or have not changed.
  [[nodiscard]] bool saved_copy_holds() const;
  [[nodiscard]] std::optional<Rings> rings(std::string_view key) const;
  /// Which of `names` the key lists, in any letter case.
  [[nodiscard]] std::vector<bool> choices(std::string_view key,
                                          std::span<const std::string_view> names) const;
  /// The index of the key's value among `names`, in any letter case.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view key,
                                                  std::span<const std::string_view> names) const;

  [[noreturn]] void fail(std::string_view key, const std::string& problem) const;

private:
  [[nodiscard]] std::optional<KeyValue> value(std::string_view name, KeyType type,
                                              std::span<const std::string_view> choices) const;
  [[nodiscard]] std::size_t index_among(std::string_view key, const std::string& word,
                                        std::span<const std::string_view> names) const;
  [[nodiscard]] Signal signal(std::string_view key, const toml::node& node) const;
  [[nodiscard]] std::string path_to(std::string_view key) const;

  const toml::table* table_ = nullptr;
  std::string path_;
  std::filesystem::path folder_;
};

} // namespace eddyline
