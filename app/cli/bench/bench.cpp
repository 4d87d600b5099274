#include "app/cli/bench/parts.hpp"
#include "app/results/result_files.hpp"
#include "sim/core/error.hpp"
#include "sim/formats/scene/imports.hpp"

namespace eddyline {

int bench_command(const Options& options, const Communicator& communicator) {
  struct Section {
    std::string_view name;
    decltype(&bench::measure_lattice) measure;
    decltype(&bench::print_lattice) print;
  };
  constexpr std::array kParts{Section{"lattice", bench::measure_lattice, bench::print_lattice},
                              Section{"sizes", bench::measure_sizes, bench::print_sizes},
                              Section{"open-air", bench::measure_open_air, bench::print_open_air},
                              Section{"openings", bench::measure_openings, bench::print_openings},
                              Section{"heat", bench::measure_heat, bench::print_heat},
                              Section{"two-fluids", bench::measure_fluids, bench::print_fluids},
                              Section{"moving", bench::measure_moving, bench::print_moving},
                              Section{"batch", bench::measure_batch, bench::print_batch},
                              Section{"poisson", bench::measure_poisson, bench::print_poisson},
                              Section{"symgs", bench::measure_symgs, bench::print_symgs},
                              Section{"tracers", bench::measure_tracers, bench::print_tracers},
                              Section{"ranks", bench::measure_ranks, bench::print_ranks}};
  const auto fits = [&](std::string_view part) {
    return (part == "ranks") == (communicator.size() > 1);
  };
  if (!std::ranges::all_of(options.cases, fits)) {
    throw InputError("ranks is measured under mpirun, as in mpirun -n 2 eddyline bench, and every "
                     "other part without it");
  }
  for (const std::string& file : options.saves) {
    if (ending_of(file) != Ending::png || communicator.size() > 1 ||
        (!options.cases.empty() && std::ranges::count(options.cases, "sizes") == 0)) {
      throw InputError("bench can save only the plot of its part sizes, as a .png");
    }
    Destinations(inputs_of(load_built_in("cylinder", options.overrides).scene)).claim(file);
  }
  const std::shared_ptr<Device> device = open_device(options.backend, communicator);
  Json json{{"backend", name_of(device->kind())}, {"device", device->name()}};
  if (!options.json) {
    fmt::print("{}\n", device->name());
  }
  for (const Section& part : kParts) {
    if (options.cases.empty() ? fits(part.name)
                              : std::ranges::count(options.cases, part.name) > 0) {
      part.measure(options, device, json);
      if (!options.json && communicator.is_root()) {
        fmt::print("\n");
        part.print(json);
      }
    }
  }
  if (options.json) {
    print_json(json);
  }
  return kDone;
}

} // namespace eddyline
