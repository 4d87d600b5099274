#include "app/panels/state/session.hpp"
#include "sim/core/error.hpp"
#include "tests/support/flows.hpp"

#include <numbers>

namespace eddyline::test {
namespace {

Edit reynolds(double value) {
  return [value](Scene& scene) { scene.fluid.reynolds = value; };
}

TEST(Session, OneGestureIsOneUndoStepAndTheViewIsNone) {
  Session session({box(8, 8, 1), "box", {}}, [](const Scene&) {});
  session.edit(reynolds(2));
  session.edit(reynolds(3));
  session.end_gesture();
  session.edit([](Scene& scene) { scene.view.field = field_named("pressure"); });
  session.end_gesture();
  session.undo();
  EXPECT_EQ(session.scene().fluid.reynolds, 1);
  EXPECT_EQ(session.scene().view.field, field_named("pressure"));
  EXPECT_FALSE(session.can_undo());
  session.redo();
  EXPECT_EQ(session.scene().fluid.reynolds, 3);
  session.undo();
  session.edit(reynolds(4));
  EXPECT_FALSE(session.can_redo());
}

TEST(Session, UndoingASolveTakesItsFieldOffTheScreen) {
  Session session({box(8, 8, 1), "box", {}}, [](const Scene&) {});
  session.edit([](Scene& scene) {
    scene.view.field = field_named("residual");
    feed_view(scene);
  });
  session.undo();
  EXPECT_FALSE(session.scene().poisson.pressure);
  EXPECT_EQ(session.scene().view.field, field_named("pressure"));
  EXPECT_FALSE(session.unsaved());
}

TEST(Session, RefusedEditChangesNothing) {
  Simulation simulation(box(8, 8, 1), open_cpu());
  Session session({simulation.scene(), "box", {}},
                  [&](const Scene& scene) { simulation.apply(scene); });
  EXPECT_THROW(session.edit(reynolds(-1)), InputError);
  EXPECT_EQ(session.scene(), box(8, 8, 1));
  EXPECT_EQ(simulation.scene(), box(8, 8, 1));
  EXPECT_FALSE(session.can_undo());
}

TEST(Session, UndoingAnOpenBringsBackTheDrawingAndItsFile) {
  const Folder folder;
  Session session({box(8, 8, 1), "box", {}}, [](const Scene&) {});
  session.edit(reynolds(2));
  session.save_as(folder / "mine.toml");
  session.open(load_built_in("cavity"));
  session.undo();
  EXPECT_EQ(session.scene(), load_scene(folder / "mine.toml").scene);
  session.undo();
  EXPECT_EQ(session.document().file, folder / "mine.toml");
}

TEST(Session, DrawingSurvivesAChangeOfGrid) {
  Scene scene = tunnel(100, 50);
  scene.bodies = {{"stroke", Stroke{{{20, 20}, {60, 30}}, 4}}};
  Simulation simulation(scene, open_cpu());
  scene.domain.nx = 400;
  scene.domain.ny = 200;
  simulation.apply(scene);
  const double area = (8 * std::hypot(40, 10)) + (16 * std::numbers::pi);
  EXPECT_NEAR(static_cast<double>(simulation.geometry().solid_cells()) / 16, area, 1);
}

} // namespace
} // namespace eddyline::test
