#include "sim/bodies/sites.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/formats/scene/table_reader.hpp"
#include "sim/run/choices/grid_choice.hpp"
#include "sim/run/choices/reference.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/placement.hpp"
#include "sim/scene/validate.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

void read_domain(const TableReader& table, Scene& scene) {
  Scene::Domain& domain = scene.domain;
  domain = table.read<Scene::Domain>();
  const auto cells = table.get<Vec2>("cells");
  domain.automatic = !cells;
  if (!cells) {
    set_cell_count(scene, kCpuBudget.most); // choose_grid() replaces this first guess.
    return;
  }
  for (const double count : {cells->x, cells->y}) {
    if (!(count >= 1 && count <= kMostCellsPerSide) || count != std::floor(count)) {
      table.fail("cells", fmt::format("must be whole numbers from 1 to {}", kMostCellsPerSide));
    }
  }
  domain.nx = static_cast<int>(cells->x);
  domain.ny = static_cast<int>(cells->y);
  // Cells are square. If only the cells are given, the width changes to fit them.
  const toml::node* size = table.find("size");
  const bool alone = size == nullptr || (is_override(table.find("cells")) && !is_override(size));
  if (alone && std::abs((domain.size.y / scene.cell_size()) - domain.ny) > 0.5) {
    domain.size.x = domain.size.y * domain.nx / domain.ny;
  }
}

/// Beside a second fluid, a first one of which nothing is said is air, or water if that one is a
/// gas.
Scene::Fluid read_fluid(const TableReader& table, const std::optional<SecondFluid>& second) {
  auto fluid = table.read<Scene::Fluid>();
  if (second &&
      std::ranges::none_of(words("material", "density", "viscosity", "reynolds"),
                           [&](std::string_view key) { return table.find(key) != nullptr; })) {
    fluid.material = is_gas(second->density_beside(1)) ? Material::water : Material::air;
  }
  const bool by_reynolds = table.find("reynolds") != nullptr;
  if (fluid.viscosity && by_reynolds) {
    table.fail("reynolds", "and fluid.viscosity say the same thing: give only one");
  }
  if (fluid.material) {
    const MaterialProperties material = properties_of(*fluid.material);
    fluid.density = table.get<double>("density").value_or(material.density);
    if (!fluid.viscosity && !by_reynolds) {
      fluid.viscosity = material.viscosity;
    }
  }
  return fluid;
}

/// The table may also hold the keys in `others`. An inlet's speed is `inlet_speed` by default.
Edge read_rule(const TableReader& table, EdgeType type, double inlet_speed,
               std::span<const Key> others = {}) {
  const bool by_speed = type == EdgeType::inlet && table.find("flow_rate") == nullptr;
  const Edge rule = table.read(Edge{type, by_speed ? inlet_speed : 0}, others);
  for (const Key& key : keys_of<Edge>()) {
    if (!key.applies_to(type) && key.get(rule) != key.get(Edge{})) {
      table.fail(key.name(), fmt::format("has no meaning on an {} of type \"{}\"",
                                         others.empty() ? "edge" : "opening", name_of(type)));
    }
  }
  return rule;
}

std::vector<Opening> read_openings(const TableReader& root, double inlet_speed) {
  std::vector<Opening> openings;
  for (const TableReader& table : root.tables("opening")) {
    Opening opening{fmt::format("opening{}", openings.size() + 1), {}, {}};
    opening = table.read(opening, keys_of<Edge>());
    const auto type = table.choice("type", kNames<EdgeType>);
    opening.rule = read_rule(table, type ? static_cast<EdgeType>(*type) : EdgeType::inlet,
                             inlet_speed, keys_of<Opening>());
    openings.push_back(std::move(opening));
  }
  return openings;
}

/// `left = "inlet"` is short for a table with only that type.
void read_edges(const TableReader& table, double inlet_speed, Scene& scene) {
  table.allow(kSideNames);
  std::array<std::optional<EdgeType>, kSides> types;
  std::vector<TableReader> edges;
  for (int side = 0; side < kSides; ++side) {
    const std::string_view name = kSideNames[side];
    const bool word = table.find(name) != nullptr && table.find(name)->is_string();
    edges.push_back(word ? TableReader(nullptr, "") : table.table(name));
    if (const auto index = word ? table.choice(name, kNames<EdgeType>)
                                : edges.back().choice("type", kNames<EdgeType>)) {
      types[side] = static_cast<EdgeType>(*index);
    }
  }
  for (int side = 0; side < kSides; ++side) {
    const std::optional<EdgeType> facing = types[opposite_side(side)];
    const EdgeType side_wall = scene.in_open_air() ? EdgeType::slip : EdgeType::wall;
    const EdgeType unnamed = facing == EdgeType::inlet ? EdgeType::outlet : side_wall;
    const EdgeType type = types[side].value_or(facing == EdgeType::periodic ? *facing : unnamed);
    scene.edges[side] = read_rule(edges[side], type, inlet_speed);
  }
}

/// Returns the outline that is saved in the scene. Calls `read` instead if there is none, or if the
/// files exist and have changed since the scene was saved.
template <class Read> Imported outline_or(const TableReader& table, const Read& read) {
  if (auto rings = table.rings("outline"); rings && table.saved_copy_holds()) {
    return Imported(*std::move(rings));
  }
  try {
    return read();
  } catch (const InputError& error) {
    table.fail("file", std::string("is of no use: ") + error.what());
  }
}

void import_files(const TableReader& table, Shape& shape) {
  const std::vector<std::string> files = table.files();
  if (auto* picture = std::get_if<Picture>(&shape)) {
    if (files.size() != 1) {
      table.fail("file", "must name one PNG, JPEG or SVG file");
    }
    if (!(picture->threshold >= 0 && picture->threshold <= 1)) { // Tracing precedes validate().
      table.fail("threshold", "must be from 0 to 1");
    }
    picture->file = files[0];
    picture->silhouette = outline_or(
        table, [&] { return read_silhouette(picture->file, picture->threshold, picture->invert); });
  } else if (auto* drawing = std::get_if<Drawing>(&shape)) {
    if (files.size() > 1 || (files.empty() && table.find("outline") == nullptr)) {
      table.fail("file", "must name one DXF or SVG file");
    }
    drawing->file = files.empty() ? "" : files[0];
    drawing->outlines = outline_or(table, [&] { return read_drawing(drawing->file); });
  } else if (auto* airfoil = std::get_if<Airfoil>(&shape);
             airfoil != nullptr && table.find("file") != nullptr) {
    if (files.empty() || table.find("naca") != nullptr) {
      table.fail("file", "must name one file or more, in place of naca");
    }
    airfoil->files = files;
    airfoil->section = outline_or(table, [&] {
      return read_airfoil(files, airfoil->element ? Elements::apart : Elements::united);
    });
  }
}

/// With those of its motion, if it can have one.
template <class Item> std::span<const Key> all_keys_of() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all(keys_of<Item>().begin(), keys_of<Item>().end());
    if constexpr (requires { &Item::mobility; }) {
      std::ranges::copy(keys_of<Mobility>(), std::back_inserter(all));
    }
    return all;
  }();
  return keys;
}

Mobility read_mobility(const TableReader& table) {
  Mobility mobility{.move = table.table("move").read<SetPath>(),
                    .spring = table.table("spring").read<Springs>(),
                    .damping = table.table("damping").read<Dampers>()};
  std::ranges::copy(table.choices("free", kAxisNames), mobility.free.begin());
  for (const Key& key : keys_of<Mobility>()) {
    table.read_key(key, mobility);
  }
  return mobility;
}

/// Reads a Body or a Region, with its shape. `name` is its default name.
template <class Item> Item read_shaped(const TableReader& table, std::string name) {
  const std::array<Shape, kShapeNames.size()> shapes{Circle{},  Rectangle{}, Polygon{}, Stroke{},
                                                     Airfoil{}, Picture{},   Text{},    Drawing{}};
  const auto index = table.choice("shape", kShapeNames);
  if (!index) { // Report a misspelt `shape` as an unknown key, not as a missing one.
    std::vector<Key> keys;
    std::ranges::copy_if(all_keys(), std::back_inserter(keys), [](const Key& key) {
      return std::ranges::count(kShapeNames, key.table()) > 0;
    });
    table.allow(all_keys_of<Item>(), keys);
    table.fail("shape", "is missing");
  }
  Item item{std::move(name), shapes[*index]};
  std::visit([&](auto& shape) { shape = table.read(shape, all_keys_of<Item>()); }, item.shape);
  for (const Key& key : keys_of<Item>()) {
    table.read_key(key, item);
  }
  import_files(table, item.shape);
  if (auto* text = std::get_if<Text>(&item.shape)) {
    try {
      text->letters = trace_letters(text->text);
    } catch (const InputError& error) {
      table.fail("text", std::string("is of no use: ") + error.what());
    }
  }
  return item;
}

Body read_body(const TableReader& table, std::string name) {
  Body body = read_shaped<Body>(table, std::move(name));
  body.mobility = read_mobility(table);
  for (const TableReader& cut : table.tables("cuts")) {
    body.cuts.push_back(cut.read<Cut>());
  }
  return body;
}

/// `written` are the file's own bodies, before `--set`. A body that `--set` moves takes its cuts
/// along.
void carry_written_cuts(const TableReader& root, const TableReader& written,
                        std::vector<Body>& bodies) {
  const std::vector<TableReader> tables = root.tables("body");
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!bodies[i].cuts.empty() && !is_override(tables[i].find("cuts"))) {
      carry_cuts(read_body(written.tables("body").at(i), "").shape, bodies[i]);
    }
  }
}

template <class Item> std::vector<Item> read_list(const TableReader& root, std::string_view list) {
  std::vector<Item> items;
  for (const TableReader& table : root.tables(list)) {
    Item item;
    item.name = fmt::format("{}{}", list, items.size() + 1);
    items.push_back(table.read(item, all_keys_of<Item>()));
    if constexpr (std::is_same_v<Item, Group>) {
      items.back().mobility = read_mobility(table);
    }
    if constexpr (std::is_same_v<Item, Rake>) {
      items.back().to = table.get<Vec2>("to").value_or(items.back().from);
    }
  }
  return items;
}

void read_scalars(const TableReader& root, Scene& scene) {
  if (root.find("heat") != nullptr) {
    scene.heat = root.table("heat").read<Heat>();
  }
  if (root.find("dye") != nullptr) {
    scene.dye = root.table("dye").read<Dye>();
  }
  for (const TableReader& table : root.tables("region")) {
    scene.regions.push_back(
        read_shaped<Region>(table, fmt::format("region{}", scene.regions.size() + 1)));
  }
  switch_on_scalars(scene);
}

/// Format 1 ignores an invalid `method` or `tolerance` while both solves are off.
Scene::Poisson read_poisson(const TableReader& table) {
  table.allow(keys_of<Scene::Poisson>());
  Scene::Poisson poisson;
  const auto solving = [&] { return poisson.pressure || poisson.stream_function; };
  for (const Key& key : keys_of<Scene::Poisson>()) {
    try {
      table.read_key(key, poisson);
    } catch (const InputError&) {
      if (solving() || (key.name() != "method" && key.name() != "tolerance")) {
        throw;
      }
    }
  }
  if (!solving() && !(poisson.tolerance >= 1e-15 && poisson.tolerance <= 1)) {
    poisson.tolerance = Scene::Poisson{}.tolerance;
  }
  return poisson;
}

/// Whether a scene that has no `[edges]` table still says nothing of what bounds it.
bool is_unbounded(const Scene& scene) {
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    if ((!is_upright(side) && edge.type != EdgeType::slip) || edge.profile != Profile::uniform ||
        edge.type == EdgeType::pressure || edge.flow_rate || !has_way_through(scene, side) ||
        std::ranges::any_of(scene.bodies,
                            [&](const Body& body) { return reaches_border(scene, body, side); })) {
      return false;
    }
  }
  return true;
}

/// A drawing of the fluid brings its own bounds, and needs no tunnel round it.
void fit_to_drawing(const TableReader& root, bool names_edges, Scene& scene) {
  const auto pipes = std::ranges::find_if(scene.bodies, [](const Body& body) {
    const auto* drawing = std::get_if<Drawing>(&body.shape);
    return drawing != nullptr && body.inverted && !drawing->outlines.empty();
  });
  if (pipes == scene.bodies.end()) {
    return;
  }
  if (const TableReader domain = root.table("domain"); domain.find("size") == nullptr) {
    const Box box = bounds_of(*pipes);
    if (std::min(box.low.x, box.low.y) < -1e-6 * length(box.size())) {
      throw SceneError(
          fmt::format("body[{}].offset", pipes - scene.bodies.begin()),
          fmt::format("must move the drawing to x and y from 0 up, where the domain is: "
                      "its corner is at [{:.6g}, {:.6g}]",
                      box.low.x, box.low.y));
    }
    scene.domain.size = {rounded(box.high.x, box.high.x / 1e4),
                         rounded(box.high.y, box.high.y / 1e4)};
    if (scene.domain.automatic) {
      set_cell_count(scene, kCpuBudget.most);
    }
  }
  // The drawing touches the domain's edges, so each is shut once the openings can do its job.
  const auto count = [&](const auto& test) {
    return std::ranges::count_if(scene.openings, test, &Opening::rule);
  };
  const bool has_inlet = count([](const Edge& rule) { return rule.type == EdgeType::inlet; }) > 0;
  const bool fed = has_inlet || count([](const Edge& rule) { return rule.pressure != 0; }) > 0;
  const bool drained =
      count([](const Edge& rule) { return is_open(rule.type); }) > (fed && !has_inlet ? 1 : 0);
  for (int side = 0; side < kSides; ++side) {
    const toml::node* given = root.table("edges").find(kSideNames[side]);
    if (!names_edges && given != nullptr && given->is_string() && !is_override(given) &&
        (side != kLeft || fed) && (side != kRight || drained)) {
      scene.edges[side] = {EdgeType::wall};
    }
  }
}

Scene read_scene(const TableReader& root, const TableReader& written, bool names_edges) {
  if (const int format = root.get<int>("format").value_or(kSceneFormat); format != kSceneFormat) {
    root.fail("format", fmt::format("is {}, and this version of Eddyline reads format {}", format,
                                    kSceneFormat));
  }
  root.allow(words("format", "domain", "fluid", "heat", "dye", "second_fluid", "reference",
                   "lattice", "edges", "opening", "body", "group", "region", "refine", "probe",
                   "line", "rake", "smoke", "poisson", "run", "view"));
  const TableReader reference = root.table("reference");

  Scene scene;
  scene.reference = reference.read<Scene::Reference>();
  read_domain(root.table("domain"), scene);
  if (root.find("second_fluid") != nullptr) {
    scene.second_fluid = root.table("second_fluid").read<SecondFluid>();
  }
  scene.fluid = read_fluid(root.table("fluid"), scene.second_fluid);
  scene.lattice = root.table("lattice").read<Scene::Lattice>();
  read_edges(root.table("edges"), scene.reference.speed, scene);
  for (const TableReader& table : root.tables("body")) {
    const std::string name = fmt::format("body{}", scene.bodies.size() + 1);
    scene.bodies.push_back(read_body(table, name));
  }
  scene.openings = read_openings(root, scene.reference.speed);
  fit_to_drawing(root, names_edges, scene);
  scene.groups = read_list<Group>(root, "group");
  read_scalars(root, scene);
  scene.refinements = read_list<Refinement>(root, "refine");
  scene.probes = read_list<Probe>(root, "probe");
  scene.lines = read_list<LineProbe>(root, "line");
  scene.rakes = read_list<Rake>(root, "rake");
  scene.smoke = read_list<SmokeStroke>(root, "smoke");
  scene.poisson = read_poisson(root.table("poisson"));
  scene.run = root.table("run").read<Scene::Run>();
  scene.view = root.table("view").read(default_view(scene));
  feed_view(scene);
  validate(scene); // The groups and the default reference values need valid shapes.
  if (written.find("body") != nullptr) {
    carry_written_cuts(root, written, scene.bodies);
  }
  update_groups(scene);
  if (root.table("domain").find("surroundings") == nullptr && !names_edges && !scene.second_fluid &&
      is_unbounded(scene)) {
    scene.domain.surroundings = Surroundings::open;
  }
  validate(scene); // What open air rules out.
  update_derived(scene);
  complete_reference(scene, reference.get<double>("length"), reference.get<double>("speed"));
  validate(scene);
  choose_grid(scene, kCpuBudget);
  return scene;
}

/// The file and line of a key. For a missing key, those of its table.
std::string locate(const toml::table& root, std::string_view key, const std::string& origin) {
  for (; !key.empty();
       key = key.substr(0, key.rfind('.') == std::string_view::npos ? 0 : key.rfind('.'))) {
    if (const toml::node* node = root.at_path(key).node()) {
      return origin_of(*node);
    }
  }
  return origin;
}

} // namespace

Scene parse_scene(std::string_view text, const std::string& origin,
                  std::span<const std::string> overrides, const std::filesystem::path& folder) {
  toml::table root = parse_toml(text, origin);
  const bool names_edges = root.contains("edges");
  if (!root.contains("second_fluid")) { // Two fluids are in a box, unless the scene says otherwise.
    root.insert(
        "edges",
        toml::table{{"left", "inlet"}, {"right", "outlet"}, {"bottom", "slip"}, {"top", "slip"}});
  }
  const bool moves_bodies = std::ranges::any_of(
      overrides, [](const std::string& each) { return each.find("body.") != std::string::npos; });
  const toml::table written = moves_bodies ? root : toml::table{};
  for (const std::string& assignment : overrides) {
    apply_override(root, assignment);
  }
  try {
    return read_scene({&root, "", folder}, {&written, "", folder}, names_edges);
  } catch (const SceneError& error) {
    throw InputError(fmt::format("{}: {}", locate(root, error.key(), origin), error.what()));
  }
}

} // namespace eddyline
