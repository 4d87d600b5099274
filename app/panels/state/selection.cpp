#include "app/panels/state/selection.hpp"

#include "sim/scene/groups.hpp"
#include "sim/scene/outline.hpp"

#include <map>

namespace eddyline {
namespace {

template <class T> bool includes(const Selection& selection, ItemKind kind, const T& item) {
  if constexpr (std::is_same_v<T, Body>) {
    if (selection.contains({ItemKind::group, item.group})) {
      return true;
    }
  }
  return selection.contains({kind, item.name});
}

/// Calls `visit(item)` for each selected item, and for each body of a selected group.
template <class AnyScene, class Visit>
void for_each_selected(AnyScene& scene, const Selection& selection, const Visit& visit) {
  for_each_list([&](ItemKind kind, auto list) {
    for (auto& item : scene.*list) {
      if (includes(selection, kind, item)) {
        visit(item);
      }
    }
  });
}

/// Applies a turn to the shape and the pivot as they are drawn.
void turn_drawing(Body& body, const Turn& turn) {
  body.group_turn = {};
  if (turn.degrees != 0) {
    body = moved(std::move(body), {turn.pivot, {}, turn.degrees});
  }
}

/// A group turns by its attack. Its bodies, as they are drawn, only follow its pivot.
void move_group(Scene& scene, Group& group, const GroupMembers& members, const Motion& motion,
                double size) {
  const Vec2 pivot = motion.apply(members.pivot);
  for (const std::size_t index : members.bodies) {
    Body& body = scene.bodies[index];
    body.group_turn = {};
    body = moved(std::move(body), {members.pivot, pivot - members.pivot, 0, motion.scale});
  }
  group.pivot = group.pivot ? std::optional(rounded(pivot, size)) : std::nullopt;
  group.attack = rounded(std::remainder(group.attack - motion.degrees, 360), 100);
}

void move_body(Body& body, Motion motion) {
  // A flap turns about its hinge by its deflection.
  if (auto* airfoil = std::get_if<Airfoil>(&body.shape);
      airfoil != nullptr && (body.pivot || airfoil->element) && motion.pivot == pivot_of(body)) {
    airfoil->deflection =
        rounded(std::remainder(airfoil->deflection - std::exchange(motion.degrees, 0), 360), 100);
  }
  if (motion.shift != Vec2{} || motion.degrees != 0 || motion.scale != 1) {
    body = moved(std::move(body), motion);
  }
}

} // namespace

void pin_pivots(Scene& scene) {
  const std::vector<GroupMembers> members = members_of_groups(scene);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (scene.groups[i].attack != 0) {
      scene.groups[i].pivot = members[i].pivot;
    }
  }
}

Vec2 within(const Scene& scene, Vec2 point) { return Box{{}, scene.domain.size}.nearest(point); }

std::vector<Item> items_of(const Scene& scene) {
  std::vector<Item> items;
  const std::vector<GroupMembers> members = members_of_groups(scene);
  for (std::size_t i = 0; i < members.size(); ++i) {
    items.push_back({ItemKind::group, scene.groups[i].name});
    for (const std::size_t body : members[i].bodies) {
      items.push_back({ItemKind::body, scene.bodies[body].name});
    }
  }
  for_each_list([&]<class T>(ItemKind kind, std::vector<T> Scene::* list) {
    for (const T& item : scene.*list) {
      if constexpr (std::is_same_v<T, Body>) {
        if (!item.group.empty()) {
          continue;
        }
      }
      if (kind != ItemKind::group) {
        items.push_back({kind, item.name});
      }
    }
  });
  return items;
}

void prune(Selection& selection, const Scene& scene) {
  Selection kept;
  for_each_list([&](ItemKind kind, auto list) {
    for (std::size_t i = 0; i < (scene.*list).size() && !selection.empty(); ++i) {
      kept.insert(selection.extract({kind, (scene.*list)[i].name}));
    }
  });
  selection = std::move(kept);
}

const Body* only_body(const Scene& scene, const Selection& selection) {
  return selection.size() == 1 && selection.begin()->kind == ItemKind::body
             ? find_named(scene.bodies, selection.begin()->name)
             : nullptr;
}

Scene copy_of(const Scene& scene, const Selection& selection) {
  Scene copies;
  for_each_list([&](ItemKind kind, auto list) {
    std::ranges::copy_if(scene.*list, std::back_inserter(copies.*list),
                         [&](const auto& item) { return includes(selection, kind, item); });
  });
  for (Body& body : copies.bodies) {
    if (!selection.contains({ItemKind::group, body.group})) {
      turn_drawing(body, Turn(body.group_turn));
      body.group.clear();
    }
  }
  return copies;
}

Selection paste(Scene& scene, Scene copies) {
  Selection pasted;
  std::map<std::string, std::string> groups;
  for_each_list([&]<class T>(ItemKind kind, std::vector<T> Scene::* list) {
    for (T& item : copies.*list) {
      const std::string old = item.name;
      if (find_named(scene.*list, old) != nullptr) {
        item.name = unused_name(scene.*list, old.substr(0, old.find_last_not_of("0123456789") + 1));
      }
      bool grouped = false;
      if constexpr (std::is_same_v<T, Group>) {
        groups[old] = item.name;
      } else if constexpr (std::is_same_v<T, Body>) {
        item.group = groups[item.group];
        grouped = !item.group.empty();
      }
      if (!grouped) {
        pasted.insert({kind, item.name});
      }
      (scene.*list).push_back(std::move(item));
    }
  });
  return pasted;
}

void remove(Scene& scene, const Selection& selection) {
  pin_pivots(scene);
  for_each_list([&](ItemKind kind, auto list) {
    std::erase_if(scene.*list, [&](const auto& item) { return includes(selection, kind, item); });
  });
}

void rename(Scene& scene, const Item& item, const std::string& name) {
  for_each_list([&](ItemKind kind, auto list) {
    if (auto* found = kind == item.kind ? find_named(scene.*list, item.name) : nullptr) {
      found->name = name;
    }
  });
  for (Body& body : scene.bodies) {
    body.group = item.kind == ItemKind::group && body.group == item.name ? name : body.group;
  }
}

void set_group(Scene& scene, const Selection& selection, const std::string& group) {
  pin_pivots(scene);
  const Group* joined = find_named(scene.groups, group);
  const Turn turn =
      joined != nullptr && joined->attack != 0 ? Turn{*joined->pivot, -joined->attack} : Turn{};
  for (Body& body : scene.bodies) {
    if (includes(selection, ItemKind::body, body) && body.group != group) {
      turn_drawing(body, Turn(body.group_turn));
      turn_drawing(body, turn.inverse());
      body.group = group;
    }
  }
}

void move(Scene& scene, const Selection& selection, const Motion& motion) {
  const double size = length(scene.domain.size);
  const auto is_loose = [&](const Body& body) {
    return selection.contains({ItemKind::body, body.name}) &&
           !selection.contains({ItemKind::group, body.group});
  };
  if (std::ranges::any_of(
          scene.bodies, [&](const Body& body) { return !body.group.empty() && is_loose(body); })) {
    pin_pivots(scene);
  }
  const std::vector<GroupMembers> members = members_of_groups(scene);
  for_each_selected(scene, selection, [&]<class T>(T& item) {
    const auto place = [&](Vec2& point, double degrees) {
      point = within(
          scene,
          rounded(Motion{motion.pivot, motion.shift, degrees, motion.scale}.apply(point), size));
    };
    if constexpr (std::is_same_v<T, Group>) {
      move_group(scene, item, members[&item - scene.groups.data()], motion, size);
    } else if constexpr (std::is_same_v<T, Body>) {
      if (is_loose(item)) {
        move_body(item, motion);
      }
    } else if constexpr (std::is_same_v<T, Region>) {
      item.shape = moved(std::move(item.shape), motion);
    } else if constexpr (std::is_same_v<T, SmokeStroke>) {
      Stroke stroke = std::get<Stroke>(moved(Stroke{item.points, item.radius}, motion));
      item.points = std::move(stroke.points);
      item.radius = stroke.radius;
    } else if constexpr (std::is_same_v<T, Probe>) {
      place(item.at, motion.degrees);
    } else {
      const double degrees = std::is_same_v<T, Refinement> ? 0 : motion.degrees;
      place(item.from, degrees);
      place(item.to, degrees);
    }
  });
}

Box bounds_of(const Scene& scene, const Selection& selection) {
  Box box;
  for_each_selected(scene, selection, [&]<class T>(const T& item) {
    if constexpr (std::is_same_v<T, Body>) {
      box.include(bounds_of(item));
    } else if constexpr (std::is_same_v<T, Region>) {
      box.include(bounds_of(outline_of(item.shape)));
    } else if constexpr (std::is_same_v<T, SmokeStroke>) {
      std::ranges::for_each(item.points, [&](Vec2 point) { box.include(point, item.radius); });
    } else if constexpr (std::is_same_v<T, Probe>) {
      box.include(item.at);
    } else if constexpr (!std::is_same_v<T, Group>) {
      box.include(item.from);
      box.include(item.to);
    }
  });
  return box;
}

Vec2 pivot_of(const Scene& scene, const Selection& selection) {
  if (const Body* body = only_body(scene, selection)) {
    return pivot_of(*body);
  }
  if (selection.size() == 1 && selection.begin()->kind == ItemKind::group) {
    if (const Group* group = find_named(scene.groups, selection.begin()->name)) {
      return members_of_groups(scene)[group - scene.groups.data()].pivot;
    }
  }
  return bounds_of(scene, selection).center();
}

} // namespace eddyline
