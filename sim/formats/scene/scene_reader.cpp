#include "sim/formats/scene/overrides.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/formats/scene/shape_reader.hpp"
#include "sim/scene/validate.hpp"
#include "sim/run/choices/grid_choice.hpp"
#include "sim/run/choices/reference.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

void read_domain(const TableReader& table, Scene& scene) {
  table.allow({"size", "cells"});
  Scene::Domain& domain = scene.domain;
  const auto size = table.pair("size");
  const auto cells = table.pair("cells");
  domain.size = size.value_or(domain.size);
  domain.automatic = !cells;
  if (!cells) {
    set_cell_count(scene, kCpuBudget.most); // Until the rest of the scene is known.
    return;
  }
  for (const double count : {cells->x, cells->y}) {
    if (!(count >= 1 && count <= kMostCellsPerSide) || count != std::floor(count)) {
      table.fail("cells", fmt::format("must be whole numbers from 1 to {}", kMostCellsPerSide));
    }
  }
  domain.nx = static_cast<int>(cells->x);
  domain.ny = static_cast<int>(cells->y);
  // Cells are square. A grid of another shape given by itself keeps the domain's height.
  const bool alone =
      !size || (is_override(table.find("cells")) && !is_override(table.find("size")));
  if (alone && std::abs((domain.size.y / scene.cell_size()) - domain.ny) > 0.5) {
    domain.size.x = domain.size.y * domain.nx / domain.ny;
  }
}

Scene::Fluid read_fluid(const TableReader& table) {
  table.allow({"viscosity", "reynolds", "density", "acceleration"});
  Scene::Fluid fluid;
  fluid.viscosity = table.number("viscosity");
  if (fluid.viscosity && table.find("reynolds") != nullptr) {
    table.fail("reynolds", "and fluid.viscosity say the same thing: give only one");
  }
  fluid.reynolds = table.number("reynolds").value_or(fluid.reynolds);
  fluid.density = table.number("density").value_or(fluid.density);
  fluid.acceleration = table.pair("acceleration").value_or(Vec2{});
  return fluid;
}

Scene::Lattice read_lattice(const TableReader& table) {
  table.allow({"speed", "collision", "smagorinsky", "precision"});
  return {table.number("speed"), table.choice<Collision>("collision"), table.number("smagorinsky"),
          table.choice<Precision>("precision")};
}

void read_edges(const TableReader& table, double usual_speed, Scene& scene) {
  table.allow({kSideNames.begin(), kSideNames.end()});
  std::array<std::optional<EdgeType>, kSides> types;
  std::vector<TableReader> edges;
  for (int side = 0; side < kSides; ++side) {
    const std::string_view name = kSideNames[side];
    const bool word = table.find(name) != nullptr && table.find(name)->is_string();
    edges.push_back(word ? TableReader(nullptr, "") : table.table(name));
    edges.back().allow({"type", "speed", "profile", "pressure"});
    types[side] = word ? table.choice<EdgeType>(name) : edges.back().choice<EdgeType>("type");
  }
  for (int side = 0; side < kSides; ++side) {
    const TableReader& keys = edges[side];
    const std::optional<EdgeType> facing = types[opposite_side(side)];
    const EdgeType unnamed = facing == EdgeType::inlet ? EdgeType::outlet : EdgeType::wall;
    Edge& edge = scene.edges[side];
    edge.type = types[side].value_or(facing == EdgeType::periodic ? EdgeType::periodic : unnamed);
    const bool inlet = edge.type == EdgeType::inlet;
    edge.speed = keys.number("speed").value_or(inlet ? usual_speed : 0);
    edge.profile = keys.choice<Profile>("profile").value_or(Profile::uniform);
    edge.pressure = keys.number("pressure").value_or(0);
    const auto unused = [&](bool wrong, std::string_view key) {
      if (wrong) {
        keys.fail(key, fmt::format("has no meaning on an edge of type \"{}\"", name_of(edge.type)));
      }
    };
    unused(edge.speed != 0 && !inlet && edge.type != EdgeType::wall, "speed");
    unused(edge.profile != Profile::uniform && !inlet, "profile");
    unused(edge.pressure != 0 && edge.type != EdgeType::pressure, "pressure");
  }
}

void read_lists(const TableReader& root, const std::filesystem::path& folder, Scene& scene) {
  const auto name = [](const TableReader& table, std::string_view list, std::size_t earlier) {
    return table.text("name").value_or(fmt::format("{}{}", list, earlier + 1));
  };
  for (const TableReader& table : root.tables("body")) {
    scene.bodies.push_back({name(table, "body", scene.bodies.size()), read_shape(table, folder),
                            table.number("spin").value_or(0),
                            table.flag("inverted").value_or(false),
                            table.number("solid_fraction").value_or(1), table.number("grain")});
  }
  for (const TableReader& table : root.tables("probe")) {
    table.allow({"name", "at"});
    scene.probes.push_back(
        {name(table, "probe", scene.probes.size()), table.required(table.pair("at"), "at")});
  }
  for (const TableReader& table : root.tables("line")) {
    table.allow({"name", "from", "to", "samples"});
    scene.lines.push_back({name(table, "line", scene.lines.size()),
                           table.required(table.pair("from"), "from"),
                           table.required(table.pair("to"), "to"),
                           table.whole("samples").value_or(LineProbe{}.samples)});
  }
  for (const TableReader& table : root.tables("rake")) {
    table.allow({"name", "from", "to"});
    const Vec2 from = table.required(table.pair("from"), "from");
    scene.rakes.push_back(
        {name(table, "rake", scene.rakes.size()), from, table.pair("to").value_or(from)});
  }
  for (const TableReader& table : root.tables("smoke")) {
    table.allow({"name", "points", "radius", "hue", "steady"});
    scene.smoke.push_back(
        {name(table, "smoke", scene.smoke.size()), table.required(table.points("points"), "points"),
         table.required(table.number("radius"), "radius"),
         table.number("hue").value_or(SmokeStroke{}.hue), table.flag("steady").value_or(false)});
  }
}

Scene::Run read_run(const TableReader& table) {
  table.allow(
      {"until", "average_from", "start", "disturbance", "stop_when_settled", "average_fields"});
  return {table.number("until"),           table.number("average_from"),
          table.choice<Start>("start"),    table.number("disturbance").value_or(0),
          table.flag("stop_when_settled"), table.flag("average_fields").value_or(false)};
}

Scene::View read_view(const TableReader& table, const Scene& scene) {
  table.allow({"field", "range", "pace", "tracers", "tracer_count", "trail", "smoke", "streamlines",
               "arrows", "texture", "forces", "color_bar", "clock", "caption"});
  const auto on = [&](std::string_view key) { return table.flag(key).value_or(false); };
  return {table.choice<Quantity>("field").value_or(Quantity::vorticity),
          table.number("range"),
          table.number("pace"),
          table.choice<TracerRelease>("tracers").value_or(
              scene.rakes.empty() ? TracerRelease::off : TracerRelease::rakes),
          table.whole("tracer_count"),
          table.number("trail"),
          table.choice<SmokeRelease>("smoke").value_or(scene.smoke.empty() ? SmokeRelease::off
                                                                           : SmokeRelease::painted),
          on("streamlines"),
          on("arrows"),
          on("texture"),
          on("forces"),
          on("color_bar"),
          on("clock"),
          table.text("caption").value_or("")};
}

Scene::Poisson read_poisson(const TableReader& table) {
  table.allow({"pressure", "stream_function", "projection", "method", "tolerance", "max_iterations",
               "sweeps", "smoothing", "interval"});
  Scene::Poisson poisson;
  poisson.pressure = table.flag("pressure").value_or(false);
  poisson.stream_function = table.flag("stream_function").value_or(false);
  poisson.projection = table.flag("projection").value_or(true);
  poisson.max_iterations = table.whole("max_iterations").value_or(poisson.max_iterations);
  poisson.sweeps = table.whole("sweeps").value_or(poisson.sweeps);
  poisson.smoothing = table.whole("smoothing").value_or(0);
  poisson.interval = table.number("interval");
  // Format 1 lets these two hold anything while no solve is on.
  const bool used = poisson.pressure || poisson.stream_function;
  try {
    poisson.method = table.choice<Method>("method").value_or(poisson.method);
    const double tolerance = table.number("tolerance").value_or(poisson.tolerance);
    poisson.tolerance =
        used || (tolerance >= 1e-15 && tolerance <= 1) ? tolerance : poisson.tolerance;
  } catch (const InputError&) {
    if (used) {
      throw;
    }
  }
  return poisson;
}

Scene read_scene(const TableReader& root, const std::filesystem::path& folder) {
  if (const int format = root.whole("format").value_or(kSceneFormat); format != kSceneFormat) {
    root.fail("format", fmt::format("is {}, and this version of Eddyline reads format {}", format,
                                    kSceneFormat));
  }
  root.allow({"format", "domain", "fluid", "reference", "lattice", "edges", "body", "probe", "line",
              "rake", "smoke", "poisson", "run", "view"});
  const TableReader reference = root.table("reference");
  reference.allow({"length", "speed"});

  Scene scene;
  read_domain(root.table("domain"), scene);
  scene.fluid = read_fluid(root.table("fluid"));
  scene.lattice = read_lattice(root.table("lattice"));
  read_edges(root.table("edges"), reference.number("speed").value_or(1), scene);
  read_lists(root, folder, scene);
  scene.poisson = read_poisson(root.table("poisson"));
  scene.run = read_run(root.table("run"));
  scene.view = read_view(root.table("view"), scene);
  feed_view(scene);
  scene.reference.length = reference.number("length").value_or(1);
  validate(scene); // The defaults below look at the shapes.
  complete_reference(scene, reference.number("length"), reference.number("speed"));
  validate(scene);
  choose_grid(scene, kCpuBudget);
  return scene;
}

/// Where a key is written or, if it was left out, its table.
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
  root.insert(
      "edges",
      toml::table{{"left", "inlet"}, {"right", "outlet"}, {"bottom", "slip"}, {"top", "slip"}});
  for (const std::string& assignment : overrides) {
    apply_override(root, assignment);
  }
  try {
    return read_scene({&root, ""}, folder);
  } catch (const SceneError& error) {
    throw InputError(fmt::format("{}: {}", locate(root, error.key(), origin), error.what()));
  }
}

} // namespace eddyline
