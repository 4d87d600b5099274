#include "app/cli/bench/workloads.hpp"
#include "sim/run/profiles.hpp"
#include "sim/run/spectrum.hpp"
#include "sim/run/warnings.hpp"
#include "tests/support/flows.hpp"

#include <numbers>

namespace eddyline::test {
namespace {

using Measure = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, Measure, each_device(), device_name);

TEST_P(Measure, SumsOfAnyLengthAreExact) {
  for (const std::size_t count : {0UL, 1UL, 255UL, 16385UL, 1000003UL, (1UL << 25U) + 1}) {
    EXPECT_EQ(bench::sum_workload(*device(), std::vector<float>(count, 1))(), double(count));
  }
}

TEST_P(Measure, LongSumKeepsTwelveDigitsAndRepeats) {
  // Magnitudes over nine decades, each a multiple of 2^-54, so that integers give the exact sum.
  std::vector<float> values(std::size_t{1} << (GetParam() == DeviceKind::cuda ? 28U : 24U));
  __extension__ __int128 exact = 0;
  double magnitudes = 0;
  std::uint64_t state = 1;
  for (float& value : values) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    const std::int64_t whole = (static_cast<std::int64_t>(state >> 41U) - (1 << 21)) *
                               (std::int64_t{1} << ((state >> 20U) % 31));
    value = static_cast<float>(whole) * 0x1p-54F;
    exact += whole;
    magnitudes += std::abs(double(value));
  }
  const bench::Workload sum = bench::sum_workload(*device(), values);
  const double first = sum();
  EXPECT_LE(std::abs(first - (static_cast<double>(exact) * 0x1p-54)), 1e-12 * magnitudes);
  EXPECT_EQ(sum(), first);
}

TEST_P(Measure, TotalsOfTaylorGreenAreTheExactOnesInSiUnits) {
  Simulation simulation =
      start(built_in("taylor-green", {"domain.size=[2,2]", "domain.cells=[257,257]",
                                      "fluid.density=1000", "reference.speed=3"}));
  const Monitor monitor(simulation);
  const auto total = [&](Total which) { return monitor.total(which).last(); };
  EXPECT_NEAR(total("mass") / 4000, 1, 1e-8);
  EXPECT_NEAR(total("momentum_x"), 0, 1e-3);
  EXPECT_NEAR(total("kinetic_energy") / 9000, 1, 1e-6);
  EXPECT_NEAR(total("enstrophy") / (18 * std::numbers::pi * std::numbers::pi), 1, 1e-3);
  EXPECT_NEAR(total("max_speed"), 3, 1e-3);
  EXPECT_NEAR(total("max_density"), 1000 * (1 + (1.5 * 0.05 * 0.05)), 1e-2);
  EXPECT_EQ(total("non_finite_cells"), 0);
}

TEST_P(Measure, TotalsAreTheSumsOfTheViews) {
  Scene scene = tunnel(300, 40);
  scene.bodies = {{"disc", Circle{{100, 18}, 6}, 0.01}};
  Simulation simulation = start(scene);
  Schedule(simulation).advance(400);
  simulation.check();
  const auto squares_of = [&](Field shown) {
    std::vector<ViewSample> cells(std::size_t{300} * 40);
    simulation.fields().sample(entry_of(shown).formula, {0, 0, 1, 300, 40}, cells.data(),
                               Memory::host);
    double sum = 0;
    for (const ViewSample cell : cells) {
      sum += double(cell.value) * double(cell.value);
    }
    return sum;
  };
  EXPECT_NEAR(simulation.status().totals.vorticity_squared / squares_of(field_named("vorticity")),
              1, 1e-6);
  EXPECT_NEAR(simulation.status().totals.speed_squared / squares_of(field_named("speed")), 1, 1e-6);
}

TEST_P(Measure, EdgeFluxesAccountForAllTheMass) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    Scene scene = box(17, 13);
    scene.lattice.precision = Precision::fp64;
    dice.edges(scene);
    Simulation simulation = start(scene);
    Schedule(simulation).advance(100);
    simulation.check();
    const double before = simulation.status().totals.density;
    const EdgeFluxes fluxes = simulation.fields().totals().second;
    Schedule(simulation).advance(1);
    simulation.check();
    EXPECT_NEAR(before - simulation.status().totals.density,
                fluxes.out[0] + fluxes.out[1] + fluxes.out[2] + fluxes.out[3], 1e-12)
        << seed;
  }
}

TEST_P(Measure, SamplesDependNeitherOnTheSchemeNorOnTheFrameRate) {
  const Scene scene = built_in("schaefer-turek-2", {"domain.cells=[220,41]"});
  Simulation whole = start(scene);
  Simulation pieces = start(scene);
  pieces.set_scheme(Scheme::fused);
  Monitor a(whole);
  Monitor b(pieces);
  Schedule(a).advance(700);
  for (int i = 0; i < 100; ++i) {
    Schedule(b).advance(7);
  }
  EXPECT_GT(a.bodies()[0]["cl"].all().values.size(), 20U);
  EXPECT_TRUE(
      std::ranges::equal(a.bodies()[0]["cl"].all().values, b.bodies()[0]["cl"].all().values));
  EXPECT_TRUE(std::ranges::equal(a.probes()[1]["p"].all().values, b.probes()[1]["p"].all().values));
  EXPECT_TRUE(
      std::ranges::equal(a.total("enstrophy").all().values, b.total("enstrophy").all().values));
}

TEST_P(Measure, AveragedFieldsMatchAProbesHistory) {
  Scene scene = built_in(
      "cylinder", {"domain.cells=[220,110]", "run.average_fields=true", "run.average_from=2"});
  scene.probes = {{"wake", {0.705, 0.575}}};
  Simulation simulation = start(scene);
  Monitor monitor(simulation);
  Schedule(monitor).advance(8000);
  const auto spread = [&](const Series& series) {
    const Samples samples = series.between(2);
    const double mean = samples.statistics().mean;
    double squares = 0;
    for (const double value : samples.values) {
      squares += (value - mean) * (value - mean) / double(samples.values.size());
    }
    return squares;
  };
  const auto field = [&](Field shown) {
    ViewSample sample{};
    simulation.fields().sample(entry_of(shown).formula, {70, 57, 1, 1, 1}, &sample, Memory::host);
    return sample.value * simulation.units().speed();
  };
  const ProbeHistory& probe = monitor.probes()[0];
  EXPECT_GT(field(field_named("rms-speed")), 0.1);
  EXPECT_NEAR(field(field_named("rms-speed")), std::sqrt(spread(probe["ux"]) + spread(probe["uy"])),
              2e-3);
  EXPECT_NEAR(
      field(field_named("mean-speed")),
      std::hypot(monitor.statistics(probe["ux"]).mean, monitor.statistics(probe["uy"]).mean), 4e-3);
}

TEST_P(Measure, KnowsSteadyFromSettledFromUnsettled) {
  const auto settle = [&](const char* name) {
    Scene scene = built_in(name, {"domain.cells=[220,41]"});
    scene.run.average_from.reset();
    Simulation simulation = start(scene);
    Monitor monitor(simulation);
    Schedule(monitor).advance(1024);
    EXPECT_TRUE(settling_warning(monitor));
    while (monitor.settling() == Settling::unsettled && simulation.steps() < 100000) {
      Schedule(monitor).advance(512);
    }
    const double drag = monitor.statistics(monitor.bodies()[0]["cd"]).mean;
    const bool sheds = monitor.strouhal(monitor.bodies()[0]).has_value();
    Schedule(monitor).advance(2 * simulation.steps());
    EXPECT_NEAR(drag / monitor.statistics(monitor.bodies()[0]["cd"]).mean, 1, 0.005) << name;
    return std::pair{monitor.settling(), sheds};
  };
  EXPECT_EQ(settle("schaefer-turek-1"), std::pair(Settling::steady, false));
  EXPECT_EQ(settle("schaefer-turek-2"), std::pair(Settling::averages_settled, true));
}

TEST_P(Measure, ProbeInsideABodyHasNoValue) {
  EXPECT_TRUE(std::isnan(flow_at(start(built_in("cylinder")), {0.4, 0.55}).pressure));
}

Series wave(double frequency, double decay, double until) {
  Series series;
  for (int i = 0; i * 0.02 < until; ++i) {
    const double time = (i * 0.02) + (0.005 * (i % 3));
    series.add(
        time,
        3 + (std::exp(-decay * time) * std::sin((2 * std::numbers::pi * frequency * time) + 1)),
        true, 1 << 20);
  }
  return series;
}

TEST(Spectrum, FindsALastingFrequencyAndNoOther) {
  EXPECT_NEAR(lasting_frequency(wave(0.731, 0, 6).all(), 0.01, 5).value_or(0), 0.731, 1e-3);
  EXPECT_NEAR(std::ranges::max(spectrum_of(wave(0.731, 0, 20).all()).amplitude), 1, 0.01);
  EXPECT_FALSE(lasting_frequency(wave(0.731, 0, 2).all(), 0.01, 5));
  EXPECT_FALSE(lasting_frequency(wave(0.731, 0.3, 10).all(), 0.01, 5));
  EXPECT_FALSE(lasting_frequency(wave(0.731, 0, 40).all(), 0.01, 0.5));
  EXPECT_FALSE(lasting_frequency(wave(0, 0, 10).all(), 0.01, 5));
}

TEST(Series, KeepsItsStatisticsWhenItForgetsSamples) {
  Series series;
  for (int i = 0; i <= 1000; ++i) {
    series.add(i, 2 * i, i >= 100, 64);
  }
  EXPECT_LE(series.all().times.size(), 64U);
  EXPECT_NEAR(series.counted().mean, 1100, 1e-9);
  EXPECT_EQ(series.counted().min, 200);
  EXPECT_EQ(series.counted().max, 2000);
}

} // namespace
} // namespace eddyline::test
