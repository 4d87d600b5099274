#include "sim/fields/questions.hpp"

#include "sim/fields/stencil.hpp"

namespace eddyline {
namespace {

void answer(const Simulation& simulation, const Communicator::Message& message) {
  switch (message.question) {
  case Question::view:
    return simulation.sample(message.as<ViewWindow>()[0], nullptr, Memory::host);
  case Question::velocity:
    return simulation.sample_velocity(message.as<ViewWindow>()[0], nullptr, Memory::host);
  case Question::arrows:
    return simulation.sample_arrows(message.as<SeedGrid>()[0], nullptr, Memory::host);
  case Question::state:
    return simulation.read_state(message.as<StateRows>()[0], nullptr);
  case Question::poisson:
    return simulation.update_poisson();
  case Question::cells:
    std::ignore = simulation.flow_at(message.as<Cell>());
    return;
  case Question::points:
    flow_at_points(simulation, message.as<SamplePoint>());
    return;
  case Question::loads:
    std::ignore = simulation.loads();
    return;
  case Question::hash:
    std::ignore = simulation.state_hash();
    return;
  case Question::none:
    return;
  }
}

} // namespace

std::int64_t lead(const Simulation& simulation, const std::function<std::int64_t()>& work) {
  const Communicator& communicator = simulation.communicator();
  if (communicator.size() == 1) {
    return work();
  }
  if (communicator.is_root()) {
    communicator.go_ahead();
    const std::int64_t result = work();
    communicator.rejoin(result);
    return result;
  }
  for (;;) {
    const Communicator::Message message = communicator.listen();
    if (message.question == Question::none) {
      return message.as<std::int64_t>()[0];
    }
    answer(simulation, message);
  }
}

} // namespace eddyline
