#include "sim/scene/validate.hpp"

#include "sim/scene/combinations.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/heat.hpp"
#include "sim/scene/keys.hpp"
#include "sim/scene/moving.hpp"
#include "sim/scene/two_fluids.hpp"

#include <fmt/format.h>

#include <set>

namespace eddyline {
namespace {

void require(bool holds, const std::string& key, const std::string& problem) {
  if (!holds) {
    throw SceneError(key, problem);
  }
}

// Each range_problem says why a value is outside its range. It returns "" for a valid value.

std::string range_problem(double value, const Key::Range& range) {
  if (value >= range.least && value <= range.most) {
    return "";
  }
  if (range.most < kLargestNumber) {
    return fmt::format("must be from {} to {}", range.least, range.most);
  }
  if (range.least > 0) {
    return value > 0
               ? fmt::format("must be from {:g} to {:g}, not {}", range.least, range.most, value)
               : fmt::format("must be greater than zero, not {}", value);
  }
  return std::abs(value) <= kLargestNumber
             ? "must not be negative"
             : fmt::format("must be a number within ±{:g}, not {}", kLargestNumber, value);
}

std::string range_problem(Vec2 pair, const Key::Range& range) {
  const std::string problem = range_problem(pair.x, range);
  return problem.empty() ? range_problem(pair.y, range) : problem;
}

std::string range_problem(const std::vector<Vec2>& points, const Key::Range& range) {
  if (static_cast<double>(points.size()) < range.least) {
    return fmt::format("needs at least {} point{}", range.least, range.least > 1 ? "s" : "");
  }
  const auto bad = std::ranges::find_if(points, [](Vec2 point) {
    return !(std::abs(point.x) <= kLargestNumber && std::abs(point.y) <= kLargestNumber);
  });
  return bad != points.end() ? range_problem(*bad, {}) : "";
}

std::string range_problem(const std::string& text, const Key::Range& range) {
  if (range.color && !text.empty() &&
      (text.size() != 7 || text[0] != '#' ||
       text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos)) {
    return "must be a colour, such as \"#ff8800\"";
  }
  const bool too_long = static_cast<double>(text.size()) > range.most;
  return too_long ? fmt::format("may have at most {} bytes", range.most) : "";
}

std::string range_problem(std::monostate /*none*/, const Key::Range& /*range*/) { return ""; }

/// `check_timed` has these.
std::string range_problem(const Signal& /*timed*/, const Key::Range& /*range*/) { return ""; }
std::string range_problem(const SignalPair& pair, const Key::Range& range) {
  const auto constant = [](const Signal& signal) { return signal.is_timed() ? 0 : signal.at(0); };
  return range_problem(Vec2{constant(pair.x), constant(pair.y)}, range);
}

void check_timed(const Scene& scene) {
  for_each_timed(scene, [&](const std::string& key, const Signal& signal) {
    const SignalSummary summary = scene.summary(signal);
    require(!summary.fails_at, key,
            fmt::format("has no finite value at t = {:.6g} s; look for a division by zero, or the "
                        "root or the logarithm of a negative number",
                        summary.fails_at.value_or(0)));
    require(std::abs(summary.peak()) <= kLargestNumber, key,
            fmt::format("reaches {:.3g} at t = {:.6g} s, and must stay within ±{:g}",
                        summary.peak(), summary.peak() < 0 ? summary.least_at : summary.most_at,
                        kLargestNumber));
  });
}

/// `at` is the path of the key's table, with a dot at the end: "body[2].".
void check_key(const Key& key, const KeyValue& value, const std::string& at, Vec2 domain) {
  std::string problem =
      std::visit([&](const auto& typed) { return range_problem(typed, key.range); }, value);
  const Vec2 point = key.range.in_domain ? std::get<Vec2>(value) : Vec2{};
  if (key.range.in_domain &&
      !(point.x >= 0 && point.y >= 0 && point.x <= domain.x && point.y <= domain.y)) {
    problem = fmt::format("must be inside the domain, which is {} m by {} m", domain.x, domain.y);
  }
  if (!problem.empty()) {
    throw SceneError(at + std::string(key.name()), problem);
  }
}

template <class Owner>
void check_keys(const Scene& scene, const Owner& owner, const std::string& at) {
  for (const Key& key : keys_of<Owner>()) {
    check_key(key, key.get(owner), at, scene.domain.size);
  }
}

void check_imported(const Imported& imported, const std::string& at) {
  require(!imported.empty(), at + "file", "has no outline");
  std::size_t points = 0;
  for (const Ring& ring : imported.rings()) {
    const std::string problem = range_problem(ring, {.least = 3});
    require(problem.empty(), at + "outline", problem);
    points += ring.size();
  }
  require(points <= kMostOutlinePoints, at + "file",
          fmt::format("may have at most {} points", kMostOutlinePoints));
  require(bounds_of(Outline{{}, imported.rings()}).size().x > 1e-9, at + "outline", "has no width");
}

void check_shape(const Scene& scene, const Shape& shape, const std::string& at) {
  if (const auto* picture = std::get_if<Picture>(&shape)) {
    check_imported(picture->silhouette, at);
  } else if (const auto* drawing = std::get_if<Drawing>(&shape)) {
    check_imported(drawing->outlines, at);
  } else if (const auto* airfoil = std::get_if<Airfoil>(&shape)) {
    if (!airfoil->files.empty()) {
      check_imported(airfoil->section, at);
    }
    if (airfoil->element) {
      require(!airfoil->files.empty(), at + "element",
              "needs a file: a NACA section has one element");
      const auto count = std::ssize(airfoil->section.rings());
      require(*airfoil->element >= 1 && *airfoil->element <= count, at + "element",
              fmt::format("must be from 1 to {}, the number of elements in its files", count));
    }
    const std::string& code = airfoil->naca;
    require(code.size() == 4 && code.find_first_not_of("0123456789") == std::string::npos &&
                !code.ends_with("00"),
            at + "naca", "must be four digits, such as \"2412\", of which the last two are not 00");
  }
  std::visit([&](const auto& typed) { check_keys(scene, typed, at); }, shape);
  if (const auto* text = std::get_if<Text>(&shape)) {
    require(!text->letters.empty(), at + "text", "must have at least one visible character");
  }
}

void check_cells(const Scene& scene) {
  const Scene::Domain& domain = scene.domain;
  require(std::min(domain.nx, domain.ny) >= 1 &&
              std::max(domain.nx, domain.ny) <= kMostCellsPerSide,
          "domain.cells", fmt::format("must be from 1 to {} a side", kMostCellsPerSide));
  const double rows = domain.size.y / scene.cell_size();
  require(
      std::abs(rows - domain.ny) <= 0.5001 || (domain.ny == 1 && rows < 1), "domain.cells",
      fmt::format("must be square: {} columns in a domain {} m by {} m need {:.0f} rows, not {}",
                  domain.nx, domain.size.x, domain.size.y, std::max(rows, 1.0), domain.ny));
}

void check_rule(const Scene& scene, const Edge& rule, const std::string& at) {
  check_keys(scene, rule, at);
  require(!rule.flow_rate || rule.speed == 0, at + "flow_rate",
          "and speed say the same thing: give only one");
  require(!rule.temperature || !rule.heat_flux, at + "heat_flux",
          "and temperature cannot both be set: give only one");
}

void check_heat_of(const Body& body, const std::string& at) {
  require(int{body.temperature.has_value()} + int{body.heat_flux.has_value()} +
                  int{conducts(body)} <=
              1,
          at + (conducts(body) ? "conductivity" : "heat_flux"),
          "cannot be set together with another of temperature, heat_flux and conductivity");
  require(conducts(body) || (body.heat_power == 0 && !body.heat_capacity),
          at + (body.heat_capacity ? "heat_capacity" : "heat_power"), "needs a conductivity");
  require(!exchanges_heat(body) || !(is_porous(body) || is_eraser(body)),
          at + (body.temperature ? "temperature" : (body.heat_flux ? "heat_flux" : "conductivity")),
          "needs a solid body. Heat passes through a porous one as through the fluid");
}

void check_mobility(const Scene& scene, const Mobility& mobility, const std::string& at) {
  if (mobility == Mobility{}) {
    return;
  }
  check_keys(scene, mobility, at);
  check_keys(scene, mobility.move, at + "move.");
  check_keys(scene, mobility.spring, at + "spring.");
  check_keys(scene, mobility.damping, at + "damping.");
  require(!mobility.density || !mobility.mass, at + "mass",
          "and density say the same thing: give only one");
  for (int axis = 0; axis < kAxes; ++axis) {
    const std::string name(kAxisNames[axis]);
    require(!mobility.free[axis] || !mobility.move[axis], fmt::format("{}move.{}", at, name),
            fmt::format("sets the path along an axis that is free: take \"{}\" out of free, or "
                        "remove this key",
                        name));
    require(mobility.free[axis] || (!mobility.spring[axis] && !mobility.damping[axis]),
            fmt::format("{}{}.{}", at, mobility.spring[axis] ? "spring" : "damping", name),
            fmt::format("acts on an axis that is not free: add \"{}\" to free", name));
  }
}

void check_moving_bodies(const Scene& scene) {
  std::set<std::string_view> moving_groups;
  for (const Group& group : scene.groups) {
    if (group.mobility.moves()) {
      moving_groups.insert(group.name);
    }
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const bool carried = moving_groups.contains(body.group);
    if (!carried && !body.mobility.moves()) {
      continue;
    }
    require(++count <= kMostMovingBodies, "body",
            fmt::format("may have at most {} that move", kMostMovingBodies));
    for (const auto& [has, key] : {std::pair{body.inverted, "inverted"},
                                   {is_porous(body), "solid_fraction"},
                                   {conducts(body), "conductivity"},
                                   {is_eraser(body), "erase"}}) {
      require(!has, key_of_body(i, key), "is refused: a body that moves cannot have it");
    }
    require(!carried || (!body.mobility.moves() && body.spin == 0),
            key_of_body(i, body.mobility.is_free() ? "free" : (body.spin == 0 ? "move" : "spin")),
            fmt::format("is refused: the body already moves with its group \"{}\"", body.group));
  }
}

void check_scalars(const Scene& scene) {
  if (scene.heat) {
    check_keys(scene, *scene.heat, "heat.");
    require(!scene.heat->prandtl || !scene.heat->diffusivity, "heat.diffusivity",
            "and heat.prandtl say the same thing: give only one");
  }
  if (scene.dye) {
    check_keys(scene, *scene.dye, "dye.");
    require(!scene.dye->schmidt || !scene.dye->diffusivity, "dye.diffusivity",
            "and dye.schmidt say the same thing: give only one");
  }
  const ScalarSet used = scalars_in_use(scene);
  require(scene.heat || !used.heat, "heat",
          "is off, but the scene sets a temperature or a flow of heat");
  require(scene.dye || !used.dye, "dye", "is off, but the scene sets a concentration");
}

void check_second_fluid(const Scene& scene) {
  if (scene.second_fluid) {
    check_keys(scene, *scene.second_fluid, "second_fluid.");
  } else if (const std::optional<std::string> key = key_of_second_fluid(scene)) {
    throw SceneError(*key, "needs a second fluid: add a [second_fluid] table");
  }
}

void check_edges(const Scene& scene) {
  for (int side = 0; side < kSides; ++side) {
    const Edge& edge = scene.edges[side];
    const std::string key = fmt::format("edges.{}", kSideNames[side]);
    check_rule(scene, edge, key + ".");
    require(!scene.is_far(side) || !exchanges_heat(edge), key,
            "is far away in open air, so it cannot give heat: make it a wall, or set far to false");
    require(!edge.flow_rate ||
                !(scene.is_far(side) || scene.is_far(side ^ 2) || scene.is_far(side ^ 3)),
            key + ".flow_rate",
            "has no meaning in open air, where the edge has no end: give its speed, or set "
            "domain.surroundings to \"closed\"");
    require(edge.type != EdgeType::inlet || edge.profile == Profile::uniform ||
                !(scene.is_far(side) || scene.is_far(side ^ 2) || scene.is_far(side ^ 3)),
            key + ".profile",
            "must be uniform in open air; or set domain.surroundings to \"closed\"");
    require(!scene.has_far_edge() || has_way_through(scene, side), key,
            fmt::format("is an inlet in open air, so edges.{} must be an outlet",
                        kSideNames[opposite_side(side)]));
    require(edge.type != EdgeType::periodic || scene.edges[opposite_side(side)].type == edge.type,
            key,
            fmt::format("is periodic, so edges.{} must be too", kSideNames[opposite_side(side)]));
  }
}

void check_refinement(const Scene& scene) {
  for (std::size_t i = 0; i < scene.refinements.size(); ++i) {
    const Refinement& box = scene.refinements[i];
    require(box.from.x != box.to.x && box.from.y != box.to.y, fmt::format("refine[{}].to", i),
            "must be the corner opposite to `from`, so that the box has a width and a height");
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    if (body.refine > 0 && !body.refine_chosen && periods_of(scene) == Vec2{}) {
      require(bounds_of(body).overlaps({{}, scene.domain.size}), fmt::format("body[{}].refine", i),
              "must be 0 for a body that lies outside the domain");
    }
  }
  require(std::max(scene.domain.nx, scene.domain.ny) <= kMostCellsPerSide >> most_refinement(scene),
          "domain.cells",
          fmt::format("may be at most {} a side with {} finer levels",
                      kMostCellsPerSide >> most_refinement(scene), most_refinement(scene)));
}

/// A group with no body is most likely a misspelt name.
void check_groups(const Scene& scene) {
  std::set<std::string_view> named;
  for (const Body& body : scene.bodies) {
    named.insert(body.group);
  }
  for (std::size_t i = 0; i < scene.groups.size(); ++i) {
    require(named.contains(scene.groups[i].name), fmt::format("group[{}].name", i),
            fmt::format("is \"{}\", but no body has that as its group", scene.groups[i].name));
  }
}

template <class Item>
void check_list(const Scene& scene, const std::vector<Item>& items, const std::string& list,
                std::size_t most) {
  require(items.size() <= most, list, fmt::format("may appear at most {} times", most));
  std::set<std::string_view> names;
  for (const Item& item : items) {
    const std::string at = fmt::format("{}[{}].", list, names.size());
    if (item.name.empty() || !names.insert(item.name).second) {
      throw SceneError(at + "name", item.name.empty() ? "must not be empty"
                                                      : '"' + item.name + "\" is used twice");
    }
    if constexpr (std::is_same_v<Item, Region>) {
      check_shape(scene, item.shape, at);
      require(item.sets_anything(), at + "temperature", "or dye or second_fluid must be given");
      require(!is_eraser({"", item.shape}), at + "erase", "has no meaning in a region");
    }
    if constexpr (std::is_same_v<Item, Body>) {
      check_shape(scene, item.shape, at);
      check_heat_of(item, at);
      for (std::size_t i = 0; i < item.cuts.size(); ++i) {
        check_keys(scene, item.cuts[i], fmt::format("{}cuts[{}].", at, i));
      }
    }
    if constexpr (requires { item.mobility; }) {
      check_mobility(scene, item.mobility, at);
    }
    if constexpr (std::is_same_v<Item, Opening>) {
      check_rule(scene, item.rule, at);
      require(item.rule.type != EdgeType::periodic, at + "type",
              "may be any type of edge but periodic");
      require(item.rule.far, at + "far", "has no meaning on an opening");
      require(item.from != item.to, at + "to", "must differ from `from`");
    }
    check_keys(scene, item, at);
  }
}

} // namespace

void validate_bodies(const Scene& scene) {
  check_list(scene, scene.bodies, "body", kMostBodies);
  check_list(scene, scene.groups, "group", kMostBodies);
}

void validate(const Scene& scene) {
  check_keys(scene, scene.domain, "domain.");
  check_cells(scene);
  check_keys(scene, scene.fluid, "fluid.");
  check_keys(scene, scene.lattice, "lattice.");
  check_keys(scene, scene.run, "run.");
  check_list(scene, scene.openings, "opening", kMostOpenings);
  check_timed(scene);
  check_combinations(scene);
  check_edges(scene);
  validate_bodies(scene);
  check_groups(scene);
  check_moving_bodies(scene);
  check_list(scene, scene.regions, "region", kMostProbes);
  check_scalars(scene);
  check_second_fluid(scene);
  check_keys(scene, scene.reference, "reference.");
  check_list(scene, scene.refinements, "refine", kMostProbes);
  check_refinement(scene);
  check_list(scene, scene.probes, "probe", kMostProbes);
  check_list(scene, scene.lines, "line", kMostProbes);
  check_list(scene, scene.rakes, "rake", kMostProbes);
  check_list(scene, scene.smoke, "smoke", kMostProbes);
  check_keys(scene, scene.poisson, "poisson.");
  check_keys(scene, scene.view, "view.");
}

} // namespace eddyline
