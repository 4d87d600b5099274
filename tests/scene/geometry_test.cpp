#include "sim/bodies/components.hpp"
#include "sim/bodies/inlets.hpp"
#include "tests/support/flows.hpp"

#include <numbers>
#include <set>

namespace eddyline::test {
namespace {

template <class Visit> void for_fluid_links(const Geometry& geometry, Visit visit) {
  const Grid& grid = geometry.grid();
  for (int i = 0; i < grid.cells() * 8; ++i) {
    const int x = i / 8 % grid.nx;
    const int y = i / 8 / grid.nx;
    if (const int q = 1 + (i % 8); !geometry.solid(x, y) && grid.reaches(x + cx(q), y + cy(q))) {
      visit(x, y, q);
    }
  }
}

TEST(Geometry, CellsAreSolidWhereTheirCentresAreInside) {
  EXPECT_EQ(drawn(built_in("schaefer-turek-2", {"domain.cells=[440,82]"})).solid_cells(), 316);
  Scene scene = box(40, 30);
  scene.bodies = {{"box", Rectangle{{20, 15}, {10, 4}, 90}}};
  EXPECT_EQ(drawn(scene).solid_cells(), 40);
  EXPECT_TRUE(drawn(scene).solid(19, 19));
  scene.bodies[0].inverted = true;
  EXPECT_EQ(drawn(scene).solid_cells(), 1160);
  scene.bodies.push_back({"rubber", Stroke{{{2, 2}}, 1, true}});
  EXPECT_EQ(drawn(scene).solid_cells(), 1156);
}

TEST(Geometry, CutsLieOnTheOutline) {
  Scene scene = box(70, 50);
  const Stroke stroke{{{20.3, 20.1}, {47.7, 31.4}}, 6.6};
  scene.bodies = {{"stroke", stroke}};
  const Geometry geometry = drawn(scene);
  int cuts = 0;
  for_fluid_links(geometry, [&](int x, int y, int q) {
    if (!geometry.open(x, y, q)) {
      const Vec2 cut = Vec2{x + 0.5, y + 0.5} + (Vec2{double(cx(q)), double(cy(q))} *
                                                 geometry.wall_at(x, y)->fraction<double>(q));
      EXPECT_NEAR(distance_to_segment(cut, stroke.points[0], stroke.points[1]), 6.6, 1e-4);
      ++cuts;
    }
  });
  EXPECT_GT(cuts, 250);
}

TEST(Geometry, BothEndsOfEveryLinkAgreeAndEditsMatchAFreshDrawing) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    Scene scene = box(3 + dice.below(50), 3 + dice.below(50));
    Geometry edited = drawn(scene);
    for (int round = 0; round < 20; ++round) {
      const int count = static_cast<int>(scene.bodies.size());
      auto* stroke = count > 0 ? std::get_if<Stroke>(&scene.bodies.back().shape) : nullptr;
      if (const int kind = dice.below(8); kind == 0 && count > 0) {
        scene.bodies.erase(scene.bodies.begin() + dice.below(count));
      } else if (kind == 1) {
        dice.edges(scene);
      } else if (kind > 5 && count > 0) {
        std::vector<Cut>& cuts = scene.bodies[dice.below(count)].cuts;
        cuts.resize(dice.below(static_cast<int>(cuts.size()) + 1));
        cuts.push_back(dice.cut(scene));
      } else if (kind == 2 && stroke != nullptr) {
        stroke->points.push_back(stroke->points.back() +
                                 Vec2{dice.between(-30, 30), dice.between(-30, 30)});
      } else {
        scene.bodies.insert(scene.bodies.begin() + dice.below(count + 1), dice.body(scene, "any"));
      }
      edited.update(scene);
    }
    const Geometry fresh = drawn(scene);
    ASSERT_EQ(edited.solid_cells(), fresh.solid_cells()) << "seed " << seed;
    for_fluid_links(fresh, [&](int x, int y, int q) {
      const int to_x = wrap(x + cx(q), scene.domain.nx);
      const int to_y = wrap(y + cy(q), scene.domain.ny);
      const bool open = fresh.open(x, y, q);
      ASSERT_EQ(open, !fresh.solid(to_x, to_y) && fresh.open(to_x, to_y, opposite(q)))
          << "seed " << seed;
      ASSERT_EQ(open, edited.open(x, y, q)) << "seed " << seed;
      ASSERT_TRUE(open || fresh.wall_at(x, y)->distance == edited.wall_at(x, y)->distance)
          << "seed " << seed;
    });
  }
}

TEST(Geometry, NoLinkCrossesAThinPlateOrStrokeAtAnyAngle) {
  for (int degrees = 0; degrees < 180; degrees += 3) {
    const double angle = degrees * std::numbers::pi / 180;
    const Vec2 along{std::cos(angle), std::sin(angle)};
    const Vec2 center = degrees % 2 == 0 ? Vec2{20, 20} : Vec2{20.5, 20.5};
    for (const Shape& shape :
         {Shape{Rectangle{center, {100, 0.3}, double(degrees)}},
          Shape{Stroke{{center - (along * 50), center + (along * 50)}, 0.01}}}) {
      Scene scene = box(40, 40);
      scene.bodies = {{"plate", shape}};
      const Geometry geometry = drawn(scene);
      Components components(geometry);
      const Vec2 normal{-along.y * 8, along.x * 8};
      const auto region = [&](Vec2 at) {
        return components.of(static_cast<int>(at.x), static_cast<int>(at.y));
      };
      EXPECT_NE(region(center + normal), region(center - normal)) << degrees;
      EXPECT_EQ(region(center + normal), region(center + normal + (along * 9))) << degrees;
    }
  }
}

TEST(Geometry, ComponentsAreThoseOfAFloodFill) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    Scene scene = box(1 + dice.below(70), 1 + dice.below(70));
    dice.edges(scene);
    for (unsigned i = 0; i < seed / 2; ++i) {
      const auto point = [&] { return Vec2{dice.between(-9, 80), dice.between(-9, 80)}; };
      const std::string name = std::to_string(i);
      scene.bodies.push_back(i % 4 == 0 ? dice.body(scene, name)
                                        : Body{name, Stroke{{point(), point()}, 0.1}});
    }
    const Geometry geometry = drawn(scene);
    const Grid& grid = geometry.grid();
    Components components(geometry);
    std::vector<bool> seen(grid.cells());
    std::set<int> numbers;
    for (int first = 0; first < grid.cells(); ++first) {
      std::vector<Cell> frontier{{first % grid.nx, first / grid.nx}};
      if (seen[first] || geometry.solid(frontier[0].x, frontier[0].y)) {
        continue;
      }
      const int number = components.of(frontier[0].x, frontier[0].y);
      ASSERT_TRUE(numbers.insert(number).second) << "seed " << seed;
      while (!frontier.empty()) {
        const auto [x, y] = frontier.back();
        frontier.pop_back();
        ASSERT_EQ(components.of(x, y), number) << "seed " << seed;
        for (int q = 1; q < kDirections; ++q) {
          const Cell to{wrap_once(x + cx(q), grid.nx), wrap_once(y + cy(q), grid.ny)};
          if (geometry.open(x, y, q) && !seen[(to.y * grid.nx) + to.x]) {
            seen[(to.y * grid.nx) + to.x] = true;
            frontier.push_back(to);
          }
        }
      }
    }
  }
}

TEST(Geometry, GrowingAStrokeTouchesOnlyItsTip) {
  Scene scene = box(2048, 1024);
  scene.bodies = {{"stroke", Stroke{{{10, 10}, {2000, 1000}}, 4}}};
  Geometry geometry = drawn(scene);
  std::get<Stroke>(scene.bodies[0].shape).points.push_back({2005, 990});
  const std::size_t changed = geometry.update(scene).size();
  EXPECT_GT(changed, 0U);
  EXPECT_LE(changed, 6U);
}

TEST(Geometry, OnlyInletCellsThatLeadNowhereAreSealed) {
  Scene scene = tunnel(60, 40);
  scene.bodies = {{"cup", Stroke{{{-1, 10}, {12, 15}, {-1, 20}}, 0.1}}};
  EXPECT_EQ(lay_out_inlets(scene, drawn(scene), {1}).sealed_cells,
            8); // Rows 11 to 18.
  scene.bodies.clear();
  scene.edges[kRight] = {EdgeType::inlet, -1};
  EXPECT_EQ(lay_out_inlets(scene, drawn(scene), {1}).sealed_cells, 0);
  scene.edges[kRight] = {EdgeType::wall};
  EXPECT_EQ(lay_out_inlets(scene, drawn(scene), {1}).sealed_cells, 40);
}

TEST(Outline, NacaSectionHasItsChordThicknessAndAttitude) {
  const Box level = bounds_of(outline_of(Airfoil{"0012", 2, {1, 1}, 0}));
  EXPECT_NEAR(level.low.x, 1, 1e-12);
  EXPECT_NEAR(level.size().x, 2, 1e-12);
  EXPECT_NEAR(level.size().y, 0.24, 2e-4);
  EXPECT_NEAR(bounds_of(outline_of(Airfoil{"2412", 1, {}, 0})).high.y, 0.0792, 3e-4);
  EXPECT_NEAR(pivot_of(Airfoil{"0012", 4, {}, 30}).y, -0.5, 1e-12); // Nose up.
}

} // namespace
} // namespace eddyline::test
