// The table of scene keys must agree with the manual, the reader, the writer and `--set`.
#include "sim/scene/keys.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/program.hpp"

#include <fmt/ranges.h>

#include <map>
#include <sstream>

namespace eddyline::test {
namespace {

struct ManualRow {
  std::string unit, initial, meaning;
};

/// The rows of every table of keys in docs/scenes.md. One row may name several keys.
std::map<std::string, ManualRow> manual_rows() {
  std::map<std::string, ManualRow> rows;
  std::istringstream page(contents(source_folder() / "docs/scenes.md"));
  bool in_table = false;
  for (std::string line; std::getline(page, line);) {
    in_table = line.starts_with("| key |") || (in_table && line.starts_with('|'));
    if (!in_table || !line.starts_with("| `")) {
      continue;
    }
    std::vector<std::string> cells;
    std::istringstream row(line.substr(1));
    for (std::string cell; std::getline(row >> std::ws, cell, '|');) {
      cells.push_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
    }
    std::istringstream names(cells.at(0));
    for (std::string gap, path; std::getline(names, gap, '`') && std::getline(names, path, '`');) {
      EXPECT_TRUE(rows.emplace(path, ManualRow{cells.at(1), cells.at(2), cells.at(3)}).second)
          << path << " is in the manual twice";
    }
  }
  return rows;
}

/// The value of each key in a newly made struct.
template <class... Owners> std::map<std::string_view, KeyValue> initial_values() {
  std::map<std::string_view, KeyValue> values;
  const auto add = [&]<class Owner>(const Owner& owner) {
    for (const Key& key : keys_of<Owner>()) {
      values[key.path] = key.get(owner);
    }
  };
  (add(Owners{}), ...);
  return values;
}

std::string as_in_manual(const Key& key, const KeyValue& value) {
  switch (key.member.type) {
  case KeyType::number:
  case KeyType::signal:
    return fmt::format("`{}`", std::get<double>(value));
  case KeyType::whole:
    return fmt::format("`{}`", std::get<int>(value));
  case KeyType::flag:
    return fmt::format("`{}`", std::get<bool>(value));
  case KeyType::text:
    return fmt::format("`\"{}\"`", std::get<std::string>(value));
  case KeyType::pair:
  case KeyType::signal_pair:
    return fmt::format("`[{}, {}]`", std::get<Vec2>(value).x, std::get<Vec2>(value).y);
  default:
    return fmt::format("`{}`", key.member.choices[std::get<std::size_t>(value)]);
  }
}

TEST(Keys, AgreeWithTheManual) {
  const auto initial =
      initial_values<Scene::Domain, Scene::Fluid, Scene::Reference, Scene::Lattice, Edge, Body,
                     Group, Circle, Rectangle, Polygon, Stroke, Airfoil, Picture, Text, Drawing,
                     Opening, Cut, Refinement, Probe, LineProbe, Rake, SmokeStroke, Scene::Poisson,
                     Scene::Run, Scene::View, Heat, Dye, Region, SecondFluid, Mobility, SetPath,
                     Springs, Dampers>();
  std::map<std::string, ManualRow> rows = manual_rows();
  for (const Key& key : all_keys()) {
    SCOPED_TRACE(key.path);
    ASSERT_TRUE(initial.contains(key.path))
        << "its struct is not listed above, or the rows of that struct are not adjacent";
    const auto found = rows.extract(std::string(key.path));
    ASSERT_FALSE(found.empty()) << "the manual lacks this key";
    const ManualRow& row = found.mapped();
    EXPECT_EQ(row.unit, key.unit);
    if (key.member.type == KeyType::choice) {
      EXPECT_TRUE(
          has(row.meaning, fmt::format("One of `{}`.", fmt::join(key.member.choices, "`, `"))));
    }
    const KeyValue& value = initial.at(key.path);
    if (key.presence == Key::Presence::required) {
      EXPECT_EQ(row.initial, "required");
    } else if (key.presence == Key::Presence::derived || value == KeyValue()) {
      EXPECT_FALSE(row.initial == "required" || row.initial.starts_with('`')) << row.initial;
    } else { // Exceptions to a plain default follow a semicolon.
      EXPECT_EQ(row.initial.substr(0, row.initial.find(';')), as_in_manual(key, value));
    }
  }
  for (const auto& [path, row] : rows) {
    ADD_FAILURE() << path << " is in the manual, but not in the table of keys";
  }
}

/// Has one entry of every list, and one body of every shape.
constexpr std::string_view kEveryTable = R"(
domain.cells = [40, 20]
edges = { left = "inlet", right = "pressure" }
refine = [{ from = [0.5, 0.5], to = [1, 1] }]
opening = [{ from = [0.5, 0], to = [1, 0], type = "wall" }]
region = [{ shape = "circle", center = [1, 0.5], radius = 0.1, temperature = 30, dye = 1 }]
probe = [{ at = [1, 0.5] }]
line = [{ from = [1, 0], to = [1, 1] }]
rake = [{ from = [0, 0], to = [0, 1] }]
smoke = [{ points = [[1, 0.5]], radius = 0.1 }]
body = [
  { name = "circle", shape = "circle", center = [0.5, 0.5], radius = 0.1, group = "group1" },
  { name = "rectangle", shape = "rectangle", center = [1, 0.5], size = [0.1, 0.1], conductivity = 1 },
  { name = "polygon", shape = "polygon", points = [[1, 0.1], [1.2, 0.1], [1.1, 0.2]] },
  { name = "stroke", shape = "stroke", points = [[1.5, 0.8]], radius = 0.05, free = ["x", "y", "angle"] },
  { name = "airfoil", shape = "airfoil", chord = 0.2, leading_edge = [1.3, 0.5] },
  { name = "image", shape = "image", file = "a.svg", center = [1.7, 0.3], width = 0.1 },
  { name = "drawing", shape = "drawing", file = "a.svg", offset = [0.2, 0.2] },
  { name = "text", shape = "text", text = "a", center = [0.3, 0.8], height = 0.1 },
]
)";

/// The name under which `--set` finds a key in kEveryTable.
std::string set_path(const Key& key) {
  const std::string table(key.table());
  std::string path = table;
  if (table == "edge") {
    path = key.applies_to(EdgeType::inlet)
               ? "edges.left"
               : (key.name() == "pressure" ? "edges.right" : "edges.top");
  } else if (table == "body") {
    path = key.name() == "heat_power" || key.name() == "heat_capacity" ? "body.rectangle"
                                                                       : "body.polygon";
  } else if (table == "motion" || table == "spring" || table == "damping") {
    path = table == "motion" ? "body.stroke" : "body.stroke." + table;
  } else if (table == "move") {
    path = "body.polygon.move";
  } else if (std::ranges::count(kShapeNames, table) > 0) {
    path = "body." + table;
  } else if (table == "group" || table == "refine" || table == "probe" || table == "line" ||
             table == "rake" || table == "smoke" || table == "opening" || table == "region") {
    path = fmt::format("{0}.{0}1", table);
  }
  return fmt::format("{}.{}", path, key.name());
}

/// Values that suit a key, spelt as the writer spells them. At least one is not the default.
std::vector<std::string> sample_values(const Key& key) {
  switch (key.member.type) {
  case KeyType::number:
    return {"0.375"};
  case KeyType::signal:
    return {"0.375", "\"0.5 * sin(t)\""};
  case KeyType::signal_pair:
    return {"[0.75, 0.25]", "[0.5, \"t / 8\"]"};
  case KeyType::whole:
    return {key.range.most < 7 ? "3" : "7"};
  case KeyType::flag:
    return {"true", "false"};
  case KeyType::text:
    return {key.range.color ? "\"#12aBcd\"" : "\"2412\""};
  case KeyType::pair:
    if (key.table() == "opening") {
      return {"[0.75, 0.0]"};
    }
    return {key.path == "domain.size" ? "[4.0, 2.0]" : "[0.75, 0.25]"};
  case KeyType::points:
    return {"[\n  [0.25, 0.25], [0.75, 0.25], [0.5, 0.75],\n]"};
  default:
    return {fmt::format("\"{}\"", key.member.choices.front()),
            fmt::format("\"{}\"", key.member.choices.back())};
  }
}

/// Whether a value for the key makes sense only together with other keys.
bool needs_code(const Key& key) {
  return key.member.type == KeyType::custom || key.path == "airfoil.element" ||
         key.path == "group.name" || key.table() == "cut";
}

/// Takes out of kEveryTable what the key does not go with.
Words ground_for(const Key& key) {
  if (key.table() == "second_fluid" || key.name() == "second_fluid" ||
      key.name() == "contact_angle") {
    return {"refine=[]", "region=[{shape='circle',center=[1,0.5],radius=0.1,second_fluid=true}]",
            "body=[{name='polygon',shape='circle',center=[1,0.5],radius=0.1}]", "second_fluid={}"};
  }
  return key.table() == "poisson" || key.path == "view.field" || key.path == "stroke.erase"
             ? Words{"body.stroke.free=[]"}
             : Words{};
}

class EveryKey : public testing::Test {
protected:
  EveryKey() {
    for (const char* name : {"a.svg", "b.svg"}) {
      folder_.write(name, "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>"
                          "<rect x='2' y='2' width='5' height='1'/>"
                          "<rect x='2' y='5' width='5' height='1' fill='silver'/></svg>");
    }
    folder_.write("c.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9mm' "
                           "height='9mm'><circle r='5' cx='9' cy='9'/></svg>");
    folder_.write("foil.dat", "1 0\n0.5 0.1\n0 0\n0.5 -0.1\n1 0\n");
  }
  /// Opens kEveryTable with overrides, and checks that the scene survives saving and reading.
  [[nodiscard]] Scene opened(const std::vector<std::string>& overrides) const {
    Scene scene = parse_scene(kEveryTable, "a.toml", overrides, folder_.path());
    EXPECT_EQ(parse_scene(format_scene(scene, folder_.path()), "saved", {}, folder_.path()), scene);
    return scene;
  }
  [[nodiscard]] std::string file(const char* name) const {
    return fmt::format("'{}'", (folder_ / name).string());
  }

private:
  Folder folder_;
};

TEST_F(EveryKey, CanBeSetAndSurvivesSaving) {
  for (const Key& key : all_keys()) {
    if (needs_code(key)) {
      continue;
    }
    SCOPED_TRACE(key.path);
    const Words ground = ground_for(key);
    const Scene base = opened(ground);
    bool changed = false;
    for (const std::string& value : sample_values(key)) {
      Words overrides = ground;
      overrides.push_back(set_path(key) + "=" + value);
      if (const Scene scene = opened(overrides); scene != base) {
        changed = true;
        EXPECT_TRUE(has(format_scene(scene), fmt::format("{} = {}", key.name(), value)));
      }
    }
    EXPECT_TRUE(changed);
  }
}

TEST_F(EveryKey, WithCustomCodeCanBeSetAndSurvivesSaving) {
  const std::string ring = "[[[0, 0], [1, 0], [0.5, 0.25]]]";
  const std::string foil = "body.airfoil.file=" + file("foil.dat");
  const std::string cuts = "body.polygon.cuts=[{points = ";
  // The key under test comes last. A hash that does not match makes the reader ignore the outline.
  const std::map<std::string_view, std::vector<std::string>> overrides{
      {"domain.cells", {"domain.cells=[64, 32]"}},
      {"body.shape", {"body.polygon.radius=0.1", "body.polygon.shape=stroke"}},
      {"region.shape", {"region=[{shape='stroke',points=[[1,0.5]],radius=0.1,dye=1}]"}},
      {"motion.move", {"body.polygon.move={x=1}"}},
      {"motion.free", {"body.polygon.free='Angle'"}},
      {"motion.spring", {"body.stroke.spring={x=1,angle=2}"}},
      {"motion.damping", {"body.stroke.damping={y=1}"}},
      {"body.cuts", {cuts + "[[1, 0.1]], radius = 0.01}]"}},
      {"cut.points", {cuts + "[[1, 0.1]], radius = 0.01}]", cuts + "[[1, 0.2]], radius = 0.01}]"}},
      {"cut.radius", {cuts + "[[1, 0.1]], radius = 0.01}]", cuts + "[[1, 0.1]], radius = 0.02}]"}},
      {"airfoil.file", {foil}},
      {"airfoil.element", {foil, "body.airfoil.element=1"}},
      {"group.name", {"body.circle.group=group1", "body.polygon.group=a", "group=[{name='a'}]"}},
      {"airfoil.outline", {foil, "body.airfoil.outline=" + ring}},
      {"airfoil.file_hash", {foil, "body.airfoil.outline=" + ring, "body.airfoil.file_hash=old"}},
      {"image.file", {"body.image.file=" + file("b.svg")}},
      {"drawing.file",
       {"body.drawing.file=" + file("b.svg"), "body.drawing.file=" + file("c.svg")}},
      {"drawing.outline", {"body.drawing.outline=" + ring}},
      {"drawing.file_hash", {"body.drawing.outline=" + ring, "body.drawing.file_hash=old"}},
      {"image.outline", {"body.image.outline=" + ring}},
      {"image.file_hash", {"body.image.outline=" + ring, "body.image.file_hash=old"}}};
  for (const Key& key : all_keys()) {
    if (needs_code(key)) {
      SCOPED_TRACE(key.path);
      ASSERT_TRUE(overrides.contains(key.path));
      const std::vector<std::string>& with = overrides.at(key.path);
      const auto end = key.path == "body.shape" ? with.begin() : with.end() - 1;
      EXPECT_NE(opened(with), opened({with.begin(), end}));
    }
  }
}

} // namespace
} // namespace eddyline::test
