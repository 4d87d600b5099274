#include "sim/formats/scene/scene_edits.hpp"

#include "sim/core/error.hpp"
#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/choices/reference.hpp"
#include "sim/scene/keys.hpp"
#include "sim/scene/ports.hpp"

#include <fmt/format.h>

#include <charconv>

namespace eddyline {
namespace {

std::string text_with_grid(Scene scene) {
  fix_grid(scene);
  return format_scene(scene);
}

/// The value that a key names, if it is one that drives the flow and the scene already has it.
Signal* drive_named(Scene& scene, std::string_view path) {
  const auto key_in = [&](std::string_view table, std::string_view name) {
    const std::string start = fmt::format("{}.{}.", table, name);
    return path.starts_with(start) ? path.substr(start.size()) : std::string_view();
  };
  for (int port = 0; port < port_count(scene); ++port) {
    Edge& rule = rule_of(scene, port);
    const std::string_view key = port < kSides
                                     ? key_in("edges", kSideNames[port])
                                     : key_in("opening", scene.openings[port - kSides].name);
    if (rule.type == EdgeType::inlet && key == (rule.flow_rate ? "flow_rate" : "speed")) {
      return rule.flow_rate ? &*rule.flow_rate : &rule.speed;
    }
    if (key == (rule.type == EdgeType::wall ? "speed" : "pressure") &&
        key_at(fmt::format("edge.{}", key)).applies_to(rule.type)) {
      return rule.type == EdgeType::wall ? &rule.speed : &rule.pressure;
    }
  }
  for (Body& body : scene.bodies) {
    if (key_in("body", body.name) == "spin") {
      return &body.spin;
    }
  }
  return nullptr;
}

/// A controller sets such numbers between its steps, so they do not go through the scene's text.
bool set_drive(Scene& scene, std::string_view assignment) {
  const std::size_t equals = std::min(assignment.find('='), assignment.size() - 1);
  double value = 0;
  const auto [end, error] =
      std::from_chars(assignment.begin() + equals + 1, assignment.end(), value);
  Signal* drive =
      error == std::errc{} && end == assignment.end() && std::abs(value) <= kLargestNumber
          ? drive_named(scene, assignment.substr(0, equals))
          : nullptr;
  if (drive != nullptr) {
    *drive = value;
  }
  return drive != nullptr;
}

} // namespace

Scene with_overrides(const Scene& scene, std::span<const std::string> overrides) {
  if (Scene next = scene; std::ranges::all_of(
          overrides, [&](const std::string& each) { return set_drive(next, each); })) {
    const auto [length, speed] = reference_to_state(scene);
    complete_reference(next, length, speed);
    return next;
  }
  return parse_scene(text_with_grid(scene), "the scene", overrides);
}

Scene with_body(const Scene& scene, const std::string& keys) {
  return parse_scene(fmt::format("{}\n[[body]]\n{}\n", text_with_grid(scene), keys), "the scene");
}

Scene without_body(const Scene& scene, const std::string& name) {
  Scene next = scene;
  fix_grid(next);
  if (std::erase_if(next.bodies, [&](const Body& body) { return body.name == name; }) == 0) {
    throw InputError(fmt::format("this scene has no body named {:?}", name));
  }
  std::erase_if(next.openings,
                [&](const Opening& opening) { return opening.rule.site.body == name; });
  std::erase_if(next.groups, [&](const Group& group) {
    return std::ranges::count(next.bodies, group.name, &Body::group) == 0;
  });
  return parse_scene(format_scene(next), "the scene");
}

} // namespace eddyline
