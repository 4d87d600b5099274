// The eraser's cuts, and bodies that are text.
#include "app/panels/state/eraser.hpp"
#include "app/panels/state/selection.hpp"
#include "sim/core/error.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

void erase_along(Session& session, const std::vector<Vec2>& path, double radius) {
  Eraser eraser(session.scene(), path.front(), radius);
  for (const Vec2 point : path) {
    session.edit(eraser.move_to(point));
  }
  session.edit(eraser.finish());
  session.end_gesture();
}

Session session_with(std::vector<Body> bodies, EdgeType sides = EdgeType::wall) {
  Scene scene = box(60, 40);
  scene.edges[kLeft].type = scene.edges[kRight].type = sides;
  scene.bodies = std::move(bodies);
  return {{scene, "scene", {}}, [](const Scene&) {}};
}

TEST(Eraser, ACutMovesWithItsBodyAndLeavesNothingBehind) {
  Session session =
      session_with({{"wall", Rectangle{{20, 20}, {4, 20}}}, {"other", Circle{{45, 8}, 3}}});
  erase_along(session, {{10, 20}, {30, 20}}, 2);
  ASSERT_EQ(session.scene().bodies.size(), 2U);
  EXPECT_TRUE(session.scene().bodies[1].cuts.empty());
  EXPECT_EQ(drawn(session.scene()).solid_cells(), (4 * 16) + 32);

  session.edit(
      [](Scene& next) { move(next, {{ItemKind::body, "wall"}}, {{20, 20}, {20, 10}, 90, 1.5}); });
  EXPECT_FALSE(drawn(session.scene()).solid(42, 30));
  EXPECT_TRUE(drawn(session.scene()).solid(43, 30));
  session.edit([](Scene& next) { std::get<Circle>(next.bodies[1].shape).center = {20, 20}; });
  EXPECT_EQ(drawn(session.scene()).solid_cells(), (6 * 24) + 32);
  // Typed keys carry the cut too.
  session.edit([](Scene& next) { next.bodies[0].shape = Rectangle{{50, 15}, {4, 20}}; });
  EXPECT_FALSE(drawn(session.scene()).solid(50, 16));
  EXPECT_EQ(drawn(session.scene()).solid_cells(), (4 * 16) + 32);
  EXPECT_EQ(parse_scene(format_scene(session.scene()), "saved").bodies, session.scene().bodies);
}

TEST(Eraser, CutsAMovingBodyWhereItIs) {
  Scene scene = built_in("spring-cylinder");
  const Poses poses{{"cylinder", {{3.5, 4}, {0, 2}, 90}}};
  Eraser(scene, {3.5, 4}, 0.1).move_to({3.5, 4}, poses)(scene);
  EXPECT_TRUE(scene.bodies[0].cuts.empty());
  Eraser(scene, {3.5, 6.4}, 0.1).move_to({3.5, 6.4}, poses)(scene);
  EXPECT_LT(length(scene.bodies[0].cuts.at(0).points.at(0) - Vec2{3.9, 4}), 1e-6);
}

TEST(Eraser, RemovesABodyOnlyWhenNothingIsLeftOfIt) {
  Session session = session_with({{"dot", Circle{{10, 10}, 2}}, {"disc", Circle{{30, 20}, 6}}});
  erase_along(session, {{10, 5}, {10, 15}}, 3);
  ASSERT_EQ(session.scene().bodies.size(), 1U);
  erase_along(session, {{25, 15}, {35, 15}, {35, 25}, {25, 25}, {25, 15}},
              3.5); // All but its middle.
  ASSERT_EQ(session.scene().bodies.size(), 1U);
  EXPECT_EQ(session.scene().bodies[0].cuts.size(), 1U);
  erase_along(session, {{30, 20}}, 3);
  EXPECT_TRUE(session.scene().bodies.empty());
  session.undo();
  erase_along(session, {{50, 35}, {55, 35}}, 1); // It touches nothing, so it is no step.
  EXPECT_TRUE(session.can_redo());
}

TEST(Eraser, CutsAnInvertedBodyATurnedOneAndAPeriodicCopy) {
  Session hollow = session_with({{"block", Circle{{30, 20}, 10}, 0, true}});
  erase_along(hollow, {{30, 20}, {59, 20}}, 2);
  EXPECT_FALSE(drawn(hollow.scene()).solid(50, 20));
  EXPECT_TRUE(drawn(hollow.scene()).solid(50, 25));

  Session turned = session_with({{"plate", Rectangle{{30, 20}, {30, 4}}}});
  turned.edit([](Scene& next) {
    next.bodies[0].group = "g";
    next.groups = {{"g", Vec2{30, 20}, -90}};
  });
  erase_along(turned, {{25, 30}, {35, 30}}, 2);
  EXPECT_FALSE(drawn(turned.scene()).solid(30, 30));
  turned.edit([](Scene& next) { next.groups[0].attack = 0; });
  EXPECT_FALSE(drawn(turned.scene()).solid(40, 20));

  Session wrapped = session_with({{"plate", Rectangle{{60, 20}, {20, 4}}}}, EdgeType::periodic);
  erase_along(wrapped, {{5, 15}, {5, 25}}, 1);
  wrapped.edit([](Scene& next) { move(next, {{ItemKind::body, "plate"}}, {{}, {-30, 0}}); });
  EXPECT_FALSE(drawn(wrapped.scene()).solid(35, 20));
  EXPECT_EQ(drawn(wrapped.scene()).solid_cells(), 4 * 18);
}

TEST(Cuts, FollowSetAndNameTheirFaults) {
  constexpr std::string_view kText = R"(domain = { size = [60, 40], cells = [60, 40] }
body = [{ name = "a", shape = "circle", center = [20, 20], radius = 5, cuts = [{ points = [[22, 20]], radius = 1 }] }])";
  const auto cuts_with = [&](const std::vector<std::string>& keys) {
    return parse_scene(kText, "a.toml", keys).bodies[0].cuts;
  };
  EXPECT_EQ(cuts_with({"body.a.center=[30,10]", "body.a.radius=10"}),
            (std::vector{Cut{{{34, 10}}, 2}}));
  EXPECT_EQ(cuts_with({"body.a.radius=10", "body.a.cuts=[{points=[[1,2]],radius=3}]"}),
            (std::vector{Cut{{{1, 2}}, 3}}));
  EXPECT_TRUE(has(message_of([&] { cuts_with({"body.a.cuts=[{points=[[1,2]],radius=0}]"}); }),
                  "body[0].cuts[0].radius must be greater than zero"));
  EXPECT_TRUE(has(message_of([&] { cuts_with({"body.a.cuts=[{radius=1}]"}); }),
                  "cuts[0].points is missing"));
}

Body text_body(const std::string& words) {
  return parse_scene("body = [{ shape = 'text', center = [1, 0.5], height = 0.2 }]", "a.toml",
                     std::array{"body.body1.text=" + words})
      .bodies[0];
}

TEST(Text, HasCapitalsOfItsHeightRoundItsCentreAndKeepsItsHoles) {
  const Box box = bounds_of(text_body("HEX"));
  EXPECT_NEAR(box.size().y, 0.2, 0.001);
  EXPECT_NEAR(length(box.center() - Vec2{1, 0.5}), 0, 1e-9);
  EXPECT_EQ(outline_of(text_body("Bo")).rings.size(), 5U);
  EXPECT_FALSE(covers(text_body("O"), {1, 0.5}, 0));
  EXPECT_TRUE(covers(text_body("Ø"), {1, 0.5}, 0));
  EXPECT_TRUE(covers(text_body("L"), {1, 0.405}, 0)); // It is not upside down.
  EXPECT_GT(bounds_of(text_body(R"("H\nH")")).size().y, 0.45);
  EXPECT_GT(bounds_of(text_body("<b>→</b>")).size().x, 0.9); // Markup is only text.
}

TEST(Text, NamesWhatItCannotDraw) {
  EXPECT_TRUE(has(message_of<InputError>([] { text_body("' '"); }), "at least one visible"));
  EXPECT_TRUE(has(message_of<InputError>([] { text_body("渦"); }), "has no \"渦\""));
  EXPECT_TRUE(has(message_of<InputError>([] { text_body(std::string(201, 'a')); }), "200 bytes"));
}

} // namespace
} // namespace eddyline::test
