// The calls of Tunnel that read its flow, and save it.
#include "app/api/state.hpp"
#include "app/results/recorder.hpp"
#include "app/results/report.hpp"
#include "app/results/result_files.hpp"
#include "render/headless_context.hpp"
#include "sim/core/text.hpp"
#include "sim/formats/export/exports.hpp"
#include "sim/formats/scene/imports.hpp"
#include "sim/run/soundness.hpp"

#include <fmt/ranges.h>

#include <mutex>
#include <ranges>

namespace eddyline {
namespace {

template <class Items>
const auto& named(const Items& items, const std::string& name, const char* kind) {
  const auto names =
      std::views::transform(items, [](const auto& item) { return std::string_view(item.name); });
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(fmt::format("this scene has no {} named {:?}{}{}", kind, name,
                                 items.empty() ? "" : "; it has ",
                                 fmt::join(std::views::take(names, 20), ", ")));
  }
  return *found.base();
}

void save_picture(const Simulation& simulation, const std::string& file,
                  std::optional<std::array<int, 2>> pixels) {
  const glm::ivec2 size =
      pixels ? glm::ivec2((*pixels)[0], (*pixels)[1]) : usual_picture_size(simulation.scene());
  if (std::min(size.x, size.y) < 2 || std::max(size.x, size.y) > kLargestPicture) {
    throw InputError(
        fmt::format("a picture's width and height must each be from 2 to {}", kLargestPicture));
  }
  static std::mutex mutex; // All contexts share OpenGL's functions, and its display.
  const std::scoped_lock lock(mutex);
  const HeadlessContext context;
  DisplayPath path{false, {}};
  save_png(PictureTaker(path, size).take(simulation), file);
}

} // namespace

double Tunnel::time() const { return state_->simulation.time(); }
std::int64_t Tunnel::steps() const { return state_->simulation.steps(); }
int Tunnel::columns() const { return state_->simulation.scene().domain.nx; }
int Tunnel::rows() const { return state_->simulation.scene().domain.ny; }

std::array<double, 2> Tunnel::size() const {
  const Scene& scene = state_->simulation.scene();
  return {scene.domain.size.x, scene.domain.ny * scene.cell_size()};
}

bool Tunnel::settled() const { return state_->monitor.settling() != Settling::unsettled; }

std::optional<std::string> Tunnel::divergence() const {
  const std::optional<Divergence>& found = state_->simulation.divergence();
  return found ? std::optional(explain_divergence(state_->simulation, *found)) : std::nullopt;
}

std::vector<Warning> Tunnel::State::warnings() const {
  std::vector<Warning> found = flow_warnings(simulation);
  if (shortfall) {
    found.push_back(*shortfall);
  }
  return found;
}

std::vector<std::string> Tunnel::warnings() const { return texts_of(state_->warnings()); }

std::vector<std::string> Tunnel::new_warnings() {
  return texts_of(add_new(state_->given, state_->warnings()));
}

Tunnel::Forces Tunnel::forces(const std::string& body) const {
  Monitor& monitor = state_->monitor;
  monitor.sample_loads_now();
  const std::vector<LoadHistory>& groups = monitor.record().groups;
  const bool is_group = std::ranges::count(monitor.bodies(), body, &LoadHistory::name) == 0 &&
                        std::ranges::count(groups, body, &LoadHistory::name) > 0;
  const LoadHistory& history = named(is_group ? groups : monitor.bodies(), body, "body");
  const auto figure = [&](const Series& series) {
    const Statistics s = monitor.statistics(series);
    const double last = series.last(); // Just after an edit, there are no statistics yet.
    return std::isnan(s.last) && !state_->simulation.divergence()
               ? Figure{last, last, last, last}
               : Figure{s.last, s.mean, s.min, s.max};
  };
  return {
      figure(history["cd"]),     figure(history["cl"]),          figure(history["cm"]),
      monitor.strouhal(history), figure(history["fx"]),          figure(history["fy"]),
      figure(history["moment"]), figure(history["cd_pressure"]), figure(history["cd_friction"])};
}

Tunnel::Flow Tunnel::flow_at(double x, double y) const {
  const Vec2 size = state_->simulation.scene().domain.size;
  if (!(x >= 0 && y >= 0 && x <= size.x && y <= size.y)) {
    throw InputError(fmt::format("({}, {}) is outside the domain", x, y));
  }
  const PointFlow flow = eddyline::flow_at(state_->simulation, {x, y});
  return {flow.ux, flow.uy, flow.pressure};
}

std::vector<Tunnel::Flow> Tunnel::probes() const {
  state_->monitor.sample_loads_now();
  std::vector<Flow> flows;
  for (const ProbeHistory& probe : state_->monitor.probes()) {
    flows.push_back({probe["ux"].last(), probe["uy"].last(), probe["p"].last()});
  }
  return flows;
}

std::string Tunnel::report(bool surfaces) const {
  const Simulation& simulation = state_->simulation;
  state_->monitor.sample_now();
  RunResult result{state_->converged ? "converged" : "finished",
                   state_->seconds > 0 ? state_->updates / state_->seconds / 1e6 : 0,
                   state_->warnings(),
                   {},
                   simulation.bytes(),
                   simulation.fields().poisson().bytes()};
  if (const std::optional<std::string> cause = divergence()) {
    result.status = "diverged";
    result.errors = {*cause};
  }
  return json_text(report_of(state_->monitor, result, surfaces));
}

std::vector<Tunnel::Column> Tunnel::history() const {
  state_->monitor.sample_loads_now();
  const History& history = state_->monitor.history();
  std::vector<Column> table{{"time", {}}};
  for (std::string& heading : history.headings()) {
    table.push_back({std::move(heading), {}});
  }
  history.read(0, [&](std::span<const double> row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      table[i].values.push_back(row[i]);
    }
  });
  return table;
}

Tunnel::Array Tunnel::field_on_device(const std::string& name) const {
  if (!state_->simulation.divergence()) {
    state_->simulation.fields().poisson().update_now();
  }
  const std::vector<FieldArray> arrays = field_arrays(state_->monitor);
  const FieldArray& array = named(arrays, name, "field");
  struct Held {
    std::shared_ptr<const Device> device;
    Buffer<float> values;
  };
  const Device& device = *state_->device;
  const auto held = std::make_shared<Held>(
      state_->device, Buffer<float>(device, std::size_t(array.components) * columns() * rows()));
  array.fill(held->values.data());
  device.finish();
  return {{held, held->values.data()}, array.components, device.ordinal()};
}

std::vector<float> Tunnel::field(const std::string& name) const {
  const Array array = field_on_device(name);
  std::vector<float> values(std::size_t(array.components) * columns() * rows());
  state_->device->copy(values.data(), array.values.get(), std::span(values).size_bytes());
  return values;
}

void Tunnel::State::claim(const std::string& file, bool checkpoint) const {
  Destinations(inputs_of(simulation.scene(), {source}))
      .claim(file, checkpoint && is_checkpoint(source) ? source : "");
}

void Tunnel::save(const std::string& file, std::optional<std::array<int, 2>> pixels) const {
  const Simulation& simulation = state_->simulation;
  const bool is_scene = lowercase(file).ends_with(".toml");
  if (!is_scene && ending_of(file) < Ending::png) {
    throw InputError(fmt::format(
        "cannot save {}: a tunnel holds one instant. For a video, use `eddyline run`", file));
  }
  state_->claim(file, is_checkpoint(file));
  if (is_scene) {
    save_scene(simulation.scene(), file);
    return;
  }
  if (ending_of(file) != Ending::csv) {
    require_sound(simulation);
  }
  if (!is_checkpoint(file)) {
    state_->monitor.sample_now();
  }
  ending_of(file) == Ending::png ? save_picture(simulation, file, pixels)
                                 : save_result(state_->monitor, file);
}

void Tunnel::save_checkpoint(const std::string& file) const {
  state_->claim(file, true);
  require_sound(state_->simulation);
  eddyline::save_checkpoint(state_->monitor, file);
}

} // namespace eddyline
