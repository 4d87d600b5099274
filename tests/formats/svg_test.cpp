#include "sim/core/error.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/scene/outline.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numbers>

namespace eddyline::test {
namespace {

constexpr std::string_view kA4 = R"(width="210mm" height="297mm" viewBox="0 0 210 297")";
constexpr double kDiscArea = std::numbers::pi / 4;

std::string svg(std::string_view content, std::string_view page = kA4) {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" {}>{}</svg>)", page, content);
}

Imported traced(std::string_view content, std::string_view page = kA4) {
  const Folder folder;
  return read_silhouette(folder.write("a.SVG", svg(content, page)), 0.5, false);
}

Vec2 size_of(const Imported& imported) { return bounds_of(Outline{{}, imported.rings()}).size(); }

void expect_disc(const Imported& imported) {
  ASSERT_EQ(imported.rings().size(), 1U);
  EXPECT_NEAR(std::abs(area_of(imported.rings()[0])), kDiscArea, 1e-3);
  for (const Vec2 point : imported.rings()[0]) {
    ASSERT_NEAR(length(point), 0.5, 5e-4);
  }
}

TEST(Svg, IsWhatIsDrawnAndNotItsPage) {
  const Imported leaf = traced(R"svg(
<style>.leaf { fill: #9c3 }</style><path d="M0 0h200v200z" style="fill:none"/>
<g transform="matrix(0 2 -2 0 50 60)"><path class="leaf" fill-rule="evenodd" d="M0 0h10v20H0zm5 2a2 2 0 100 4 2 2 0 000-4"/></g>)svg");
  EXPECT_NEAR(size_of(leaf).x, 1, 0.002);
  EXPECT_NEAR(size_of(leaf).y, 0.5, 0.002);
  EXPECT_TRUE(encloses(leaf.rings(), {-0.3, 0}));
  EXPECT_FALSE(encloses(leaf.rings(), {0.3, 0}));
}

TEST(Svg, AHairlineIsUnbroken) {
  for (
      const std::string_view ring :
      {R"(<circle cx="100" cy="100" r="80" fill="none" stroke="black" stroke-width="0.02"/>)",
       R"(<circle cx="100" cy="100" r="8" fill="white" stroke="#fcc" stroke-width="0.0001"/>)",
       R"(<circle cx="100" cy="100" r="80" style="fill:none;stroke:#000;stroke-width:0.264583;vector-effect:non-scaling-stroke"/>)",
       R"(<path fill-rule="evenodd" d="M20 100a80 80 0 00160 0 80 80 0 00-160 0m.01 0a79.99 79.99 0 00159.98 0 79.99 79.99 0 00-159.98 0"/>)"}) {
    const Imported imported = traced(ring);
    ASSERT_EQ(imported.rings().size(), 2U) << ring;
    for (const Ring& side : imported.rings()) {
      EXPECT_NEAR(std::abs(area_of(side)), kDiscArea, 0.005) << ring;
    }
  }
}

TEST(Svg, GapsStayOpen) {
  const Imported dashes =
      traced(R"(<path d="M10 50h90" stroke="black" stroke-width="2" stroke-dasharray="10"/>)");
  EXPECT_EQ(dashes.rings().size(), 5U);
  // A white notch whose edge lies on the black one's, and a white cut right through.
  const Imported cut = traced(R"(<rect x="10.3" y="10.3" width="90" height="60"/>
<rect x="20" y="10.3" width="20" height="30" fill="white"/><path d="M70 0v90" stroke="white"/>)");
  EXPECT_EQ(cut.rings().size(), 2U);
}

TEST(Svg, AMaskCutsASmallShapeOnALargePage) {
  const Imported washer = traced(R"x(<mask id="m"><rect width="210" height="297" fill="white"/>
<circle cx="100" cy="100" r="2"/></mask><circle cx="100" cy="100" r="4" mask="url(#m)"/>)x");
  ASSERT_EQ(washer.rings().size(), 2U);
  EXPECT_NEAR(std::abs(area_of(washer.rings()[0]) + area_of(washer.rings()[1])), 0.75 * kDiscArea,
              0.005);
}

TEST(Svg, TheSizeIsThatOfWhatBecomesSolid) {
  const std::string disc = R"(<circle cx="60" cy="100" r="3"/>)";
  for (const std::string_view other :
       {R"(<rect width="100%" height="100%" fill="white"/>)",
        R"(<rect x="300" width="50" height="50"/>)",
        R"(<path d="M0 0h200v200z" fill="none" stroke="black" stroke-width="0"/>)"}) {
    SCOPED_TRACE(other);
    const Imported imported = traced(std::string(other) + disc);
    expect_disc(imported);
    EXPECT_EQ(imported.warnings(), Words{});
  }
  const Imported tinted = traced(R"(<rect width="200" height="50" opacity="0.1"/>)" + disc);
  expect_disc(tinted);
  EXPECT_TRUE(has(tinted.warnings().at(0), "too transparent"));

  const Imported half = traced(R"(<circle cx="0" cy="100" r="50"/>)");
  EXPECT_NEAR(size_of(half).y, 2, 0.002);

  const Imported threaded = traced(
      R"(<path d="M0 100H210" stroke="black" stroke-width="0.01"/><circle cx="60" cy="100" r="30"/>)");
  EXPECT_EQ(threaded.rings().size(), 1U);
  EXPECT_NEAR(size_of(threaded).x, 1, 1e-9);
  EXPECT_NEAR(size_of(threaded).y, 60.0 / 210, 0.001);
}

TEST(Svg, AnyColourButWhiteIsSolid) {
  for (const std::string_view paint :
       {R"(fill="#ffffcc")", R"(fill="#fffffe")", R"(opacity="0.3")", R"x(fill="url(#pale)")x"}) {
    SCOPED_TRACE(paint);
    expect_disc(traced(fmt::format(R"(<linearGradient id="pale"><stop stop-color="white"/>
<stop offset="1" stop-color="#eff"/></linearGradient><circle cx="100" cy="100" r="80" {}/>)",
                                   paint)));
  }
  expect_disc(traced(R"(<circle cx="100" cy="100" r="80"/>
<circle cx="80" cy="80" r="20" fill="white" opacity="0.8"/>)"));
  EXPECT_TRUE(has(message_of<InputError>([] { traced(R"(<circle r="80" fill="white"/>)"); }),
                  "nothing is drawn"));
}

TEST(Svg, ThePageHasTheProportionsThatABrowserGivesIt) {
  const auto height = [](std::string_view page) {
    return size_of(traced(R"(<rect width="100" height="100"/>)", page)).y;
  };
  const std::string wide = R"(width="400" height="100" viewBox="0 0 100 100" )";
  EXPECT_NEAR(height(wide), 1, 0.001);
  EXPECT_NEAR(height(wide + R"(preserveAspectRatio="none")"), 0.25, 0.001);
  EXPECT_NEAR(height(wide + R"(preserveAspectRatio="xMidYMid slice")"), 0.25, 0.001);
  EXPECT_NEAR(height(R"(viewBox="0 0 100 50" preserveAspectRatio="none")"), 0.5, 0.001);
  EXPECT_NEAR(height(""), 1, 0.001);
}

TEST(Svg, TextNeedsNoFontconfigFiles) {
  const std::string text = R"(<text x="20" y="100" font-size="60" font-family="{}">Hi8</text>)";
  const Imported plain = traced(fmt::format(fmt::runtime(text), "sans-serif"));
  EXPECT_EQ(plain.rings().size(), 6U); // With the dot, and the two holes of the 8.
  EXPECT_EQ(traced(fmt::format(fmt::runtime(text), "No Such Family")), plain);

  // An installed copy has no folder of the builder's to find a configuration in.
  const Folder folder;
  folder.write("a.svg", svg(fmt::format(fmt::runtime(text), "serif")));
  folder.write("a.toml", R"(domain = { size = [2, 1], cells = [64, 32] }
body = [{ shape = "image", file = "a.svg", center = [1, 0.5], width = 1 }])");
  const Words arguments{"run", "a.toml", "--steps", "2", "--json"};
  Words moved{"FONTCONFIG_FILE=" + (folder / "gone.conf").string(), program()};
  moved.insert(moved.end(), arguments.begin(), arguments.end());
  const Outcome outcome = run(moved, folder.path());
  EXPECT_FALSE(has(outcome.err, "Fontconfig"));
  EXPECT_EQ(outcome.json().at("state_hash"),
            eddyline(arguments, folder.path()).json().at("state_hash"));
}

} // namespace
} // namespace eddyline::test
