// Values that change with time: formulas, and tables from spreadsheets.
#include "sim/formats/import/time_table.hpp"
#include "tests/support/runs.hpp"

namespace eddyline::test {
namespace {

std::string refusal_of(const std::string& speed) {
  return message_of(
      [&] { parse_scene("edges.left = { type = 'inlet', speed = " + speed + " }", "a.toml"); });
}

TEST(Formulas, HaveTheUsualMeaning) {
  EXPECT_DOUBLE_EQ(Signal::from_formula("SIN(pi * t / 8)").at(4), 1);
  EXPECT_DOUBLE_EQ(Signal::from_formula("t < 2 ? -t^2 : max(t, 7) % 4").at(1.5), -2.25);
  EXPECT_DOUBLE_EQ(Signal::from_formula("t < 2 ? -t^2 : max(t, 7) % 4").at(3), 3);
  EXPECT_DOUBLE_EQ(Signal::from_formula("2 ** t + ln(e) + log10(100)").at(3), 11);
  EXPECT_NEAR(Signal::from_formula("1 + sin(2 * pi * t / 0.3)").summary(100).period.value_or(0),
              0.3, 1e-6);
}

TEST(Formulas, AFaultIsNamedWithItsPlace) {
  EXPECT_TRUE(has(refusal_of("'2 * sine(t)'"), "\"sine\" at character 5"));
  EXPECT_TRUE(has(refusal_of("'2 * sine(t)'"), "edges.left.speed"));
  EXPECT_TRUE(has(refusal_of("'1 / (t - 3)'"), "t = 3 s"));
  EXPECT_TRUE(has(refusal_of("'1,5 * t'"), "edges.left.speed"));
}

TEST(Formulas, ThePeakIsTheReferenceSpeed) {
  const std::string scene = "edges.left = { type = 'inlet', speed = 't / 4' }\n";
  EXPECT_NEAR(parse_scene(scene + "run.until = 8", "a").reference.speed, 2, 1e-9);
  EXPECT_NEAR(parse_scene(scene, "a").reference.speed, 25, 1e-9);
}

TEST(Formulas, ASpeedThatOutgrowsTheTimeStepStopsTheRunWithNoNan) {
  const Answer answer(open_cpu(), R"(domain = { size = [2, 1], cells = [16, 8] }
    edges.left = { type = "inlet", speed = "t < 3 ? 1 : 40" }
    reference.speed = 1
    lattice.speed = 0.05
    fluid.reynolds = 5
    run.until = 5)");
  EXPECT_TRUE(has(answer.simulation.divergence().value().cause,
                  "edges.left sets a speed of 40 m/s at t = 3 s"));
  for (const Moments<double>& cell : all_cells(answer.simulation)) {
    ASSERT_TRUE(std::isfinite(cell.ux + cell.density));
  }
}

TEST(TimeTables, ReadAlikeHoweverTheyWereSaved) {
  const Folder folder;
  for (const char* text :
       {"0,1.5\n0.25,4\n1,1.5\n", "Rate,1000\nt,u\n0,1.5\n0.25,4\n1,1.5\n",
        "\uFEFFtime,speed\r\n0,1.5\r\n0.25,4\r\n1,1.5\r\n,\r\n",
        "A pulse;\n\nZeit;U\n0;1,5\n0,25;4\n1;1,5",
        "Time (ms)\tU (cm/s)\n0\t150\n250\t400\n1000\t150\n",
        "\"speed\",\"t\"\n\"1.5\",\"0\"\n\"4\",\"0.25\"\n\"1.5\",\"1\"\n",
        ",t,u\n0,0,1.5\n1,0.25,4\n2,1,1.5\n", ",0,1\n0,0,1.5\n1,0.25,4\n2,1,1.5\n",
        "# Inlet time history\n0 1.5\n0.25 4\n1 1.5\n",
        "# inlet time series\n0,1.5\n0.25,4\n1,1.5\n",
        "t[ms] u[cm/s]\n----- -----\n0 150\n250 400\n1000 150\n",
        "# t [ms], u [cm/s]\n# measured on Monday, at noon\n0,150\n250,400\n1000,150\n",
        "# Elapsed time (ms) Mean speed (cm/s)\n0 150\n250 400\n1000 150\n",
        "t/ms,speed_cm_per_s\n0,150\n250,400\n1000,150\n",
        "Time..ms.,Speed..cm.s.\n0,150\n250,400\n1000,150\n", "t,u(t)\n0,1.5\n0.25,4\n1,1.5\n"}) {
    const std::vector<Vec2> rows = read_time_table(folder.write("pulse.csv", text), "m/s");
    ASSERT_EQ(rows.size(), 3U) << text;
    EXPECT_LT(length(rows[1] - Vec2{0.25, 4}) + length(rows[2] - Vec2{1, 1.5}), 1e-12) << text;
  }
  const auto refusal = [&](const char* text) {
    return message_of([&] { read_time_table(folder.write("pulse.csv", text), "m/s"); });
  };
  EXPECT_TRUE(has(refusal("# The speed at the pump (cm/s)\n0 1\n2 1\n"), "not clear"));
  EXPECT_TRUE(has(refusal("0,1\n2,1\n1,1\n"), "out of order"));
  EXPECT_TRUE(has(refusal("t,u\n,1\n1,2\n2,1\n3,1\n"), "pulse.csv:2"));
  EXPECT_TRUE(has(refusal("t,a,b\n0,1,2\n2,1,3\n"), "3 columns"));
  EXPECT_TRUE(has(refusal("t,u (kg)\n0,1\n2,1\n"), "kg"));
}

TEST(TimeTables, RepeatAndAreSavedWithTheirScene) {
  const Folder folder;
  folder.write("pulse.csv", "0,1\n1,3\n2,1\n");
  const Scene scene =
      parse_scene("edges.left = { type = 'inlet', speed = { file = 'pulse.csv', repeat = true } }",
                  "a", {}, folder.path());
  EXPECT_DOUBLE_EQ(scene.edges[kLeft].speed.at(4.5), 2);
  const std::string saved = format_scene(scene, folder.path());
  std::filesystem::remove(folder / "pulse.csv");
  EXPECT_EQ(parse_scene(saved, "saved", {}, folder.path()), scene);
}

} // namespace
} // namespace eddyline::test
