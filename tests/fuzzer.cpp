// libFuzzer's entry, for the parser that EDDYLINE_PARSER names. scripts/rough runs it.
#include "sim/core/error.hpp"
#include "tests/support/parsers.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace {

const eddyline::test::Parser* parser = nullptr;
constexpr const char* kScratch = "scratch";

} // namespace

/// The first argument is the corpus's folder, which gets the parser's sample.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const auto all = eddyline::test::parsers();
  const char* name = secure_getenv("EDDYLINE_PARSER");
  const auto found =
      std::ranges::find(all, name != nullptr ? name : "", &eddyline::test::Parser::name);
  if (found == all.end() || *count < 2) {
    throw std::invalid_argument("set EDDYLINE_PARSER, and name a corpus or an input");
  }
  parser = &*found;
  std::filesystem::create_directory(kScratch);
  std::ofstream(std::filesystem::path((*arguments)[1]) / "sample") << parser->sample(kScratch);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    parser->read({data, data + size}, kScratch);
  } catch (const eddyline::InputError&) {
    return 0;
  }
  return 0;
}
