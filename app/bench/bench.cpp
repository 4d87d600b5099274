#include "app/bench/parts.hpp"

namespace eddyline {

int bench_command(const Options& options) {
  struct Part {
    std::string_view name;
    decltype(&bench::measure_lattice) measure;
    decltype(&bench::print_lattice) print;
  };
  constexpr std::array kParts{Part{"lattice", bench::measure_lattice, bench::print_lattice},
                              Part{"poisson", bench::measure_poisson, bench::print_poisson},
                              Part{"symgs", bench::measure_symgs, bench::print_symgs},
                              Part{"tracers", bench::measure_tracers, bench::print_tracers}};
  const std::shared_ptr<Machine> machine = open_machine(options.backend);
  Json json{{"backend", name_of(machine->kind())}, {"device", machine->name()}};
  if (!options.json) {
    fmt::print("{}\n", machine->name());
  }
  for (const Part& part : kParts) {
    if (options.cases.empty() || std::ranges::count(options.cases, part.name) > 0) {
      part.measure(options, machine, json);
      if (!options.json) {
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
