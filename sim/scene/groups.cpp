#include "sim/scene/groups.hpp"

#include "sim/scene/outline.hpp"

#include <unordered_map>
#include <unordered_set>

namespace eddyline {
namespace {

Vec2 default_pivot(const Scene& scene, const std::vector<std::size_t>& bodies) {
  Box box;
  for (const std::size_t index : bodies) {
    const Shape& shape = scene.bodies[index].shape;
    if (const auto* airfoil = std::get_if<Airfoil>(&shape);
        airfoil != nullptr && index == bodies[0]) {
      return airfoil->leading_edge + rotated({airfoil->chord / 4, 0}, -airfoil->attack);
    }
    box.include(bounds_of(outline_of(shape)));
  }
  return box.center();
}

} // namespace

std::vector<GroupMembers> members_of_groups(const Scene& scene) {
  std::vector<GroupMembers> members(scene.groups.size());
  std::unordered_map<std::string_view, GroupMembers*> by_name;
  for (std::size_t i = 0; i < members.size(); ++i) {
    by_name.emplace(scene.groups[i].name, &members[i]);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (const auto found = by_name.find(scene.bodies[i].group); found != by_name.end()) {
      found->second->bodies.push_back(i);
    }
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::optional<Vec2>& given = scene.groups[i].pivot;
    members[i].pivot = given ? *given : default_pivot(scene, members[i].bodies);
  }
  return members;
}

void update_groups(Scene& scene) {
  std::unordered_set<std::string> known;
  std::unordered_set<std::string_view> named;
  for (const Group& group : scene.groups) {
    known.insert(group.name);
  }
  for (Body& body : scene.bodies) {
    body.group_turn = {};
    body.carried = false;
    if (!body.group.empty() && named.insert(body.group).second && !known.contains(body.group)) {
      scene.groups.push_back({body.group});
    }
  }
  std::erase_if(scene.groups, [&](const Group& group) { return !named.contains(group.name); });
  const std::vector<GroupMembers> members = members_of_groups(scene);
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const std::size_t body : members[i].bodies) {
      scene.bodies[body].carried = scene.groups[i].mobility.moves();
      if (const double attack = scene.groups[i].attack; attack != 0) {
        scene.bodies[body].group_turn = {members[i].pivot, -attack};
      }
    }
  }
}

} // namespace eddyline
