#include "sim/ranks/team.hpp"

#include "sim/error.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <thread>

namespace eddyline {
namespace {

int variable(const char* name, int otherwise) {
  const char* text = secure_getenv(name);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : otherwise;
}

/// The tasks that srun started, or 0. With --pty, they are one shell and tasks that do nothing.
int srun_tasks() {
  return variable("SLURM_PTY_PORT", 0) != 0 ? 1 : variable("SLURM_STEP_NUM_TASKS", 0);
}

} // namespace

const Team& Team::alone() {
  static const Team team;
  return team;
}

Team Team::launched() {
  Team team;
  const int told = variable("OMPI_COMM_WORLD_SIZE", variable("PMI_SIZE", 0));
  const int promised = told > 0 ? told : srun_tasks();
  const bool connected = told > 0 || variable("PMIX_RANK", -1) >= 0;
  if (promised > 1 && !connected) {
    throw InputError(fmt::format(
        "srun started {} tasks without MPI, and each would write over the others' files. Use "
        "`srun --mpi=pmix` to split one domain over them, or `srun -n 1`. If each task has a case "
        "of its own, unset SLURM_STEP_NUM_TASKS",
        promised));
  }
  if (promised == 1 || !connected) {
    return team;
  }
  void* module = dlopen("libeddyline_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError(fmt::format(
        "several ranks need a build with MPI, made with EDDYLINE_MPI=on ({})", dlerror()));
  }
  team.network_.reset(
      reinterpret_cast<decltype(&eddyline_open_network)>(dlsym(module, "eddyline_open_network"))());
  team.place_ = team.network_->place();
  if (team.size() < promised) {
    throw InputError("this launcher is not that of the MPI that Eddyline was built with");
  }
  return team;
}

Slab Team::slab_of(const Grid& grid) const {
  if (size() > most_ranks(grid.ny)) {
    throw InputError(fmt::format("a grid of {}x{} can use at most {} of these {} ranks: each needs "
                                 "{} rows of cells",
                                 grid.nx, grid.ny, most_ranks(grid.ny), size(), kHaloRows));
  }
  return Slab::of(grid.ny, rank(), size());
}

Network& Team::network() const {
  if (mode_ != Mode::together) {
    throw std::logic_error("the ranks have fallen out of step");
  }
  return *network_;
}

int Team::sum_before(int own) const {
  const std::vector<int> parts = each(own);
  return std::accumulate(parts.begin(), parts.begin() + rank(), 0);
}

void Team::add(std::span<std::int64_t> values) const {
  if (size() > 1) {
    network().add(values);
  }
}

void Team::start_trade(std::span<const Parcel> parcels) const {
  for (const Parcel& each : parcels) {
    // The tag is the way that it travels, since one rank may be both neighbours.
    const int neighbour = wrap(rank() + (each.seam == kAbove ? 1 : -1), size());
    network().receive(neighbour, 1 - each.seam, each.in);
    network().send(neighbour, each.seam, each.out);
  }
}

void Team::tell(Message& message) const {
  std::array<std::size_t, 2> header{static_cast<std::size_t>(message.question),
                                    message.details.size()};
  network().broadcast(std::as_writable_bytes(std::span(header)));
  message.question = static_cast<Question>(header[0]);
  message.details.resize(header[1]);
  network().broadcast(message.details);
}

Team::Message Team::listen() const {
  Message message;
  tell(message);
  return message;
}

Team::Asked Team::ask(Question question, std::span<const std::byte> details) const {
  if (mode_ != Mode::ahead) {
    return Asked(nullptr);
  }
  mode_ = Mode::together;
  Message message{question, {details.begin(), details.end()}};
  tell(message);
  return Asked(this);
}

Team::Asked::~Asked() {
  if (team_ != nullptr) {
    team_->mode_ = std::uncaught_exceptions() > exceptions_ ? Mode::out_of_step : Mode::ahead;
  }
}

void Team::rejoin(std::int64_t result) const {
  mode_ = mode_ == Mode::ahead ? Mode::together : mode_;
  const std::span<const std::byte> bytes = std::as_bytes(std::span(&result, 1));
  Message message{Question::none, {bytes.begin(), bytes.end()}};
  tell(message);
}

void Team::close() const {
  if (network_) {
    network().close();
  }
}

void Team::hand_over(int status, const std::string& message) const {
  if (!leads()) {
    network_->report({status, fmt::format("rank {}: {}", rank(), message)});
    std::this_thread::sleep_for(std::chrono::seconds(30));
  }
}

void Team::abort(int status) const {
  if (network_) {
    network_->abort(status);
  }
}

} // namespace eddyline
