// The lattice's speed on a real tunnel, compared with hardware limits measured in the same run.
#include "app/cli/bench/parts.hpp"
#include "app/cli/progress_bar.hpp"
#include "sim/run/capacity.hpp"
#include "sim/run/monitor.hpp"

#include <random>

namespace eddyline::bench {
namespace {

/// A single-step kernel reads and writes nine values for each cell, and reads a flag.
double bytes_per_update(Precision precision) {
  return (2 * kDirections * (precision == Precision::fp64 ? 8 : 4)) + 1;
}

std::size_t population_bytes(const Scene& scene) {
  return static_cast<std::size_t>(double(grid_of(scene).cells()) *
                                  (bytes_per_update(scene.precision()) - 1) / 2);
}

Json time_sum(const Device& device, std::size_t count, double seconds) {
  // Multiples of 2^-24, so that integers give the exact sum.
  std::vector<float> values(count);
  std::minstd_rand random(count);
  std::int64_t exact = 0;
  std::int64_t magnitudes = 0;
  for (float& value : values) {
    const auto whole = static_cast<std::int64_t>(random() >> 7U) - (1 << 22);
    value = static_cast<float>(whole) * 0x1p-24F;
    exact += whole;
    magnitudes += std::abs(whole);
  }
  const double gigabytes = static_cast<double>(count * sizeof(float)) / 1e9;
  const auto measure = [&](const Workload& sum) -> Json {
    if (!sum) {
      return nullptr;
    }
    return {{"gb_per_second", gigabytes * rate_of(sum, seconds)},
            {"error", std::abs((sum() * 0x1p24) - double(exact)) / double(magnitudes)}};
  };
  Json json{{"floats", count}, {"eddyline", measure(sum_workload(device, values))}};
  json["cub"] = measure(on_gpu(device, [&](auto& gpu) { return vendor_sum_on(gpu, values); }));
  return json;
}

} // namespace

double roofline_of(const Device& device, const Scene& scene, double seconds) {
  // The copy is as large as one set of populations, so it uses the caches as the lattice does.
  return copy_bandwidth(device, population_bytes(scene), seconds) /
         bytes_per_update(scene.precision()) / 1e6;
}

Json time_case(Simulation& simulation, const Case& which, double seconds, double roofline) {
  Scene scene = simulation.scene();
  scene.lattice.collision = which.collision;
  scene.lattice.smagorinsky = which.smagorinsky;
  simulation.apply(scene);
  simulation.set_scheme(which.scheme);
  // A warm-up, because the first launch loads the kernels.
  Schedule(simulation).advance(which.scheme == Scheme::tiled ? kWholePasses : 1);
  simulation.reset();
  Monitor monitor(simulation);
  // Whole intervals between checks, so that each timing holds its share of the diagnostics.
  const int steps = which.diagnostics ? check_interval(simulation.scene())
                                      : kWholePasses * (which.scheme == Scheme::split ? 1 : 4);
  const double rate = rate_of(
      [&] {
        if (which.diagnostics) {
          Schedule(monitor).advance(steps);
        } else {
          simulation.step(steps);
        }
        simulation.device().finish();
      },
      seconds);
  simulation.check();
  if (simulation.divergence()) {
    throw std::runtime_error("the benchmark's flow diverged, so its speed would mean nothing");
  }
  const double mlups =
      rate * steps * static_cast<double>(simulation.geometry().grid().cells()) / 1e6;
  return {{"scheme", name_of(which.scheme)},   {"collision", name_of(which.collision)},
          {"smagorinsky", which.smagorinsky},  {"diagnostics", which.diagnostics},
          {"steps_per_second", rate * steps},  {"mlups", mlups},
          {"times_roofline", mlups / roofline}};
}

void print_lattice(const Json& json) {
  fmt::print("{}x{} tunnel with a cylinder, {}, {:.1f} bytes a cell\n", json["cells"][0].get<int>(),
             json["cells"][1].get<int>(), json["precision"].get<std::string>(),
             json["bytes_per_cell"].get<double>());
  fmt::print("copy {:.1f} GB/s, so the roofline of a one-step code is {:.0f} MLUPS\n\n",
             json["copy_gb_per_second"].get<double>(), json["roofline_mlups"].get<double>());
  fmt::print("{:<8}{:<27}{:<13}{:>9}{:>10}{:>12}\n", "scheme", "collision", "diagnostics", "MLUPS",
             "steps/s", "x roofline");
  for (const Json& row : json["cases"]) {
    fmt::print("{:<8}{:<27}{:<13}{:>9.0f}{:>10.0f}{:>12.2f}\n", row["scheme"].get<std::string>(),
               row["collision"].get<std::string>() +
                   (row["smagorinsky"].get<double>() > 0 ? " + Smagorinsky" : ""),
               row["diagnostics"].get<bool>() ? "on" : "off", row["mlups"].get<double>(),
               row["steps_per_second"].get<double>(), row["times_roofline"].get<double>());
  }
  fmt::print("\nsum of {} floats\n", json["sum"]["floats"].get<std::size_t>());
  for (const char* name : {"eddyline", "cub"}) {
    if (const Json& sum = json["sum"][name]; !sum.is_null()) {
      fmt::print("{:<10}{:>8.1f} GB/s, relative error {:.1e}\n", name,
                 sum["gb_per_second"].get<double>(), sum["error"].get<double>());
    }
  }
}

void measure_lattice(const Options& options, const SharedDevice& device, Json& json) {
  const bool gpu = device->kind() == DeviceKind::cuda;
  Scene scene = tunnel(options, *device, gpu ? 8192 : 4096, gpu ? 8192 : 2048);
  scene.run.start = Start::uniform; // Each case restarts, and this start needs no solve.
  const std::array<Case, 7> cases{
      {{Scheme::split, Collision::bgk, 0, false},
       {Scheme::fused, Collision::bgk, 0, false},
       {Scheme::tiled, Collision::bgk, 0, true},
       {Scheme::tiled, Collision::trt, 0, true},
       {Scheme::tiled, Collision::regularized, 0, true},
       {Scheme::tiled, Collision::regularized, 0, false},
       {Scheme::tiled, Collision::regularized, kUsualSmagorinsky, true}}};
  json.update(
      {{"cells", {scene.domain.nx, scene.domain.ny}}, {"precision", name_of(scene.precision())}});
  ProgressBar bar("measuring the lattice");
  require_room(scene, *device);
  const double cells = double(scene.domain.nx) * scene.domain.ny;
  const double roofline = roofline_of(*device, scene, options.seconds);
  json.update({{"copy_gb_per_second", roofline * bytes_per_update(scene.precision()) / 1e3},
               {"roofline_mlups", roofline}});
  json["sum"] =
      time_sum(*device, std::min(std::size_t{1} << 28, std::bit_floor(population_bytes(scene) / 2)),
               options.seconds);

  Simulation simulation(scene, device);
  // Before the other collisions, which store more.
  json["bytes_per_cell"] = double(simulation.fields().bytes()) / cells;
  for (const Case& which : cases) {
    json["cases"].push_back(time_case(simulation, which, options.seconds, roofline));
    bar.show(double(json["cases"].size()) / cases.size());
  }
}

} // namespace eddyline::bench
