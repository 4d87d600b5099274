// Plots, and numbers as the window writes and reads them.
#include "app/figures/chart.hpp"
#include "app/figures/easel.hpp"
#include "app/figures/labels.hpp"
#include "app/figures/numbers.hpp"
#include "app/panels/state/plots.hpp"
#include "tests/support/runs.hpp"

namespace eddyline::test {
namespace {

TEST(Numbers, AreWrittenAsAPersonWould) {
  EXPECT_EQ(plain_number(1000, 3), "1000");
  EXPECT_EQ(plain_number(999.96, 3), "1000");
  EXPECT_EQ(plain_number(0.00420), "0.0042");
  EXPECT_EQ(plain_number(-1.5e-5), "-1.5e-5");
  EXPECT_EQ(plain_number(-0.0), "0");
  EXPECT_EQ(fixed_number(-0.0004, 3), "0.000");
  EXPECT_EQ(quantity(3.32e-5, "N"), "33.2 µN");
  EXPECT_EQ(quantity(1, "s"), "1 s");
  EXPECT_EQ(quantity(0.002, "m²"), "0.002 m²");
  EXPECT_EQ(counted(1, "frame"), "1 frame");
}

TEST(Numbers, AreReadWithTheirUnit) {
  for (const char* text : {"0.02", "0,02", "20 mm", "2cm", " 0.02 m ", "20000 um", "2e4 µm"}) {
    EXPECT_EQ(parse_quantity(text, "m"), 0.02) << text;
  }
  EXPECT_EQ(parse_quantity("5 mm/s", "m/s"), 0.005);
  for (const char* text : {"", "mm", "20 s", "20 in", "2 mmm"}) {
    EXPECT_FALSE(parse_quantity(text, "m")) << text;
  }
}

TEST(Plots, SurfacePressureHasItsSidesAndItsRingsApart) {
  const Answer answer(open_cpu(), R"(
domain = { size = [4, 2], cells = [192, 96], surroundings = "closed" }
run.until = 2
group = [{ name = "g", attack = 12 }]
body = [
  { shape = "airfoil", naca = "2412", chord = 1, leading_edge = [1, 1], group = "g" },
  { shape = "airfoil", chord = 0.25, leading_edge = [2.25, 1], group = "g" },
])");
  const std::vector<Body>& bodies = answer.simulation.scene().bodies;
  const Plot plot = surface_plot(answer.simulation, std::array{bodies.data(), &bodies[1]});
  EXPECT_TRUE(plot.y.inverted);
  EXPECT_NEAR(plot.bounds().low.x, 0, 0.01);
  EXPECT_NEAR(plot.bounds().high.x, 1, 0.01);
  ASSERT_EQ(plot.traces.size(), 2U);
  const auto at_a_fifth = [](const Trace& side) {
    return side.y[std::ranges::find_if(side.x, [](double x) { return x > 0.2; }) - side.x.begin()];
  };
  EXPECT_LT(at_a_fifth(plot.traces[0]), at_a_fifth(plot.traces[1]) - 0.3);
  for (const Trace& side : plot.traces) {
    for (std::size_t i = 1; i < side.x.size(); ++i) {
      EXPECT_TRUE(std::isnan(side.y[i] + side.y[i - 1]) ||
                  std::abs(side.x[i] - side.x[i - 1]) < 0.03)
          << side.x[i];
    }
  }
}

TEST(Plots, TheChordOfAMovingBodyGoesWithIt) {
  const Answer answer(open_cpu(), R"(
domain = { size = [4, 2], cells = [128, 64], surroundings = "closed" }
run.until = 1
body = [{ shape = "airfoil", chord = 1, leading_edge = [1, 1], move = { x = "t / 2", angle = "20 * t" } }]
)");
  const Plot plot =
      surface_plot(answer.simulation, std::array{answer.simulation.scene().bodies.data()});
  EXPECT_NEAR(plot.bounds().low.x, 0, 0.02);
  EXPECT_NEAR(plot.bounds().high.x, 1, 0.02);
}

TEST(Plots, APinnedOneIsSavedBesideThePresentOne) {
  Plot plot{"Force", {"time", "s"}, {"force", "N"}, {{"=a,b", {3, 4}, {2e-5, kNoValue}}},
            false,   "forces"};
  Plot earlier = plot;
  earlier.traces[0] = {"=a,b", {0, 1}, {1e-5, 3e-5}};
  add_pinned(plot, {Plot{}, earlier});
  EXPECT_EQ(csv_of(plot), "time (s),\"force: =a,b (N)\",time (s),\"force: =a,b, pinned "
                          "(N)\"\n3,2e-05,2,1e-05\n4,,3,3e-05\n");
  EXPECT_EQ(in_readable_units(plot).y.label(), "force, µN");
  const Folder folder;
  save_chart({plot}, folder / "a.PNG");
  EXPECT_EQ(decode_png(contents(folder / "a.PNG")).width, 1200);
}

TEST(Labels, DrawSymbolsThatTheMainFontLacks) {
  // A missing character is a box with its number in it, and all such boxes are equally wide.
  Easel easel({10, 10});
  const double box = easel.width_of("\U000F0000", 20);
  EXPECT_LT(easel.width_of("⁻", 20), 0.8 * easel.width_of("→", 20));
  EXPECT_LT(easel.width_of("∝", 20), box);
}

} // namespace
} // namespace eddyline::test
