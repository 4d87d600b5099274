#include "app/panels/state/setup_edits.hpp"

#include "app/figures/numbers.hpp"
#include "app/panels/state/opening_edits.hpp"
#include "app/panels/state/selection.hpp"
#include "render/palette.hpp"
#include "sim/bodies/sites.hpp"
#include "sim/run/choices/reference.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/groups.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {
namespace {

constexpr double kLargestLength = 1e12;

void scale(double& value, double factor) { value = without_noise(value * factor); }
void scale(std::optional<double>& value, double factor) {
  if (value) {
    scale(*value, factor);
  }
}

void scale(Signal& value, double factor) {
  value = value.is_timed() ? value * factor : without_noise(value.at(0) * factor);
}
void scale_path(SetPath& path, double factor) {
  for (std::optional<Signal>* along : {&path.x, &path.y}) {
    if (*along) {
      scale(**along, factor);
    }
  }
}

void scale_flow_rates(Scene& scene, double factor) {
  for (int port = 0; port < port_count(scene); ++port) {
    if (std::optional<Signal>& flow_rate = rule_of(scene, port).flow_rate) {
      scale(*flow_rate, factor);
    }
  }
}

/// Makes the times, the spins and the colour range of `scene` suit it as they suited `before`.
void keep_similar(Scene& scene, const Scene& before) {
  const double slower = scene.convective_time() / before.convective_time();
  for (auto* time : {&scene.view.pace, &scene.view.trail, &scene.poisson.interval}) {
    scale(*time, slower);
  }
  if (!timing_of(scene).any) { // A formula or a table keeps its own times.
    scale(scene.run.until, slower);
    scale(scene.run.average_from, slower);
  }
  for (Body& body : scene.bodies) {
    scale(body.spin, 1 / slower);
  }
  scale(scene.view.range, usual_color_range(scene) / usual_color_range(before));
}

Selection everything_in(const Scene& scene) {
  const std::vector<Item> items = items_of(scene);
  return {items.begin(), items.end()};
}

void require_positive(double value, const char* key) {
  if (!(value >= 1 / kLargestLength && value <= kLargestLength)) {
    throw SceneError(key, "must be from 1e-12 to 1e12");
  }
}

/// Also drops the boxes of finer cells that the new domain has no room for.
void set_domain(Scene& scene, Vec2 size, Vec2 shift, CellBudget budget) {
  require_positive(size.x, "domain.size");
  require_positive(size.y, "domain.size");
  const Scene before = scene;
  scene.domain.size = size;
  move(scene, everything_in(scene), {{}, shift});
  std::erase_if(scene.refinements, [](const Refinement& box) {
    return box.from.x == box.to.x || box.from.y == box.to.y;
  });
  update_groups(scene);
  follow_ports(before, scene);
  update_derived(scene);
  choose_grid_again(scene, budget);
}

/// The body then moves as it did, at the same speeds.
void scale_mobility(Mobility& mobility, double factor) {
  scale_path(mobility.move, factor);
  const double area = factor * factor;
  scale(mobility.mass, area);
  scale(mobility.inertia, area * area);
  scale(mobility.spring.angle, area);
  for (int axis = 0; axis < kAxes; ++axis) {
    scale(mobility.damping[axis], axis == kAngle ? area * factor : factor);
  }
}

} // namespace

void set_speed(Scene& scene, double speed) {
  require_positive(speed, "reference.speed");
  const Scene before = scene;
  const double ratio = speed / scene.reference.speed;
  scale(scene.fluid.reynolds, scene.fluid.viscosity ? 1 : ratio);
  scene.reference.speed = speed;
  for (int port = 0; port < port_count(scene); ++port) {
    scale(rule_of(scene, port).speed, ratio);
  }
  scale_flow_rates(scene, ratio);
  if (std::max(ratio, 1 / ratio) > kLargeChangeOfSpeed) {
    keep_similar(scene, before);
  } else {
    scene.view.pace = before.pace(); // So that a faster flow looks faster.
  }
}

bool follow_inlets(Scene& scene, const Scene& before) {
  const Scene::Reference old = scene.reference;
  if ((scene.edges == before.edges && scene.openings == before.openings &&
       scene.domain == before.domain) ||
      old.length != before.reference.length || old.speed != before.reference.speed) {
    return false;
  }
  complete_reference(scene, old.length_given ? std::optional(old.length) : std::nullopt,
                     old.speed_given ? std::optional(old.speed) : std::nullopt);
  keep_similar(scene, before);
  return scene.reference != old;
}

void set_material(Scene& scene, std::optional<Material> material) {
  const double usual_range = usual_color_range(scene);
  scene.fluid.material = material;
  if (material) {
    scene.fluid.density = properties_of(*material).density;
    scene.fluid.viscosity = properties_of(*material).viscosity;
    scene.fluid.reynolds = Scene::Fluid{}.reynolds;
    scale(scene.view.range, usual_color_range(scene) / usual_range);
  }
}

bool has_real_fluid(const Scene& scene) {
  return scene.fluid.material &&
         scene.fluid.viscosity == properties_of(*scene.fluid.material).viscosity;
}

void set_port_type(Scene& scene, int port, EdgeType type) {
  rule_of(scene, port) = {type, type == EdgeType::inlet ? scene.reference.speed : 0};
  if (port >= kSides) {
    return;
  }
  const int side = port;
  Edge& facing = scene.edges[opposite_side(side)];
  if (type == EdgeType::periodic || facing.type == EdgeType::periodic) {
    facing = {type == EdgeType::inlet ? EdgeType::outlet : type};
  }

  // A stream in open air needs a way through. Without one, the user has drawn a closed scene.
  if (scene.has_far_edge() &&
      !(has_way_through(scene, side) && has_way_through(scene, opposite_side(side)))) {
    scene.domain.surroundings = Surroundings::closed;
  }
}

void scale_scene(Scene& scene, double length) {
  require_positive(length, "reference.length");
  const Scene before = scene;
  const double factor = length / scene.reference.length;
  scene.reference.length = length;
  scale(scene.domain.size.x, factor);
  scale(scene.domain.size.y, factor);
  move(scene, everything_in(scene), {{}, {}, 0, factor});
  for (Body& body : scene.bodies) {
    scale(body.grain, factor);
    scale_mobility(body.mobility, factor);
  }
  for (Group& group : scene.groups) {
    scale_mobility(group.mobility, factor);
  }
  scale_flow_rates(scene, factor);
  scale(scene.fluid.acceleration.x, 1 / factor);
  scale(scene.fluid.acceleration.y, 1 / factor);
  keep_similar(scene, before);
}

void choose_grid_again(Scene& scene, CellBudget budget) {
  scene.domain.automatic = true;
  for (Body& body : scene.bodies) {
    body.refine.reset();
  }
  set_cell_count(scene, budget.most);
  choose_grid(scene, budget);
  fix_grid(scene);
}

void resize_domain(Scene& scene, Vec2 size, CellBudget budget) {
  Vec2 shift;
  if (scene.in_open_air() && !scene.bodies.empty()) {
    const Vec2 middle = bounds_of(scene.bodies.front()).center();
    const Vec2 old = scene.domain.size;
    const bool grounded = !scene.is_far(kBottom);
    shift = {middle.x * ((size.x / old.x) - 1), grounded ? 0 : middle.y * ((size.y / old.y) - 1)};
  }
  set_domain(scene, size, shift, budget);
}

void fit_domain_to(Scene& scene, const std::string& body, CellBudget budget) {
  const Box box = bounds_of(scene, {{ItemKind::body, body}});
  Body* pipes = find_named(scene.bodies, body);
  if (auto* drawing = pipes != nullptr ? std::get_if<Drawing>(&pipes->shape) : nullptr) {
    // A drawing's pipes end exactly where they are drawn, at any of the edges.
    const Vec2 offset = drawing->offset - box.low;
    for (Edge& edge : scene.edges) {
      edge = edge.type == EdgeType::slip ? Edge{} : edge;
    }
    set_domain(scene, {without_noise(box.size().x), without_noise(box.size().y)}, box.low * -1,
               budget);
    drawing->offset = offset;
    update_derived(scene);
    return choose_grid_again(scene, budget);
  }
  // Along the stream the domain ends just inside the passage. Across it there is room for the
  // walls.
  const double step = 0.02 * std::min(box.size().x, box.size().y);
  const Vec2 margin = runs_along_y(scene) ? Vec2{step, -step} : Vec2{-step, step};
  const Vec2 size = box.size() + (margin * 2);
  set_domain(scene, rounded(size, length(size)), margin - box.low, budget);
}

} // namespace eddyline
