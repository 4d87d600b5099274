#include "sim/scene/combinations.hpp"

#include "sim/scene/ports.hpp"
#include "sim/scene/validate.hpp"

namespace eddyline {
namespace {

struct CapabilityRow {
  const char* name;
  std::string (*key)(const Scene&); ///< The key that asks for it in a scene, or "".
  std::string_view keys{};          ///< All that can, each between spaces.
};

std::string key_if(bool used, const char* key) { return used ? key : ""; }

template <class Test>
std::string key_of_first_body(const Scene& scene, const char* key, const Test& test) {
  const auto found = std::ranges::find_if(scene.bodies, test);
  return found != scene.bodies.end() ? key_of_body(found - scene.bodies.begin(), key) : "";
}

std::string key_of_refinement(const Scene& scene) {
  return std::ranges::any_of(scene.refinements, &Refinement::levels)
             ? "refine"
             : key_of_first_body(scene, "refine", [](const Body& body) { return body.refine > 0; });
}

std::string key_of_poisson(const Scene& scene) {
  const Scene::Poisson& poisson = scene.poisson;
  return poisson.pressure
             ? "poisson.pressure"
             : (poisson.smoothing > 0 ? "poisson.smoothing"
                                      : key_if(poisson.stream_function, "poisson.stream_function"));
}

std::string key_of_motion(const Scene& scene) {
  const auto first_in = [](const auto& items, const char* list) -> std::string {
    const auto found =
        std::ranges::find_if(items, [](const auto& item) { return item.mobility.moves(); });
    return found == items.end() ? ""
                                : list + ("[" + std::to_string(found - items.begin()) + "].") +
                                      (found->mobility.is_free() ? "free" : "move");
  };
  const std::string of_body = first_in(scene.bodies, "body");
  return of_body.empty() ? first_in(scene.groups, "group") : of_body;
}

/// In the order of the enumerators.
constexpr auto kCapabilities = [] {
  using S = const Scene&;
  return std::to_array<CapabilityRow>({
      {"two fluids", [](S s) { return key_if(s.second_fluid.has_value(), "second_fluid"); }},
      {"heat", [](S s) { return key_if(s.heat.has_value(), "heat"); },
       " edge.temperature edge.heat_flux body.temperature body.heat_flux body.conductivity "
       "region.temperature "},
      {"dye", [](S s) { return key_if(s.dye.has_value(), "dye"); }, " edge.dye region.dye "},
      {"open air", [](S s) { return key_if(s.in_open_air(), "domain.surroundings"); },
       " domain.surroundings "},
      {"refinement", key_of_refinement, " body.refine "},
      {"porous bodies", [](S s) { return key_of_first_body(s, "solid_fraction", is_porous); },
       " body.solid_fraction body.grain "},
      {"FP64", [](S s) { return key_if(s.precision() == Precision::fp64, "lattice.precision"); },
       " lattice.precision "},
      {"the BGK and TRT collisions",
       [](S s) {
         return key_if(s.lattice.collision.value_or(Collision::regularized) !=
                           Collision::regularized,
                       "lattice.collision");
       },
       " lattice.collision "},
      {"the Poisson solves", key_of_poisson,
       " poisson.pressure poisson.stream_function poisson.smoothing "},
      {"a potential start",
       [](S s) { return key_if(s.run.start == Start::potential, "run.start"); }},
      {"moving bodies", key_of_motion},
      {"several ranks", [](S /*s*/) { return std::string(); }},
  });
}();

constexpr auto kConflicts = [] {
  using enum Capability;
  return std::to_array<std::pair<Capability, Capability>>({
      {two_fluids, heat},
      {two_fluids, dye},
      {two_fluids, open_air},
      {two_fluids, refinement},
      {two_fluids, porous_bodies},
      {two_fluids, fp64},
      {two_fluids, nine_populations},
      {two_fluids, poisson},
      {two_fluids, potential_start},
      {two_fluids, ranks},
      {two_fluids, moving_bodies},

      {moving_bodies, ranks},
  });
}();

const CapabilityRow& row_of(Capability capability) {
  return kCapabilities.at(static_cast<std::size_t>(capability));
}

std::string sentence_on(Capability one, Capability other) {
  return std::string(row_of(one).name) + " and " + row_of(other).name + " do not work together";
}

} // namespace

std::string refusal_of(const Scene& scene, Capability wanted) {
  for (const auto& [one, other] : kConflicts) {
    if ((one == wanted || other == wanted) &&
        !row_of(one == wanted ? other : one).key(scene).empty()) {
      return sentence_on(one, other);
    }
  }
  return "";
}

std::string refusal_of(const Scene& scene, std::string_view key) {
  const std::string word = " " + std::string(key) + " ";
  const auto found = std::ranges::find_if(kCapabilities, [&](const CapabilityRow& row) {
    return row.keys.find(word) != std::string_view::npos;
  });
  return found != kCapabilities.end() ? refusal_of(scene, Capability(found - kCapabilities.begin()))
                                      : "";
}

void check_combinations(const Scene& scene) {
  for (const auto& [one, other] : kConflicts) {
    if (const std::string key = row_of(one).key(scene).empty() ? "" : row_of(other).key(scene);
        !key.empty()) {
      throw SceneError(key, "is refused: " + sentence_on(one, other));
    }
  }
}

} // namespace eddyline
