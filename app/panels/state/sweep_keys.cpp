#include "app/panels/state/sweep_keys.hpp"

#include "app/figures/numbers.hpp"
#include "sim/scene/driving.hpp"

#include <fmt/ranges.h>

namespace eddyline {

std::string SweepKey::usual_values() const {
  if (key->member.type == KeyType::choice) {
    return fmt::to_string(fmt::join(key->member.choices, ","));
  }
  if (key->unit == "°") {
    return key->name() == "attack" ? "-4:16:4" : "0:30:10";
  }
  const auto* number = std::get_if<double>(&now);
  if (number == nullptr || *number == 0) {
    return "0,1,2";
  }
  return fmt::format("{},{},{}", plain_number(*number / 4, 3), plain_number(*number / 2, 3),
                     plain_number(*number, 3));
}

std::vector<SweepKey> sweep_keys(const Scene& scene) {
  std::vector<SweepKey> found;
  const auto add = [&]<class Owner>(const std::string& at, const Owner& owner) {
    for (const Key& key : keys_of<Owner>()) {
      bool varies = key.member.type == KeyType::number || key.member.type == KeyType::choice ||
                    key.member.type == KeyType::signal || key.path == "body.refine";
      if constexpr (std::is_same_v<Owner, Edge>) {
        varies = varies && key.applies_to(owner.type);
      }
      // Of the ways to give heat or dye, only the one that is in use.
      if (std::ranges::count(words("temperature", "heat_flux", "dye", "heat_capacity"),
                             key.name()) > 0 ||
          key.path == "body.conductivity" ||
          (key.name() == "contact_angle" && !scene.second_fluid)) {
        varies = varies && key.get(owner) != KeyValue();
      } else if constexpr (std::is_same_v<Owner, Body>) {
        varies = varies && (key.name() != "heat_power" || conducts(owner));
      }
      if (varies) {
        found.push_back({fmt::format("{}.{}", at, key.name()), &key, key.get(owner)});
      }
    }
  };
  Scene::Fluid fluid = scene.fluid;
  fluid.viscosity = scene.viscosity();
  fluid.reynolds = scene.reynolds();
  add("fluid", fluid);
  if (scene.heat) {
    add("heat", *scene.heat);
  }
  if (scene.second_fluid) {
    add("second_fluid", *scene.second_fluid);
  }
  if (scene.dye) {
    add("dye", *scene.dye);
  }
  for (int side = 0; side < kSides; ++side) {
    add(fmt::format("edges.{}", kSideNames[side]), scene.edges[side]);
  }
  for (const Opening& opening : scene.openings) {
    add("opening." + opening.name, opening.rule);
  }
  const auto add_motion = [&](const std::string& at, const Mobility& mobility) {
    const std::size_t before = found.size();
    add(at, mobility);
    add(at + ".spring", mobility.spring);
    add(at + ".damping", mobility.damping);
    const auto unused = [](const SweepKey& each) { return each.now == KeyValue(); };
    found.erase(std::remove_if(found.begin() + std::ptrdiff_t(before), found.end(), unused),
                found.end());
  };
  for (const Group& group : scene.groups) {
    add("group." + group.name, group);
    add_motion("group." + group.name, group.mobility);
  }
  for (const Body& body : scene.bodies) {
    if (!std::holds_alternative<Stroke>(body.shape)) {
      std::visit([&](const auto& shape) { add("body." + body.name, shape); }, body.shape);
      add("body." + body.name, body);
    }
    add_motion("body." + body.name, body.mobility);
  }
  add("lattice", scene.lattice);
  const auto named = [&](std::string_view name) {
    return std::ranges::find(found, name, [](const SweepKey& each) { return each.key->name(); });
  };
  auto usual = named("attack") != found.end() ? named("attack") : named("reynolds");
  if (const int entry = main_stream(scene).entry;
      is_internal(scene) && rule_of(scene, entry).flow_rate) {
    usual = std::ranges::find(found, path_of(scene, entry) + ".flow_rate", &SweepKey::path);
  }
  std::rotate(found.begin(), usual, usual + 1);
  return found;
}

} // namespace eddyline
