#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/formats/scene/toml.hpp"
#include "sim/run/choices/reference.hpp"
#include "sim/scene/keys.hpp"

#include <fmt/ranges.h>

#include <map>
#include <sstream>

namespace eddyline {
namespace {

/// Uses the fewest digits that read back as the same number, in every locale.
std::string spell(double value) {
  const std::string digits = fmt::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}
std::string spell(int value) { return std::to_string(value); }
std::string spell(bool value) { return value ? "true" : "false"; }
std::string spell(Vec2 value) { return fmt::format("[{}, {}]", spell(value.x), spell(value.y)); }

std::string spell(std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string spell(const std::vector<Vec2>& points) {
  std::string text = "[";
  for (std::size_t i = 0; i < points.size(); ++i) {
    text += (i % 4 == 0 ? "\n  " : " ") + spell(points[i]) + ",";
  }
  return text + "\n]";
}

/// A table's rows let the scene open without its file.
std::string spell(const Signal& signal) {
  const TimeTable* table = signal.table();
  if (table == nullptr) {
    return signal.is_timed() ? spell(*signal.formula()) : spell(signal.at(0));
  }
  const auto part = [](bool needed, std::string_view name, const auto& value) {
    return needed ? fmt::format("{} = {}, ", name, spell(value)) : "";
  };
  return "{ " + part(!table->file.empty(), "file", table->file) +
         part(table->repeat, "repeat", true) + part(table->scale != 1, "scale", table->scale) +
         part(!table->file_hash.empty(), "file_hash", table->file_hash) +
         "rows = " + spell(table->rows) + " }";
}
std::string spell(const SignalPair& pair) {
  return fmt::format("[{}, {}]", spell(pair.x), spell(pair.y));
}

std::string spell(const Cut& cut) {
  return fmt::format("{{ radius = {}, points = {} }}", spell(cut.radius), spell(cut.points));
}

template <class T> std::string spell(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) {
    text += (text.empty() ? "" : ", ") + spell(item);
  }
  return "[" + text + "]";
}

template <class T> std::string key_line(std::string_view name, const T& value) {
  return fmt::format("{} = {}\n", name, spell(value));
}

std::string assignment(const Key& key, const KeyValue& value) {
  const auto spell_any = [&]<class T>(const T& typed) -> std::string {
    if constexpr (std::is_same_v<T, std::size_t>) {
      return spell(key.member.choices[typed]);
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
      return spell(typed);
    }
    return "";
  };
  return fmt::format("{} = {}", key.name(), std::visit(spell_any, value));
}

/// Text to write in place of a key's usual line, by the key's name. Empty text omits the key.
using CustomLines = std::map<std::string_view, std::string>;

template <class Owner>
std::string key_lines(const Owner& owner, const CustomLines& custom = {},
                      const Owner& defaults = {}) {
  std::string text;
  for (const Key& key : keys_of<Owner>()) {
    const KeyValue value = key.get(owner);
    if (custom.contains(key.name())) {
      text += custom.at(key.name());
    } else if (value != KeyValue() &&
               (key.presence != Key::Presence::optional || value != key.get(defaults))) {
      text += assignment(key, value) + "\n";
    }
  }
  return text;
}

/// A wall omits the keys that have their default values. Other edges state all but `far`.
std::vector<std::string> rule_parts(const Edge& edge) {
  std::vector<std::string> parts;
  for (const Key& key : keys_of<Edge>()) {
    const bool omitted = (edge.type == EdgeType::wall || key.name() == "far") &&
                         key.presence == Key::Presence::optional &&
                         key.get(edge) == key.get(Edge{});
    const bool replaced = edge.flow_rate && key.name() == "speed";
    if (key.applies_to(edge.type) && !omitted && !replaced && key.get(edge) != KeyValue()) {
      parts.push_back(assignment(key, key.get(edge)));
    }
  }
  return parts;
}

/// It leaves out what the material supplies.
std::string fluid_lines(const Scene::Fluid& fluid) {
  Scene::Fluid defaults;
  if (fluid.material) {
    defaults.density = properties_of(*fluid.material).density;
    defaults.viscosity = properties_of(*fluid.material).viscosity;
  }
  return key_lines(fluid, fluid.viscosity ? CustomLines{{"reynolds", ""}} : CustomLines{},
                   defaults);
}

/// The outline lets the scene open without its files. The hash shows whether they have changed.
CustomLines import_lines(std::vector<std::string> files, const Imported& imported,
                         const std::filesystem::path& folder) {
  std::vector<std::string> paths;
  for (std::string& file : files) {
    file = folder.empty() ? file : shareable_name(file, folder).string();
    paths.push_back(folder / file);
  }
  CustomLines lines{{"naca", ""}};
  lines["file"] = files.size() == 1 ? key_line("file", files[0]) : key_line("file", files);
  if (!imported.empty()) {
    if (const auto hash = folder.empty() ? std::nullopt : hash_of_files(paths)) {
      lines["file_hash"] = key_line("file_hash", *hash);
    }
    lines["outline"] = key_line("outline", imported.rings());
  }
  return lines;
}

std::string shape_lines(const Shape& shape, const std::filesystem::path& folder) {
  CustomLines custom;
  if (const auto* picture = std::get_if<Picture>(&shape)) {
    custom = import_lines({picture->file}, picture->silhouette, folder);
  } else if (const auto* drawing = std::get_if<Drawing>(&shape)) {
    custom = drawing->file.empty()
                 ? CustomLines{{"outline", key_line("outline", drawing->outlines.rings())}}
                 : import_lines({drawing->file}, drawing->outlines, folder);
  } else if (const auto* airfoil = std::get_if<Airfoil>(&shape);
             airfoil != nullptr && !airfoil->files.empty()) {
    custom = import_lines(airfoil->files, airfoil->section, folder);
  }
  return key_line("shape", kShapeNames[shape.index()]) +
         std::visit([&](const auto& typed) { return key_lines(typed, custom); }, shape);
}

template <class Axes> std::string axes_line(std::string_view name, const Axes& axes) {
  std::vector<std::string> parts;
  for (const Key& key : keys_of<Axes>()) {
    if (const KeyValue value = key.get(axes); value != KeyValue()) {
      parts.push_back(assignment(key, value));
    }
  }
  return parts.empty() ? "" : fmt::format("{} = {{ {} }}\n", name, fmt::join(parts, ", "));
}

std::string mobility_lines(const Mobility& mobility) {
  std::vector<std::string_view> free;
  for (int axis = 0; axis < kAxes; ++axis) {
    free.insert(free.end(), mobility.free[axis] ? 1 : 0, kAxisNames[axis]);
  }
  return key_lines(mobility, {{"move", axes_line("move", mobility.move)},
                              {"free", free.empty() ? "" : key_line("free", free)},
                              {"spring", axes_line("spring", mobility.spring)},
                              {"damping", axes_line("damping", mobility.damping)}});
}

template <class Item>
std::string list_lines(std::string_view list, const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) {
    text += fmt::format("\n[[{}]]\n{}", list, key_lines(item));
    if constexpr (std::is_same_v<Item, Group>) {
      text += mobility_lines(item.mobility);
    }
  }
  return text;
}

} // namespace

std::string format_scene(const Scene& original, const std::filesystem::path& folder) {
  const Scene scene = with_table_files(original, [&](TimeTable& table) {
    table.file = folder.empty() ? table.file : shareable_name(table.file, folder).string();
    table.file_hash = folder.empty() ? "" : table.file_hash;
  });
  std::string text = key_line("format", kSceneFormat);
  const Scene::Domain& domain = scene.domain;
  const std::string cells = fmt::format("cells = [{}, {}]\n", domain.nx, domain.ny);
  text += "\n[domain]\n" + key_lines(domain, {{"cells", domain.automatic ? "" : cells}});
  text += "\n[fluid]\n" + fluid_lines(scene.fluid);
  text += scene.heat ? "\n[heat]\n" + key_lines(*scene.heat) : "";
  text += scene.dye ? "\n[dye]\n" + key_lines(*scene.dye) : "";
  text += scene.second_fluid ? "\n[second_fluid]\n" + key_lines(*scene.second_fluid) : "";
  if (const auto [length, speed] = reference_to_state(scene); length || speed) {
    text += "\n[reference]\n" +
            key_lines(scene.reference, {{"length", length ? key_line("length", *length) : ""},
                                        {"speed", speed ? key_line("speed", *speed) : ""}});
  }
  text += "\n[lattice]\n" + key_lines(scene.lattice) + "\n[edges]\n";
  for (int side = 0; side < kSides; ++side) {
    text += fmt::format("{} = {{ {} }}\n", kSideNames[side],
                        fmt::join(rule_parts(scene.edges[side]), ", "));
  }
  text += scene.poisson == Scene::Poisson{} ? "" : "\n[poisson]\n" + key_lines(scene.poisson);
  text += scene.run == Scene::Run{} ? "" : "\n[run]\n" + key_lines(scene.run);
  text += "\n[view]\n" + key_lines(scene.view, {}, default_view(scene));
  for (const Body& body : scene.bodies) {
    CustomLines custom{{"shape", shape_lines(body.shape, folder)}};
    custom["cuts"] = body.cuts.empty() ? "" : key_line("cuts", body.cuts);
    if (body.refine_chosen && domain.automatic) {
      custom["refine"] = "";
    }
    text += "\n[[body]]\n" + key_lines(body, custom) + mobility_lines(body.mobility);
  }
  for (const Region& region : scene.regions) {
    text += "\n[[region]]\n" + key_lines(region, {{"shape", shape_lines(region.shape, folder)}});
  }
  for (const Opening& opening : scene.openings) {
    text += fmt::format("\n[[opening]]\n{}{}\n", key_lines(opening),
                        fmt::join(rule_parts(opening.rule), "\n"));
  }
  return text + list_lines("group", scene.groups) + list_lines("refine", scene.refinements) +
         list_lines("probe", scene.probes) + list_lines("line", scene.lines) +
         list_lines("rake", scene.rakes) + list_lines("smoke", scene.smoke);
}

} // namespace eddyline
