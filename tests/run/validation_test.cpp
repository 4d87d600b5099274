#include "sim/validation/validation.hpp"
#include "tests/support/flows.hpp"

namespace eddyline::test {
namespace {

class CoarseValidation : public testing::TestWithParam<std::size_t> {};

TEST_P(CoarseValidation, IsWithinItsLimits) {
  const Comparisons found =
      validation_cases()[GetParam()].run({gpu() ? gpu() : open_cpu(), true, {}});
  EXPECT_FALSE(found.empty());
  for (const Comparison& c : found) {
    EXPECT_TRUE(c.passed()) << c.quantity << " is " << c.measured << " against " << c.reference;
  }
}

std::vector<std::size_t> light_cases() {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < validation_cases().size(); ++i) {
    if (!validation_cases()[i].heavy) {
      indices.push_back(i);
    }
  }
  return indices;
}

INSTANTIATE_TEST_SUITE_P(Of, CoarseValidation, testing::ValuesIn(light_cases()),
                         [](const auto& test) {
                           std::string name(validation_cases()[test.param].name);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Comparison, NanNeverPasses) { EXPECT_FALSE(relative("drag", kNoValue, 1, 1e9).passed()); }

TEST(Comparisons, TheWorstOfSeveralKeepsANaN) {
  Comparison worst;
  for (const double measured : {3.0, kNoValue, 1.0}) {
    keep_worst(worst, absolute("u", measured, 1, 5));
  }
  EXPECT_FALSE(worst.passed());
}

} // namespace
} // namespace eddyline::test
