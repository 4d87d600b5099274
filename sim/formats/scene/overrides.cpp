
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/scene/table_reader.hpp"
#include "sim/scene/keys.hpp"

#include <fmt/ranges.h>

namespace eddyline {
namespace {

/// Numbers, or lists of them, with the digit that TOML needs on each side of a point.
std::string with_whole_decimals(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  if (text.find_first_not_of("0123456789.eE+-[], ") != std::string_view::npos) {
    return std::string(text);
  }
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && kDigits.find(text[i]) != std::string_view::npos;
  };
  std::string whole;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool lopsided = text[i] == '.' && is_digit(i - 1) != is_digit(i + 1);
    whole += !lopsided ? text.substr(i, 1) : (is_digit(i + 1) ? "0." : ".0");
  }
  return whole;
}

/// Returns the value under the key `v`. Text that is not TOML becomes a string.
/// Words for people need no quotes, whatever they look like.
toml::table parse_value(std::string_view key, std::string_view text, const std::string& origin) {
  const auto holding = [&](const auto& value) {
    std::ostringstream line;
    line << toml::table{{"v", value}};
    return parse_toml(line.str(), origin);
  };
  if ((key == "caption" || key == "text" || key == "name") && text.find_first_of("\"'") != 0) {
    return holding(std::string(text));
  }
  try {
    if (toml::table parsed = parse_toml("v = " + with_whole_decimals(text), origin);
        parsed.size() == 1) {
      return parsed;
    }
  } catch (const InputError&) {
    if (text.starts_with('[') || text.starts_with('{')) {
      throw;
    }
  }
  return holding(std::string(text));
}

/// The entry of a list with the longest name that `path` starts with. It takes that name off
/// `path`.
toml::table& named_entry(toml::table& root, std::string_view list, std::string_view& path,
                         const std::string& origin) {
  std::vector<std::string> names;
  toml::table* found = nullptr;
  std::size_t longest = 0;
  if (toml::array* entries = root[list].as_array()) {
    for (toml::node& entry : *entries) {
      if (toml::table* table = entry.as_table()) {
        const std::string& name = names.emplace_back(
            (*table)["name"].value_or(fmt::format("{}{}", list, names.size() + 1)));
        if (name.size() > longest && (path == name || path.starts_with(name + "."))) {
          found = table;
          longest = name.size();
        }
      }
    }
  }
  if (found == nullptr) {
    throw InputError(names.empty() ? fmt::format("{}: the scene has no {}", origin, list)
                                   : fmt::format("{}: no {} is named \"{}\"; the scene has {}",
                                                 origin, list, path, fmt::join(names, ", ")));
  }
  path.remove_prefix(std::min(longest + 1, path.size()));
  return *found;
}

/// A body may name a group that has no table. This gives it one.
void add_named_group(toml::table& root, std::string_view name) {
  const auto has = [&](std::string_view list, std::string_view key) {
    const toml::array* entries = root[list].as_array();
    return entries != nullptr &&
           std::any_of(entries->begin(), entries->end(), [&](const toml::node& entry) {
             return entry.at_path(key).value<std::string_view>() == name;
           });
  };
  if (has("body", "group") && !has("group", "name")) {
    if (toml::array* groups = root.emplace<toml::array>("group").first->second.as_array()) {
      groups->push_back(toml::table{{"name", name}});
    }
  }
}

/// Finds or creates the table under a key. `left = "inlet"` becomes a table with that type.
toml::table& subtable(toml::table& parent, std::string_view key, const std::string& origin) {
  if (const auto type = parent[key].value_exact<std::string>();
      type && std::ranges::count(kSideNames, key) > 0) {
    parent.insert_or_assign(key, toml::table{{"type", *type}});
  } else if (parent[key].is_value() && std::ranges::any_of(all_keys(), [&](const Key& each) {
               return each.name() == key && each.member.type == KeyType::signal;
             })) {
    parent.erase(key); // A table of times takes its place.
  }
  toml::table* table = parent.emplace<toml::table>(key).first->second.as_table();
  if (table == nullptr) {
    throw InputError(fmt::format("{}: {} has no keys of its own", origin, key));
  }
  return *table;
}

/// Removes the file's keys that conflict with the new value.
void drop_conflicts(toml::table& table, std::string_view path, std::string_view key,
                    const toml::node& value) {
  const auto keep_one_of = [&](bool applies, std::initializer_list<std::string_view> keys) {
    for (const std::string_view other : keys) {
      if (applies && other != key && std::ranges::count(keys, key) > 0) {
        table.erase(other);
      }
    }
  };
  const bool port = path.starts_with("edges.") || path.starts_with("opening.");
  keep_one_of(path == "fluid", {"reynolds", "viscosity"});
  keep_one_of(path == "heat", {"prandtl", "diffusivity"});
  keep_one_of(path == "dye", {"schmidt", "diffusivity"});
  keep_one_of(port, {"speed", "flow_rate"});
  keep_one_of(path.starts_with("body.") || path.starts_with("group."), {"density", "mass"});
  keep_one_of(port || path.starts_with("body."), {"temperature", "heat_flux", "conductivity"});
  if (path == "view" && key == "field" && !is_override(table.get("range")) &&
      table["field"].value_or(name_of(Scene::View{}.field)) != value.value<std::string_view>()) {
    table.erase("range"); // The range was in the units of the previous field.
  }
  if ((path.starts_with("body.") || path.starts_with("region.")) &&
      (key == "naca" || key == "file" || key == "threshold" || key == "invert")) {
    table.erase("outline");
    table.erase(key == "naca" ? "file" : "naca");
  }

  if (key == "file") {
    table.erase("rows");
  }
  if (port && key == "type" && table["type"].value<std::string>() != value.value<std::string>()) {
    for (auto entry = table.begin(); entry != table.end();) {
      const bool places = entry->first == "name" || entry->first == "from" || entry->first == "to";
      entry = places || is_override(&entry->second) ? std::next(entry) : table.erase(entry);
    }
  }
}

} // namespace

bool is_override(const toml::node* node) {
  return node != nullptr && origin_of(*node).starts_with("--set ");
}

void apply_override(toml::table& root, const std::string& assignment) {
  constexpr std::size_t kLongestQuoted = 200;
  const std::string origin = "--set " + assignment.substr(0, kLongestQuoted) +
                             (assignment.size() > kLongestQuoted ? "..." : "");
  const std::size_t equals = assignment.find('=');
  const std::string_view full_key = trimmed(std::string_view(assignment).substr(0, equals));
  if (equals == std::string::npos || full_key.empty()) {
    throw InputError(origin + ": write KEY=VALUE, such as fluid.reynolds=200");
  }
  const std::size_t last_dot = full_key.rfind('.');
  const std::string_view key = full_key.substr(last_dot + 1);
  const std::string_view path =
      last_dot == std::string_view::npos ? "" : full_key.substr(0, last_dot);
  toml::table holder =
      parse_value(key, trimmed(std::string_view(assignment).substr(equals + 1)), origin);
  toml::table* table = &root;
  int parts = 1;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view head = rest.substr(0, rest.find('.'));
    rest.remove_prefix(std::min(head.size() + 1, rest.size()));
    const std::string name_key = fmt::format("{}.name", head); // Only a list has this key.
    if (table == &root && std::ranges::count(all_keys(), name_key, &Key::path) > 0) {
      if (rest.empty()) {
        throw InputError(fmt::format("{}: write {}.NAME.KEY=VALUE", origin, head));
      }
      if (head == "group") {
        add_named_group(root, rest);
      }
      table = &named_entry(root, head, rest, origin); // A name may hold dots.
      continue;
    }
    if (++parts > kDeepestToml) {
      throw InputError(too_deep(origin));
    }
    table = &subtable(*table, head, origin);
  }
  toml::node& value = *holder.get("v");
  drop_conflicts(*table, path, key, value);
  value.visit([&](auto& typed) { table->insert_or_assign(key, std::move(typed)); });
}

} // namespace eddyline
