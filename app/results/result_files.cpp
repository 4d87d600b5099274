#include "app/results/result_files.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/checkpoint/checkpoint.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/run/soundness.hpp"

#include <fmt/ranges.h>

namespace eddyline {

Ending ending_of(const std::filesystem::path& file) {
  const std::string name = lowercase(file.filename());
  const auto found = std::ranges::find_if(
      kNames<Ending>, [&](std::string_view ending) { return name.ends_with(ending); });
  if (found == kNames<Ending>.end()) {
    throw InputError(fmt::format("cannot save {}: the ending must be one of {}", file.string(),
                                 fmt::join(kNames<Ending>, " ")));
  }
  return static_cast<Ending>(found - kNames<Ending>.begin());
}

NumberedFiles series_of(const std::filesystem::path& file) {
  const std::string name = file;
  const std::size_t stem = name.size() - name_of(ending_of(file)).size();
  return {name.substr(0, stem), name.substr(stem)};
}

void save_result(const Monitor& monitor, const std::filesystem::path& file) {
  const Simulation& simulation = monitor.simulation();
  const Ending ending = ending_of(file);
  const bool fields = ending == Ending::vti || ending == Ending::vtm || ending == Ending::npz;
  if (fields && !simulation.divergence()) {
    simulation.fields().update_poisson();
  }
  switch (ending) {
  case Ending::vti:
    return save_vti(monitor, file);
  case Ending::vtm:
    return save_vtm(monitor, file);
  case Ending::npz:
    return save_npz(monitor, file);
  case Ending::lines:
    return save_lines_csv(simulation, file);
  case Ending::surface:
    return save_surface_csv(simulation, file);
  case Ending::csv:
    return save_history_csv(monitor, file);
  case Ending::ckpt:
    require_sound(simulation);
    return save_checkpoint(monitor, file);
  default:
    throw InputError(
        fmt::format("cannot export {}: that is the ending of a picture", file.string()));
  }
}

Cadence::Cadence(double seconds, std::int64_t steps, const Simulation& simulation)
    : seconds_(seconds), steps_(steps), next_(first_from(simulation, 0)) {}

std::int64_t Cadence::steps_to(std::int64_t number, const Simulation& simulation) const {
  return steps_ > 0 ? (number * steps_) - simulation.steps()
                    : simulation.progress().steps_until(double(number) * seconds_);
}

std::int64_t Cadence::first_from(const Simulation& simulation, int least_steps) const {
  const double time = simulation.time() + ((least_steps - 0.5) * simulation.units().time());
  auto number = steps_ > 0 ? simulation.steps() / steps_
                           : static_cast<std::int64_t>(std::clamp(time / seconds_, 0.0, 1e15));
  for (int tries = 0; tries < 3 && steps_to(number, simulation) < least_steps; ++tries) {
    ++number;
  }
  return number;
}

std::int64_t Cadence::steps_to_go(const Simulation& simulation) const {
  return std::max<std::int64_t>(steps_to(next_, simulation), 0);
}

std::int64_t Cadence::next(const Simulation& simulation) {
  return std::exchange(next_, first_from(simulation, 1));
}

} // namespace eddyline
