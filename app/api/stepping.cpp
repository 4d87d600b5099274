// Opening tunnels and batches, and stepping them.
#include "app/api/state.hpp"
#include "sim/run/capacity.hpp"
#include "sim/system/clock.hpp"

namespace eddyline {
namespace {

/// One flow's part of an errand.
class Journey {
public:
  Journey(Monitor& monitor, const Errand& errand)
      : monitor_(&monitor), errand_(errand), first_step_(monitor.simulation().steps()) {
    if (!errand.steps && !errand.time) {
      run.emplace(monitor, goal_of_run(monitor.simulation().scene()));
    }
  }

  /// Returns the share that is done.
  double go(std::int64_t most_steps) {
    const Simulation& simulation = monitor_->simulation();
    const std::int64_t end = simulation.steps() + most_steps - (simulation.steps() % kWholePasses);
    const auto in_slice = [&] { return end - simulation.steps(); };
    if (run) {
      run->go(in_slice);
    } else {
      Schedule(*monitor_).run({[&] { return std::min(in_slice(), steps_left()); }});
    }
    simulation.device().finish();
    if (run) {
      return run->share();
    }
    const auto taken = double(simulation.steps() - first_step_);
    return simulation.divergence() || steps_left() <= 0 ? 1
                                                        : taken / (taken + double(steps_left()));
  }

  std::optional<RunToGoal> run;

private:
  [[nodiscard]] std::int64_t steps_left() const {
    const Simulation& simulation = monitor_->simulation();
    if (errand_.steps) {
      return *errand_.steps - (simulation.steps() - first_step_);
    }
    return std::isfinite(*errand_.time) ? simulation.progress().steps_until(*errand_.time) : 0;
  }

  Monitor* monitor_;
  Errand errand_;
  std::int64_t first_step_;
};

} // namespace

bool is_bad_input(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr;
}

std::shared_ptr<Device> open_processor(Processor processor) {
  try {
    return processor == Processor::cpu ? open_cpu() : open_cuda();
  } catch (const InputError&) {
    if (processor != Processor::automatic) {
      throw;
    }
    return open_cpu();
  }
}

Origin::Origin(const std::string& source, const std::vector<std::string>& overrides) {
  if (is_checkpoint(source)) {
    scene = checkpoint.emplace(file = source).scene(overrides);
  } else {
    NamedScene document = load_scene(source, overrides);
    scene = std::move(document.scene);
    file = std::move(document.file);
  }
}

Tunnel::State::State(Origin origin, std::shared_ptr<const Device> on)
    : device(std::move(on)),
      simulation(origin.checkpoint ? origin.checkpoint->scene() : origin.scene, device),
      monitor(simulation), source(origin.file.empty() ? origin.file : absolute(origin.file)),
      slices(updates_per_step(simulation.levels().layout())) {
  if (origin.checkpoint) {
    origin.checkpoint->restore(simulation, monitor, std::move(origin.scene));
  }
}

void Tunnel::State::carry_out(std::span<State* const> flows, int lanes, Slices& slices,
                              const Errand& errand, const Watch& watch) {
  std::vector<Journey> journeys;
  for (State* flow : flows) {
    journeys.emplace_back(flow->monitor, errand);
  }
  const auto work = [&](std::size_t i, std::int64_t most_steps) {
    State& flow = *flows[i];
    const Clock::time_point start = Clock::now();
    const std::int64_t first = flow.simulation.steps();
    const double share = journeys[i].go(most_steps);
    flow.seconds += seconds_since(start);
    flow.updates += double(flow.simulation.steps() - first) *
                    updates_per_step(flow.simulation.levels().layout());
    const std::optional<RunToGoal>& run = journeys[i].run;
    flow.converged = run && run->settled();
    flow.shortfall =
        run && run->over() && !flow.simulation.divergence() ? run->shortfall() : std::nullopt;
    return share;
  };
  slices.run(flows[0]->simulation.device(), lanes, flows.size(), work, watch);
}

void Tunnel::State::carry_out(const Errand& errand, const Watch& watch) {
  carry_out(std::array{this}, 1, slices, errand, watch);
  if (const auto& divergence = simulation.divergence()) {
    throw Diverged(explain_divergence(simulation, *divergence));
  }
}

Tunnel::Tunnel(const std::string& scene, const std::vector<std::string>& overrides,
               Processor processor)
    : state_(std::make_unique<State>(Origin(scene, overrides), open_processor(processor))) {}
Tunnel::Tunnel(const SceneText& scene, const std::vector<std::string>& overrides,
               Processor processor)
    : state_(std::make_unique<State>(Origin(scene, overrides), open_processor(processor))) {}
Tunnel::Tunnel(std::unique_ptr<State> state) : state_(std::move(state)) {}
Tunnel::Tunnel(Tunnel&&) noexcept = default;
Tunnel& Tunnel::operator=(Tunnel&&) noexcept = default;
Tunnel::~Tunnel() = default;

void Tunnel::advance(std::int64_t steps, const Watch& watch) {
  state_->carry_out({.steps = steps}, watch);
}
void Tunnel::advance_to(double time, const Watch& watch) {
  state_->carry_out({.time = time}, watch);
}
void Tunnel::run(const Watch& watch) { state_->carry_out({}, watch); }

struct Batch::State {
  template <class Source> State(const Source& source, const Cases& cases, Processor processor) {
    if (cases.empty()) {
      throw InputError("a batch needs at least one case");
    }
    const std::shared_ptr<Device> device = open_processor(processor);
    const auto for_each_case = [&](int threads, const auto& work) {
      in_lanes(*device, threads, cases.size(), [&](std::size_t i) {
        try {
          work(i);
        } catch (const InputError& error) {
          throw InputError(fmt::format("case {}: {}", i, error.what()));
        }
      });
    };
    std::vector<std::optional<Origin>> origins(cases.size());
    for_each_case(1, [&](std::size_t i) {
      Scene scene = origins[i].emplace(source, cases[i]).scene;
      refine_within(scene, cell_budget(*device));
      lanes = std::min(lanes, lanes_for(*device, scene, cases.size()));
      updates += updates_per_step(lay_out_levels(scene));
    });
    std::vector<std::unique_ptr<Tunnel::State>> made(cases.size());
    for_each_case(lanes, [&](std::size_t i) {
      made[i] = std::make_unique<Tunnel::State>(*std::move(origins[i]), device->sibling(lanes));
    });
    for (auto& each : made) {
      tunnels.push_back(Tunnel(std::move(each)));
    }
  }

  void carry_out(const Errand& errand, const Watch& watch) {
    std::vector<Tunnel::State*> flows(tunnels.size());
    std::ranges::transform(tunnels, flows.begin(),
                           [](Tunnel& tunnel) { return tunnel.state_.get(); });
    Tunnel::State::carry_out(flows, lanes, slices ? *slices : slices.emplace(updates / lanes),
                             errand, watch);
  }

  std::vector<Tunnel> tunnels;
  int lanes = std::numeric_limits<int>::max();
  double updates = 0;
  std::optional<Slices> slices;
};

Batch::Batch(const std::string& scene, const Cases& cases, Processor processor)
    : state_(std::make_unique<State>(scene, cases, processor)) {}
Batch::Batch(const SceneText& scene, const Cases& cases, Processor processor)
    : state_(std::make_unique<State>(scene, cases, processor)) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::advance(std::int64_t steps, const Watch& watch) {
  state_->carry_out({.steps = steps}, watch);
}
void Batch::advance_to(double time, const Watch& watch) {
  state_->carry_out({.time = time}, watch);
}
void Batch::run(const Watch& watch) { state_->carry_out({}, watch); }
std::size_t Batch::size() const { return state_->tunnels.size(); }
Tunnel& Batch::operator[](std::size_t index) { return state_->tunnels.at(index); }

} // namespace eddyline
