#include "sim/system/child_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace eddyline {

static int descriptor_of(const File& file) { return file ? fileno(file.get()) : -1; }

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  // A socket, unlike a pipe, can be written without raising SIGPIPE.
  const auto connect = [](File& ours) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
    ours = stream_of(ends[0], "r+");
    return stream_of(ends[1], "r+");
  };
  const File its_input = connect(input_);
  const File its_output = connect(output_);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, descriptor_of(its_input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, descriptor_of(its_output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, descriptor_of(its_output), STDERR_FILENO);
  // In its own process group, the child survives a Ctrl+C and can finish its file.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category());
  }
}

ChildProcess::~ChildProcess() {
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

bool ChildProcess::pump(int milliseconds) {
  constexpr std::size_t kTail = 400;
  std::array<pollfd, 2> watched{
      {{descriptor_of(input_), POLLOUT, 0}, {descriptor_of(output_), POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), milliseconds) <= 0 || watched[1].revents == 0) {
    return false;
  }
  std::array<char, 65536> block{};
  const ssize_t count = read(descriptor_of(output_), block.data(), block.size());
  if (count <= 0) {
    output_.reset();
    return false;
  }
  tail_.append(block.data(), count);
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kTail));
  return true;
}

ChildProcess::Outcome ChildProcess::write(std::span<const std::uint8_t> bytes,
                                          const GiveUp& give_up) {
  while (!bytes.empty()) {
    if (give_up()) {
      return Outcome::gave_up;
    }
    pump(100);
    const ssize_t sent =
        send(descriptor_of(input_), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno != EAGAIN && errno != EINTR) {
      return Outcome::failed;
    }
  }
  return Outcome::done;
}

ChildProcess::Outcome ChildProcess::finish(const GiveUp& give_up) {
  input_.reset();
  while (waitpid(pid_, &status_, WNOHANG) == 0) {
    if (give_up()) {
      return Outcome::gave_up;
    }
    pump(10);
  }
  pid_ = -1;
  while (pump(0) && !give_up()) {
  }
  return status_ == 0 ? Outcome::done : Outcome::failed;
}

std::string ChildProcess::last_words() const {
  std::string words = tail_.substr(0, tail_.find_last_not_of("\r\n ") + 1);
  std::ranges::replace(words, '\n', ' ');
  return fmt::format("{} {}{}{}", WIFSIGNALED(status_) ? "signal" : "exit status",
                     WIFSIGNALED(status_) ? WTERMSIG(status_) : WEXITSTATUS(status_),
                     words.empty() ? "" : ": ", words);
}

} // namespace eddyline
