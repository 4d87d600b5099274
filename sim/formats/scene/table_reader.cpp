#include "sim/formats/scene/table_reader.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/scene/imports.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace eddyline {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::optional<double> as_number(const toml::node& node) {
  const auto* whole = node.as_integer();
  return whole != nullptr ? static_cast<double>(whole->get()) : node.value_exact<double>();
}

std::optional<Vec2> as_pair(const toml::node& node) {
  const toml::array* array = node.as_array();
  if (array == nullptr || array->size() != 2) {
    return std::nullopt;
  }
  const auto x = as_number((*array)[0]);
  const auto y = as_number((*array)[1]);
  return x && y ? std::optional(Vec2{*x, *y}) : std::nullopt;
}

/// Converts a key's value if the key is present. Throws if the value has the wrong type.
template <class Convert>
auto read_as(const TableReader& table, std::string_view key, const char* expected,
             Convert convert) {
  const toml::node* node = table.find(key);
  auto value = node != nullptr ? convert(*node) : std::nullopt;
  if (node != nullptr && !value) {
    table.fail(key, fmt::format("must be {}", expected));
  }
  return value;
}

template <class AsItem> auto as_list(const toml::node& node, const AsItem& as_item) {
  using List = std::vector<typename decltype(as_item(node))::value_type>;
  List list;
  if (!node.is_array()) {
    return std::optional<List>();
  }
  for (const toml::node& each : *node.as_array()) {
    auto item = as_item(each);
    if (!item) {
      return std::optional<List>();
    }
    list.push_back(*std::move(item));
  }
  return std::optional(std::move(list));
}

auto as_points(const toml::node& node) { return as_list(node, as_pair); }

} // namespace

std::string origin_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  if (!source.path) {
    return "--set";
  }
  return source.path->starts_with("--set ") ? *source.path
                                            : fmt::format("{}:{}", *source.path, source.begin.line);
}

TableReader::TableReader(const toml::node* node, std::string path, std::filesystem::path folder)
    : table_(node != nullptr ? node->as_table() : nullptr), path_(std::move(path)),
      folder_(std::move(folder)) {
  if (node != nullptr && table_ == nullptr) {
    throw InputError(fmt::format("{}: {} must be a table", origin_of(*node), path_));
  }
}

void TableReader::allow(std::span<const std::string_view> names) const {
  if (table_ == nullptr) {
    return;
  }
  for (const auto& [key, node] : *table_) {
    if (std::ranges::find(names, key.str()) == names.end()) {
      const std::string word = lowercase(std::string(key.str()));
      const std::string_view nearest = std::ranges::min(
          names, {}, [&](std::string_view name) { return edit_distance(word, name); });
      fail(key.str(), "is an unknown key; the nearest known key is " + path_to(nearest));
    }
  }
}

void TableReader::allow(std::span<const Key> keys, std::span<const Key> more) const {
  std::vector<std::string_view> names;
  std::ranges::transform(keys, std::back_inserter(names), &Key::name);
  std::ranges::transform(more, std::back_inserter(names), &Key::name);
  allow(names);
}

std::optional<KeyValue> TableReader::value(std::string_view name, KeyType type,
                                           std::span<const std::string_view> choices) const {
  switch (type) {
  case KeyType::number:
    return read_as(*this, name, "a number, such as 0.05", as_number);
  case KeyType::whole:
    return read_as(*this, name, "a whole number", [](const toml::node& node) {
      return node.is_number() ? node.value<int>() : std::nullopt;
    });
  case KeyType::flag:
    return read_as(*this, name, "true or false",
                   [](const toml::node& node) { return node.value_exact<bool>(); });
  case KeyType::text:
    return read_as(*this, name, "text in quotes", [](const toml::node& node) {
      const auto* whole = node.as_integer(); // Allows naca = 2412 and name = 1.
      return whole != nullptr ? std::to_string(whole->get()) : node.value_exact<std::string>();
    });
  case KeyType::pair:
    return read_as(*this, name, "two numbers, such as [2.0, 0.5]", as_pair);
  case KeyType::points:
    return read_as(*this, name, "a list of points, such as [[0, 0], [1, 0.5]]", as_points);
  case KeyType::choice:
    return choice(name, choices);
  case KeyType::signal:
    return read_as(*this, name, "", [&](const toml::node& node) {
      return std::optional(to_key_value(signal(name, node)));
    });
  case KeyType::signal_pair:
    return read_as(*this, name, R"(two numbers or formulas, such as [2.0, "0.5 * t"])",
                   [&](const toml::node& node) {
                     const toml::array* both = node.as_array();
                     return both != nullptr && both->size() == 2
                                ? std::optional(to_key_value(SignalPair{signal(name, (*both)[0]),
                                                                        signal(name, (*both)[1])}))
                                : std::nullopt;
                   });
  default:
    return std::nullopt;
  }
}

Signal TableReader::signal(std::string_view key, const toml::node& node) const {
  if (const std::optional<double> number = as_number(node)) {
    return *number;
  }
  if (!node.is_string() && !node.is_table()) {
    fail(key, R"(must be a number, a formula such as "0.5 * t", or { file = "pulse.csv" })");
  }
  TimeTable rows;
  std::vector<std::string> files;
  if (node.is_table()) {
    const TableReader table(&node, path_to(key), folder_);
    table.allow(words("file", "repeat", "scale", "rows", "file_hash"));
    rows.repeat = table.get<bool>("repeat").value_or(false);
    rows.scale = table.get<double>("scale").value_or(1);
    files = table.files();
    if (const auto saved = table.get<std::vector<Vec2>>("rows");
        saved && table.saved_copy_holds()) {
      rows.rows = *saved;
      rows.file_hash = table.get<std::string>("file_hash").value_or("");
    } else if (files.size() != 1) {
      table.fail("file", "must name one file with rows of time and value");
    }
    rows.file = files.empty() ? "" : files[0];
  }
  try {
    if (node.is_string()) {
      return Signal::from_formula(node.as_string()->get());
    }
    return Signal::from_table(rows.rows.empty() && !files.empty()
                                  ? with_rows_of_file(std::move(rows), key)
                                  : std::move(rows));
  } catch (const InputError& error) {
    fail(key, error.what());
  }
}

std::vector<std::string> TableReader::files() const {
  std::vector<std::string> paths = texts("file");
  for (std::string& file : paths) {
    std::error_code ignored;
    const std::filesystem::path path =
        is_override(find("file")) ? std::filesystem::path(file) : folder_ / file;
    file = weakly_canonical(absolute(path, ignored), ignored);
  }
  return paths;
}

bool TableReader::saved_copy_holds() const {
  const std::optional<std::string> saved = get<std::string>("file_hash");
  return !saved || hash_of_files(files()).value_or(*saved) == *saved;
}

std::string TableReader::path_to(std::string_view key) const {
  return path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
}

void TableReader::fail(std::string_view key, const std::string& problem) const {
  const toml::node* node = find(key) != nullptr ? find(key) : table_;
  throw InputError(fmt::format("{}{} {}", node != nullptr ? origin_of(*node) + ": " : "",
                               path_to(key), problem));
}

const toml::node* TableReader::find(std::string_view key) const {
  return table_ != nullptr ? table_->get(key) : nullptr;
}

std::vector<TableReader> TableReader::tables(std::string_view key) const {
  std::vector<TableReader> readers;
  if (const toml::node* node = find(key)) {
    if (!node->is_array()) {
      fail(key, path_.empty() ? fmt::format("must be a list of tables: write [[{}]]", key)
                              : "must be a list of tables");
    }
    for (const toml::node& item : *node->as_array()) {
      readers.emplace_back(&item, fmt::format("{}[{}]", path_to(key), readers.size()), folder_);
    }
  }
  return readers;
}

std::optional<Rings> TableReader::rings(std::string_view key) const {
  return read_as(*this, key, "a list of lists of points",
                 [](const toml::node& node) { return as_list(node, as_points); });
}

std::vector<std::string> TableReader::texts(std::string_view key) const {
  using Texts = std::vector<std::string>;
  const auto as_text = [](const toml::node& node) { return node.value_exact<std::string>(); };
  const auto as_texts = [&](const toml::node& node) {
    return node.is_string() ? Texts{node.as_string()->get()} : as_list(node, as_text);
  };
  return read_as(*this, key, "text in quotes, or a list of texts", as_texts).value_or(Texts{});
}

std::optional<std::size_t> TableReader::choice(std::string_view key,
                                               std::span<const std::string_view> names) const {
  const auto word = get<std::string>(key);
  return word ? std::optional(index_among(key, *word, names)) : std::nullopt;
}

std::vector<bool> TableReader::choices(std::string_view key,
                                       std::span<const std::string_view> names) const {
  std::vector<bool> chosen(names.size());
  for (const std::string& word : texts(key)) {
    chosen[index_among(key, word, names)] = true;
  }
  return chosen;
}

std::size_t TableReader::index_among(std::string_view key, const std::string& word,
                                     std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, lowercase(word));
  if (found == names.end()) {
    fail(key, fmt::format("must be one of {}, not \"{}\"", fmt::join(names, ", "), word));
  }
  return found - names.begin();
}

} // namespace eddyline
