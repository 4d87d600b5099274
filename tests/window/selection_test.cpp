// What the window does to a scene: selections, imports, and edits of the setting.
#include "app/panels/state/handles.hpp"
#include "app/panels/state/imports.hpp"
#include "app/panels/state/setup_edits.hpp"
#include "app/panels/state/sweep_keys.hpp"
#include "sim/scene/outline.hpp"
#include "sim/scene/validate.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

constexpr std::string_view kItems = R"(
domain = { size = [4, 2], cells = [80, 40] }
group = [{ name = "pair", attack = 25 }]
body = [
  { name = "wedge", shape = "polygon", points = [[1, 1], [1.4, 1], [1, 1.2]], group = "pair" },
  { name = "flap", shape = "airfoil", chord = 0.3, leading_edge = [1.5, 1], pivot = [1.5, 1], deflection = 10, group = "pair" },
  { name = "disc", shape = "circle", center = [2.5, 1], radius = 0.1 },
]
refine = [{ from = [2, 0.5], to = [3, 1.5] }]
probe = [{ at = [3, 1] }]
line = [{ from = [2, 0.7], to = [2, 1.2] }]
rake = [{ from = [0.5, 0.7], to = [0.5, 1.2] }]
smoke = [{ points = [[1, 0.5], [1.2, 0.5]], radius = 0.1 }]
)";

class Editing : public testing::Test {
protected:
  void edit(const Edit& change) {
    session.edit(change);
    session.end_gesture();
    EXPECT_EQ(parse_scene(format_scene(scene()), "saved").bodies, scene().bodies);
  }
  [[nodiscard]] const Scene& scene() const { return session.scene(); }
  /// A point of a body, as it lies in the flow.
  [[nodiscard]] Vec2 corner(std::size_t body) const {
    return outline_of(scene().bodies.at(body)).rings.at(0).at(0);
  }
  [[nodiscard]] Selection everything() const { return items_in(scene(), {{-9, -9}, {9, 9}}); }

  Session session{{parse_scene(kItems, "items"), "items", {}}, validate};
  const Item pair{ItemKind::group, "pair"}, wedge{ItemKind::body, "wedge"},
      flap{ItemKind::body, "flap"};
};

testing::AssertionResult is_at(Vec2 point, Vec2 expected) {
  return length(point - expected) < 1e-4 ? testing::AssertionSuccess()
                                         : testing::AssertionFailure()
                                               << point.x << ", " << point.y << " is not "
                                               << expected.x << ", " << expected.y;
}

TEST_F(Editing, AnyMotionMovesTheSelectionInTheFlowAndNothingElse) {
  Dice dice(3);
  for (const Selection& selection :
       {Selection{pair}, {wedge}, {flap}, {wedge, flap}, everything()}) {
    const Motion motion{{dice.between(1, 2), 1},
                        {dice.between(-0.1, 0.1), dice.between(-0.1, 0.1)},
                        dice.between(-20, 20),
                        dice.between(0.8, 1.1)};
    const std::array before{corner(0), corner(1)};
    edit([&](Scene& next) { move(next, selection, motion); });
    for (const std::size_t i : {0U, 1U}) {
      const bool held = selection.contains(pair) || selection.contains(i == 0 ? wedge : flap);
      EXPECT_TRUE(is_at(corner(i), held ? motion.apply(before[i]) : before[i]));
    }
  }
}

TEST_F(Editing, AFlapTurnsByItsDeflection) {
  edit([&](Scene& next) { move(next, {flap}, {pivot_of(next, {flap}), {}, -15}); });
  EXPECT_EQ(std::get<Airfoil>(scene().bodies[1].shape).deflection, 25);
  EXPECT_EQ(std::get<Airfoil>(scene().bodies[1].shape).attack, 0);
}

TEST_F(Editing, BodiesStayWhereTheyLieAsTheyLeaveAndJoinAGroup) {
  const std::array before{corner(0), corner(1)};
  for (const std::string group : {"", "pair", "other"}) {
    edit([&](Scene& next) { set_group(next, {flap}, group); });
    EXPECT_TRUE(is_at(corner(0), before[0]) && is_at(corner(1), before[1])) << group;
  }
  edit([&](Scene& next) { remove(next, {wedge}); });
  ASSERT_EQ(scene().groups.size(), 1U);
  edit([&](Scene& next) { rename(next, {ItemKind::group, "other"}, "tail"); });
  EXPECT_EQ(scene().bodies[0].group, "tail");
}

TEST_F(Editing, EverythingCanBeCopiedAndDeleted) {
  const Selection all = everything();
  ASSERT_EQ(all.size(), 7U);
  edit([&](Scene& next) { EXPECT_EQ(paste(next, copy_of(next, all)).size(), 7U); });
  EXPECT_EQ(items_of(scene()).size(), 18U);
  edit([&](Scene& next) { remove(next, all); });
  EXPECT_EQ(items_of(scene()).size(), 9U);
  EXPECT_EQ(scene().groups.at(0).attack, 25);
  EXPECT_EQ(scene().bodies.at(1).group, scene().groups.at(0).name);
}

TEST_F(Editing, ACornerOfATurnedPolygonGoesToThePointer) {
  const Vec2 other = corner(1);
  edit([&](Scene& next) { move_point(next, wedge, 0, {0.8, 0.9}); });
  EXPECT_TRUE(is_at(corner(0), {0.8, 0.9}));
  EXPECT_TRUE(is_at(corner(1), other));
}

TEST_F(Editing, EveryKeyThatASweepOffersTakesItsUsualValues) {
  const std::vector<SweepKey> keys = sweep_keys(scene());
  EXPECT_EQ(keys.front().path, "group.pair.attack");
  for (const SweepKey& key : keys) {
    const std::string values = key.usual_values();
    const std::string last = values.substr(values.find_last_of(",:") + 1);
    if (key.key->member.type != KeyType::choice) {
      EXPECT_NO_THROW(parse_scene(kItems, "a", std::array{key.path + "=" + last})) << key.path;
    }
  }
}

TEST(Setup, APostInWaterHasItsReynoldsNumberInAnyOrderOfEdits) {
  const std::array<Edit, 3> edits{[](Scene& next) { set_material(next, Material::water); },
                                  [](Scene& next) { set_speed(next, 0.005); },
                                  [](Scene& next) { scale_scene(next, 0.02); }};
  std::array order{0, 1, 2};
  do {
    Session session(load_built_in("cylinder"), validate);
    for (const int i : order) {
      session.edit(edits.at(i));
      session.end_gesture();
    }
    const Scene saved = parse_scene(format_scene(session.scene()), "saved");
    EXPECT_NEAR(saved.reynolds(), 99.6, 0.05);
    EXPECT_EQ(std::get<Circle>(saved.bodies[0].shape).radius, 0.01);
    EXPECT_EQ(saved.edges[kLeft].speed, 0.005);
    EXPECT_NEAR(saved.pace() / saved.convective_time(), 5, 1e-9);
  } while (std::ranges::next_permutation(order).found);
}

TEST(Setup, TheReferenceLengthFollowsAResizedBodyButNotATurnedOne) {
  Session session(
      {parse_scene("body = [{ shape = 'rectangle', center = [1, 0.5], size = [0.3, 0.1] }]", "a"),
       "a",
       {}},
      validate);
  for (const auto& [motion, length] :
       {std::pair{Motion{{1, 0.5}, {}, 0, 2}, 0.2}, {{{1, 0.5}, {}, 30}, 0.2}}) {
    session.edit([&](Scene& next) { move(next, {{ItemKind::body, "body1"}}, motion); });
    session.end_gesture();
    EXPECT_NEAR(session.scene().reference.length, length, 1e-9);
  }
}

TEST(Setup, ASmallerDomainKeepsItsItemsAndAPassageOpensAtItsEnds) {
  Scene scene = parse_scene(kItems, "a");
  resize_domain(scene, {2, 0.75}, {0, 20000});
  EXPECT_NO_THROW(validate(scene));
  EXPECT_TRUE(Box({}, scene.domain.size).overlaps(bounds_of(scene.bodies[0])));

  scene = parse_scene("body = [{ name = 'pipe', shape = 'stroke', points = [[0.5, 0.4], [1, 0.4], "
                      "[1.5, 0.6]], radius = 0.1, inverted = true }]",
                      "a");
  fit_domain_to(scene, "pipe", {10000, 20000});
  const Simulation simulation(scene, open_cpu());
  EXPECT_EQ(simulation.status().sealed_inlet_cells, 0);
  EXPECT_LT(simulation.status().edge_fluxes.out[kLeft], 0);
}

TEST(Setup, EachFieldKeepsItsRange) {
  Session session(load_built_in("wing"), validate);
  const auto show = [&](Field field) {
    session.edit([&](Scene& next) { next.view.field = field; });
  };
  show(field_named("speed"));
  EXPECT_FALSE(session.scene().view.range);
  show(field_named("vorticity"));
  EXPECT_EQ(session.scene().view.range, 20);
}

TEST(Importing, SeveralFilesKeepTheirSharedCoordinates) {
  const Folder folder;
  const auto svg = [&](const char* name, const char* shape) {
    return folder.write(
        name, std::string("<svg xmlns='http://www.w3.org/2000/svg' width='100' height='60'>") +
                  shape + "</svg>");
  };
  const std::array airfoils{folder.write("flap.dat", "40 -5\n35 -4\n30 -5\n35 -6\n40 -5\n"),
                            folder.write("wing.dat", "30 0\n15 3\n0 0\n15 -3\n30 0\n")};
  const std::array drawings{svg("wing.svg", "<rect x='10' y='17' width='30' height='6'/>"),
                            svg("flap.svg", "<rect x='40' y='24' width='10' height='2'/>")};
  for (const auto& files : {airfoils, drawings}) {
    Session session(load_built_in("empty"), validate);
    session.edit(
        [&](Scene& next) { EXPECT_EQ(import_bodies(next, files).begin()->kind, ItemKind::group); });
    const Scene& scene = session.scene();
    ASSERT_EQ(scene.bodies.size(), 2U);
    EXPECT_EQ(scene.bodies[0].name, "wing");
    const Box wing = bounds_of(scene.bodies[0]);
    const Box flap = bounds_of(scene.bodies[1]);
    const double unit = wing.size().x / 30;
    EXPECT_NEAR(length(((flap.center() - wing.center()) / unit) - Vec2{20, -5}), 0, 0.1);
    EXPECT_NEAR(flap.size().x / unit, 10, 0.1);
  }
}

} // namespace
} // namespace eddyline::test
