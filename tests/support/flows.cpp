#include "tests/support/flows.hpp"

#include "sim/core/error.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/ports.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

namespace eddyline::test {

std::shared_ptr<Device> gpu() {
  try {
    return open_cuda();
  } catch (const InputError&) {
    return nullptr;
  }
}

void OnEachDevice::SetUp() {
  device_ = GetParam() == DeviceKind::cuda ? gpu() : open_cpu();
  if (!device_) {
    GTEST_SKIP() << "no GPU";
  }
}

Scene box(int nx, int ny, double reynolds) {
  Scene scene;
  scene.domain = {{double(nx), double(ny)}, nx, ny};
  scene.fluid.reynolds = reynolds;
  scene.reference = {10, 1};
  return scene;
}

Edge edge_of(EdgeType type) { return {type, type == EdgeType::inlet ? 1.0 : 0.0}; }

Scene tunnel(int nx, int ny, double reynolds) {
  Scene scene = box(nx, ny, reynolds);
  scene.edges = {edge_of(EdgeType::inlet), edge_of(EdgeType::outlet), edge_of(EdgeType::slip),
                 edge_of(EdgeType::slip)};
  return scene;
}

Geometry drawn(const Scene& scene) {
  Geometry geometry(grid_of(scene), scene.cell_size());
  geometry.update(scene);
  return geometry;
}

Scene built_in(std::string_view name, const std::vector<std::string>& overrides) {
  return load_built_in(name, overrides).scene;
}

Cut Dice::cut(const Scene& scene) {
  const auto point = [&] {
    return Vec2{between(0, scene.domain.size.x), between(0, scene.domain.size.y)};
  };
  return {{point(), point()}, between(0.3, 4)};
}

Body Dice::body(const Scene& scene, const std::string& name) {
  const Vec2 size = scene.domain.size;
  const double reach = std::min(std::max(std::min(size.x, size.y) / 5, 2.0), 30.0);
  const auto near = [&](Vec2 center) {
    return center + Vec2{between(-reach, reach), between(-reach, reach)};
  };
  const Vec2 center{between(0, size.x), between(0, size.y)};
  switch (below(5)) {
  case 0:
    return {name, Circle{center, between(0.4, reach)}, between(-0.5, 0.5) / reach};
  case 1:
    return {name, Rectangle{center, {between(1, 2 * reach), between(0.1, 3)}, between(0, 180)}};
  case 2:
    return {name, Polygon{{near(center), near(center), near(center), near(center)}}};
  case 3:
    return {name, Airfoil{"4412", between(2, 2 * reach), center, between(-30, 30)}};
  default:
    return {name,
            Stroke{{center, near(center), near(center)}, between(0.1, reach / 3), below(2) == 0}};
  }
}

void Dice::edges(Scene& scene) {
  for (int side = 0; side < kSides; ++side) {
    Edge& edge = scene.edges[side];
    edge = {static_cast<EdgeType>(below(6))};
    const bool second = side % 2 == 1;
    if (second &&
        (edge.type == EdgeType::periodic || scene.edges[side - 1].type == EdgeType::periodic)) {
      edge = scene.edges[side - 1] = {EdgeType::periodic};
    } else if (edge.type == EdgeType::inlet || edge.type == EdgeType::wall) {
      edge.speed = between(0.1, 0.6);
      edge.profile =
          edge.type == EdgeType::inlet && below(2) == 0 ? Profile::parabolic : Profile::uniform;
    } else if (edge.type == EdgeType::pressure) {
      edge.pressure = between(-0.2, 0.2);
    }
  }
}

void Dice::ports(Scene& scene, bool timed) {
  const auto value = [&](double size) {
    const std::string formula = fmt::format("{} * sin({} * t)", size, between(0.2, 2));
    return below(2) == 0 || !timed ? Signal(size) : Signal::from_formula(formula);
  };
  const Vec2 size = scene.domain.size;
  for (int side = 0; side < kSides; ++side) {
    Edge& edge = scene.edges[side];
    edge.speed = edge.speed != 0 ? value(edge.speed.at(0)) : 0;
    const auto [start, end] = ends_of_edge(scene, side);
    for (int half = 0; half < 2 && edge.type != EdgeType::periodic; ++half) {
      const double from = (half / 2.0) + between(0, 0.2);
      Opening opening{fmt::format("port{}{}", side, half),
                      start + ((end - start) * from),
                      start + ((end - start) * (from + between(0.1, 0.3))),
                      {static_cast<EdgeType>(below(6))}};
      Edge& rule = opening.rule;
      if (rule.type == EdgeType::inlet || rule.type == EdgeType::wall) {
        rule.speed = value(between(-0.3, 0.5));
      } else if (rule.type == EdgeType::pressure) {
        rule.pressure = value(between(-0.2, 0.2));
      }
      if (rule.type != EdgeType::periodic && below(2) == 0) {
        scene.openings.push_back(opening);
      }
    }
  }
  if (const double radius = std::min(size.x, size.y) / 6; radius > 1) {
    scene.bodies.push_back({"blower", Circle{size / 2, radius}, value(0.2 / radius)});
    const double angle = between(0, 360);
    scene.openings.push_back({"vent",
                              (size / 2) + rotated({radius, 0}, angle),
                              (size / 2) + rotated({radius, 0}, angle + between(30, 120)),
                              {EdgeType::inlet, value(between(-0.3, 0.3))}});
  }
}

void Dice::motion(Scene& scene) {
  scene.refinements.clear();
  for (Body& body : scene.bodies) {
    body.refine.reset();
  }
  const auto mobility = [&] {
    Mobility all{.density = between(0.5, 5)};
    for (int axis = 0; axis < kAxes; ++axis) {
      all.free[axis] = below(2) == 0;
      if (!all.free[axis]) {
        all.move[axis] = Signal::from_formula(std::to_string(between(-0.5, 0.5)) + " * t");
      } else if (below(2) == 0) {
        all.spring[axis] = between(0, 1);
      }
    }
    return all;
  };
  const Vec2 size = scene.domain.size;
  scene.fluid.gravity = {0, -between(0, 0.01)};
  scene.groups.push_back({.name = "pair", .mobility = mobility()});
  for (int i = 0; i < 2 + below(4); ++i) {
    const Vec2 at{between(0, size.x), between(0, size.y)};
    const double far = between(0.2, 9);
    const std::array<Shape, 3> shapes{Circle{at, far},
                                      Rectangle{at, {2 * far, between(0.1, 4)}, between(0, 90)},
                                      Stroke{{at, at + Vec2{far, 3}}, between(0.1, 2)}};
    scene.bodies.push_back(
        {.name = "moving" + std::to_string(i),
         .shape = shapes.at(below(3)),
         .group = i < 2 ? "pair" : "",
         .temperature = scene.heat && below(2) == 0 ? std::optional<Signal>(25) : std::nullopt,
         .mobility = i < 2 ? Mobility{} : mobility()});
  }
  update_groups(scene);
}

void Dice::fluids(Scene& scene) {
  scene.lattice = {};
  scene.fluid.gravity = {between(-0.02, 0.02), between(-0.05, 0.05)};
  scene.second_fluid = {{},
                        scene.fluid.density * std::pow(10, between(-3, 3)),
                        scene.viscosity() * between(0.1, 2),
                        between(0, 1),
                        between(20, 160)};
  if (below(4) == 0) {
    scene.fluid.acceleration = {Signal::from_formula("0.01 * sin(t)"), 0};
  }
  for (int port = 0; port < port_count(scene); ++port) {
    Edge& rule = rule_of(scene, port);
    if (rule.type == EdgeType::wall || rule.type == EdgeType::slip) {
      rule.contact_angle = below(2) == 0 ? std::optional(between(0, 180)) : std::nullopt;
    } else if (rule.type != EdgeType::periodic && below(2) == 0) {
      rule.second_fluid = below(2) == 0;
    }
  }
  for (Body& each : scene.bodies) {
    each.solid_fraction = 1;
    each.contact_angle = between(0, 180);
  }
  const Vec2 size = scene.domain.size;
  for (int i = 0; i < 3; ++i) {
    scene.regions.push_back({.name = "drop" + std::to_string(i),
                             .shape = Circle{{between(0, size.x), between(0, size.y)},
                                             between(0.1, 0.4) * std::max(size.x, size.y)},
                             .second_fluid = i != 2});
  }
}

void Dice::scalars(Scene& scene) {
  scene.heat = Heat{.prandtl = between(0.5, 20), .conductivity = 1};
  scene.dye.emplace();
  scene.fluid.gravity = below(3) > 0 ? Vec2{between(-0.01, 0.01), -0.01} : Vec2{};
  scene.regions = {
      {"spot", Circle{scene.domain.size * between(0, 1), 0.3 * length(scene.domain.size)}, 25, 1}};
  for (int port = 0; port < port_count(scene); ++port) {
    Edge& rule = rule_of(scene, port);
    const bool wall = rule.type == EdgeType::wall || rule.type == EdgeType::slip;
    if (rule.type != EdgeType::periodic && !(wall && port < kSides && scene.is_far(port)) &&
        below(3) > 0) {
      (wall && below(2) == 0 ? rule.heat_flux : rule.temperature) =
          below(2) == 0 ? Signal(18) : Signal::from_formula("21 + sin(t)");
      rule.dye = wall ? std::nullopt : std::optional<Signal>(between(0, 1));
    }
  }
  for (Body& body : scene.bodies) {
    const int kind = is_porous(body) || is_eraser(body) ? 0 : below(5);
    if (kind > 2) {
      body.conductivity = std::pow(10, between(-1, 4));
      body.heat_power = between(0, 5);
      body.heat_capacity = kind == 3 ? std::optional(between(1, 100)) : std::nullopt;
    } else if (kind > 0) {
      (kind == 1 ? body.temperature : body.heat_flux) = between(10, 30);
    }
  }
  if (const int left_out = below(4); left_out < kScalars) {
    remove_scalar(scene, left_out);
  }
}

std::vector<Moments<double>> all_cells(const Simulation& simulation) {
  const Grid& grid = simulation.geometry().grid();
  std::vector<LevelCell> cells;
  cells.reserve(grid.cells());
  for (int i = 0; i < grid.cells(); ++i) {
    cells.push_back({{i % grid.nx, i / grid.nx}});
  }
  const std::vector<CellSample> samples = simulation.fields().at_cells(cells);
  std::vector<Moments<double>> flow(samples.begin(), samples.end());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    flow[i] =
        simulation.geometry().solid(cells[i].cell.x, cells[i].cell.y) ? Moments<double>{} : flow[i];
  }
  return flow;
}

void set_cell(Simulation& simulation, int x, int y, const Populations<float>& f) {
  const Level& domain = simulation.levels()[0];
  domain.block->edit(WriteState([&](const BlockState& state) {
    const auto r = make_relaxation<float>(
        state.cells.runs_per_row == kDirections ? Collision::bgk : Collision::regularized, 1, {}, 0,
        0);
    with_storage(r, [&]<class M>(M) {
      const Stored<M, float> cell = M::sending(f, r);
      simulation.device().copy_runs(state.cells.row(y) + (x * sizeof(float)),
                                    state.cells.pitch_bytes, cell.data(), sizeof(float),
                                    sizeof(float), cell.size());
    });
  }));
}

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "eddyline test XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot make " + name);
  }
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(const std::string& name, std::string_view text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  permissions(path_ / name, std::filesystem::perms::owner_all);
  return path_ / name;
}

std::string contents(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

testing::AssertionResult has(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "\"" << part << "\" is not in \"" << text << "\"";
}

} // namespace eddyline::test
