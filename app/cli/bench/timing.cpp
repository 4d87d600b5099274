#include "app/cli/bench/parts.hpp"
#include "sim/run/capacity.hpp"
#include "sim/system/clock.hpp"

namespace eddyline::bench {

double rate_of(const std::function<void()>& work, double seconds) {
  const Clock::time_point first = Clock::now();
  work();
  if (const double taken = seconds_since(first); taken > std::max(seconds, 1.0)) {
    return 1 / taken;
  }
  std::array<double, 5> rates{};
  for (double& rate : rates) {
    const Clock::time_point start = Clock::now();
    int calls = 0;
    while (calls == 0 || seconds_since(start) < seconds / rates.size()) {
      work();
      ++calls;
    }
    rate = calls / seconds_since(start);
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

double copy_bandwidth(const Device& device, std::size_t bytes, double seconds) {
  constexpr int kRepeats = 8;
  const Buffer<std::byte> from(device, bytes);
  const Buffer<std::byte> to(device, bytes);
  const auto copy = [&] {
    for (int i = 0; i < kRepeats; ++i) {
      device.queue_copy(to.data(), from.data(), bytes);
    }
    device.finish();
  };
  return 2.0 * kRepeats * double(bytes) * rate_of(copy, seconds);
}

void steady_relaxation(Scene& scene) {
  scene.fluid.reynolds = 4 * scene.reference.length / scene.cell_size();
}

Scene tunnel(const Options& options, const Device& device, int nx, int ny) {
  for (;; nx /= 2, ny /= 2) {
    std::vector<std::string> overrides{fmt::format("domain.cells=[{},{}]", nx, ny),
                                       "domain.surroundings=closed"};
    std::ranges::copy(options.overrides, std::back_inserter(overrides));
    Scene scene = load_built_in("cylinder", overrides).scene;
    steady_relaxation(scene);
    if (nx <= 256 || bytes_needed(scene) < 0.8 * static_cast<double>(device.room())) {
      return scene;
    }
  }
}

void print_cases(const Json& report, const char* title, const char* ratio) {
  fmt::print("{}, at {}x{}\n{:<18}{:>10}{:>10}{:>14}\n", title, report["cells"][0].get<int>(),
             report["cells"][1].get<int>(), "", "MLUPS", ratio, "bytes a cell");
  for (const Json& row : report["cases"]) {
    fmt::print("{:<18}{:>10.0f}{:>10.2f}{:>14.1f}\n", row["name"].get<std::string>(),
               row["mlups"].get<double>(),
               row["mlups"].get<double>() / report["cases"][0]["mlups"].get<double>(),
               row["bytes_per_cell"].get<double>());
  }
}

} // namespace eddyline::bench
