// Each parser that this project wrote, behind one call, for the tests and the fuzzer alike.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace eddyline::test {

struct Parser {
  std::string_view name;
  /// A valid input to start from.
  std::string (*sample)(const std::filesystem::path& scratch);
  /// Throws InputError to refuse the bytes. Any other exception is a fault.
  void (*read)(const std::string& bytes, const std::filesystem::path& scratch);
};

std::span<const Parser> parsers();

} // namespace eddyline::test
