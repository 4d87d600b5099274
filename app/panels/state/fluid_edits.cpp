#include "app/panels/state/fluid_edits.hpp"

#include "app/panels/state/setup_edits.hpp"
#include "sim/core/error.hpp"
#include "sim/scene/combinations.hpp"

namespace eddyline {
namespace {

/// Takes out the settings that two fluids have no use for, and that are no part of the drawing.
void drop_numerics(Scene& scene) {
  scene.domain.surroundings = Surroundings::closed;
  scene.lattice = {{}, {}, {}, Precision::fp32};
  scene.run.start.reset();
  for (Body& body : scene.bodies) {
    body.refine.reset();
  }
}

} // namespace

std::string refusal_of_second_fluid(Scene scene) {
  drop_numerics(scene);
  return refusal_of(scene, Capability::two_fluids);
}

void add_second_fluid(Scene& scene, CellBudget budget) {
  constexpr double kEarthGravity = 9.81;
  drop_numerics(scene);
  if (!scene.fluid.material) {
    set_material(scene, Material::air);
  }
  scene.second_fluid = SecondFluid{SecondFluid{}.material_beside(scene.fluid.density)};
  if (scene.fluid.gravity == Vec2{}) {
    scene.fluid.gravity = {0, -kEarthGravity};
  }
  scene.view.field = field_named("phase");
  check_combinations(scene);
  choose_grid_again(scene, budget);
}

std::string_view name_of_fluid(const Scene& scene, bool second) {
  const std::optional<Material> other =
      scene.second_fluid ? scene.second_fluid->material : std::nullopt;
  if (!scene.fluid.material || !other || other == scene.fluid.material) {
    return second ? "second" : "first";
  }
  return name_of(second ? *other : *scene.fluid.material);
}

Edit start_pouring(bool second, const std::string& name, Vec2 point, double radius) {
  return [=](Scene& next) {
    if (!next.second_fluid) {
      throw InputError("there is only one fluid: press \"Add a second fluid\" in the tool bar");
    }
    // A thinner stroke would be all surface.
    next.regions.push_back({.name = name,
                            .shape = Stroke{{point}, std::max(radius, 4 * next.cell_size())},
                            .second_fluid = second});
  };
}

} // namespace eddyline
