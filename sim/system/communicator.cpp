#include "sim/system/communicator.hpp"

#include "sim/core/error.hpp"
#include "sim/core/integers.hpp"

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

const Communicator& Communicator::alone() {
  static const Communicator communicator;
  return communicator;
}

Communicator Communicator::launched() {
  Communicator communicator;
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
    return communicator;
  }
  void* module = dlopen("libeddyline_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError(fmt::format(
        "several ranks need a build with MPI, made with EDDYLINE_MPI=on ({})", dlerror()));
  }
  communicator.network_.reset(
      reinterpret_cast<decltype(&eddyline_open_network)>(dlsym(module, "eddyline_open_network"))());
  communicator.place_ = communicator.network_->place();
  if (communicator.size() < promised) {
    throw InputError("this launcher is not that of the MPI that Eddyline was built with");
  }
  return communicator;
}

Network& Communicator::network() const {
  if (detached_) {
    throw std::logic_error("the ranks have fallen out of step");
  }
  return *network_;
}

int Communicator::sum_before(int own) const {
  const std::vector<int> parts = each(own);
  return std::accumulate(parts.begin(), parts.begin() + rank(), 0);
}

void Communicator::add(std::span<std::int64_t> values) const {
  if (size() > 1) {
    network().add(values);
  }
}

void Communicator::start_exchange(std::span<const Transfer> transfers) const {
  for (const Transfer& each : transfers) {
    // The tag is the direction of travel, because one rank may be both neighbours.
    const int neighbour = wrap(rank() + (each.seam == kAbove ? 1 : -1), size());
    network().receive(neighbour, 1 - each.seam, each.in);
    network().send(neighbour, each.seam, each.out);
  }
}

void Communicator::close() const {
  if (network_) {
    network().close();
  }
}

void Communicator::report_failure(int status, const std::string& message) const {
  if (!is_root()) {
    network_->report({status, fmt::format("rank {}: {}", rank(), message)});
    std::this_thread::sleep_for(std::chrono::seconds(30));
  }
}

void Communicator::abort(int status) const {
  if (network_) {
    network_->abort(status);
  }
}

} // namespace eddyline
