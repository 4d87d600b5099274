#include "app/cli/options.hpp"

#include "app/results/recorder.hpp"
#include "sim/core/error.hpp"

#include <fmt/format.h>

#include <charconv>

namespace eddyline {

void say(std::string_view message) { fmt::print(stderr, "eddyline: {}\n", message); }

void add_new_warnings(std::vector<Warning>& given, const std::vector<Warning>& found) {
  for (const Warning& warning : add_new(given, found)) {
    say("warning: " + warning.text());
  }
}

std::shared_ptr<Device> open_device(DeviceKind kind, const Communicator& communicator) {
  if (kind == DeviceKind::cpu) {
    return open_cpu(communicator);
  }
  std::shared_ptr<Device> device;
  try {
    device = open_cuda(communicator);
  } catch (const InputError& error) {
    if (kind == DeviceKind::cuda) {
      throw InputError(fmt::format("cannot use CUDA: {}. Use --backend cpu or auto", error.what()));
    }
    device = open_cpu(communicator);
    say(fmt::format("using the CPU ({}), because {}", device->name(), error.what()));
    return device;
  }
  if (kind == DeviceKind::automatic) {
    say(fmt::format("using CUDA ({})", device->name()));
  }
  return device;
}

glm::ivec2 parse_size(const std::string& text) {
  glm::ivec2 size{};
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, size.x).ptr;
  if (cross == end || (*cross != 'x' && *cross != 'X') ||
      std::from_chars(cross + 1, end, size.y).ptr != end || std::min(size.x, size.y) < 2 ||
      std::max(size.x, size.y) > kLargestPicture) {
    throw InputError(
        fmt::format("--size {}: write WIDTHxHEIGHT, each from 2 to {}", text, kLargestPicture));
  }
  return size;
}

} // namespace eddyline
