#include "sim/core/error.hpp"
#include "sim/formats/import/import.hpp"
#include "sim/scene/outline.hpp"
#include "tests/support/program.hpp"

#include <fmt/format.h>

#include <numbers>

namespace eddyline::test {
namespace {

Imported airfoil(const Folder& folder, std::string_view text) {
  return read_airfoil(std::array{folder.write("wing.dat", text).string()});
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer files take several lines.
TEST(Airfoil, ReadsAsPeopleHaveIt) {
  const Folder folder;
  for (const std::string_view form :
       {"NACA 1 2412\n1 0\n.6 .1\n0.2 0.1\n0 0\n0.2 -.05\n0.6 -5.0E-02\n1.0 0.0",
        "\xEF\xBB\xBF# 30 "
        "30\r\n\r\n1\t0\r\n\r\n.6\t.1\r\n\r\n.2\t.1\r\n0\t0\r\n.2\t-.05\r\n.6\t-."
        "05\r\n\r\n1\t0\r\n\r\nProse, 2 lines.\r\n",
        "Lednicer\n4. 4.\n \n0 0\n.2 .1\n.6 .1\n1 0\n\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "no counts\n0 0\n.2 .1\n.6 .1\n1 0\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "per cent\n100.000 0.000\n60 10\n20 10\n0 0\n20 -5\n60 -5\n100 0\n",
        "MSES\n-2.0 3.0 -2.5 3.5\n1 0\n.6 .1\n.2 .1\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "printed\n1.0 ......\n1 (0.0)\n.6 .1\n.2 .1\n0 ....\n0 0\n.2 -.05\n.6 -.05\n1 0\n",
        "Name,A\nChord(mm),150\n,\nAirfoil "
        "surface,\nX(mm),Y(mm)\n150,0\n90,15\n30,15\n0,0\n30,-7.5\n"
        "90,-7.5\n150,0\n,\nCamber\tline,\nX(mm),Y(mm)\n0,0\n75,4\n150,0\n,\nChord "
        "line,\n0,0\n150,0\n",
        "x;y\n1;0\n0,6;0,1\n0,2;0,1\n0;0\n0,2;-0,05\n0,6;-0,05\n1;0\n",
        "x,y,z\n1,0,0\n.6,.1,0\n.2,.1,0\n0,0,0\n.2,-.05,0\n.6,-.05,0\n1,0,0\n",
        "Y(mm),X(mm),note\n0,1,a\n.1,.6,b\n.1,.2,c\n0,0,d\n-.05,.2,e\n-.05,.6,f\n0,1,g\n",
        "station upper lower\n0 0 0\n20 10 -5\n60 10 -5\n100 0 0\n"}) {
    const Imported imported = airfoil(folder, form);
    const Rings& rings = imported.rings();
    EXPECT_EQ(imported.warnings(), Words{}) << form;
    ASSERT_EQ(rings.size(), 1U) << form;
    EXPECT_EQ(rings[0].size(), 6U) << form;
    EXPECT_NEAR(std::abs(area_of(rings[0])), 0.105, 1e-12) << form;
    EXPECT_NEAR(bounds_of(rings[0]).high.y, 0.1, 1e-12) << form;
  }
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(Airfoil, ASideMayBeOneStraightLine) {
  const Folder folder;
  for (const std::string_view form :
       {"1 0\n.6 .1\n.2 .1\n0 0\n1 0\n", "0 0\n.2 .1\n.6 .1\n1 0\n0 0\n",
        "x,y_upper,y_lower\n0,0,0\n.2,.1,0\n.6,.1,0\n1,0,0\n",
        "x,y,zu,zl\n0,5,0,0\n.2,5,.1,0\n.6,5,.1,0\n1,5,0,0\n"}) {
    const Imported imported = airfoil(folder, form);
    EXPECT_EQ(imported.warnings(), Words{}) << form;
    EXPECT_NEAR(std::abs(area_of(imported.rings().at(0))), 0.07, 1e-12) << form;
  }
  const Imported diamond = airfoil(folder, "1 0\n.5 .05\n0 0\n.5 -.05\n");
  EXPECT_NEAR(std::abs(area_of(diamond.rings().at(0))), 0.05, 1e-12);
}

TEST(Airfoil, ElementsShareOneScale) {
  const Folder folder;
  const std::string main = "1 0\n.5 .1\n0 0\n.5 -.1\n1 0\n";
  const std::string flap = "2 -.2\n1.6 0\n1.2 -.1\n1.6 -.2\n1.98 -.21\n";
  const Imported apart =
      read_airfoil(std::array{folder.write("a", main).string(), folder.write("b", flap).string()});
  ASSERT_EQ(apart.rings().size(), 2U);
  EXPECT_EQ(apart.rings()[1][0], (Vec2{1, -0.1}));
  EXPECT_EQ(apart.warnings(), Words{});
  for (const std::string divider : {"# Flap at 30\n", "Flap 2\n", "\n", "999.0 999.0\n", ""}) {
    EXPECT_EQ(airfoil(folder, fmt::format("{}{}{}", main, divider, flap)), apart) << divider;
  }
}

TEST(Airfoil, FaultsAreNamed) {
  const Folder folder;
  const auto refusal = [&](std::string_view text) {
    return message_of<InputError>([&] { airfoil(folder, text); });
  };
  EXPECT_TRUE(has(refusal("just words\n"), "not an airfoil"));
  EXPECT_TRUE(has(refusal("0 0\n.2 .1\n.6 .1\n1 0\n"),
                  "wing.dat:4: the points up to here do not go round"));
  EXPECT_TRUE(
      has(refusal("1 0\n.6 .1\n.2 O.1\n0 0\n.2 -.1\n1 0\n"), "wing.dat:3: expected x and y"));
  EXPECT_TRUE(
      has(refusal("9 9\n0 0\n.2 .1\n.6 .1\n1 0\n0 0\n"), "promises 9 and 9 points, but 5 follow"));
  EXPECT_TRUE(has(refusal(std::string(5 << 20, '\n')), "4 MiB"));
}

/// A cambered section of 17 points, from the trailing edge over the top and back.
Vec2 section_point(int i) {
  const double angle = std::numbers::pi * i / 8;
  const double x = (1 + std::cos(angle)) / 2;
  return {x, (0.1 * std::sin(angle) * (1.1 - x)) + (0.1 * x * (1 - x))};
}

/// Each row is `pattern`, with the fields {0}: x, {1}: y, {2}: an index that skips, and for a table
/// of both sides, {3}: the lower y.
std::string table(std::string text, std::string_view pattern, int rows = 17, double scale = 1) {
  for (int i = 0; i < rows; ++i) {
    const Vec2 point = section_point(i) * scale;
    text += fmt::format(fmt::runtime(pattern), point.x, point.y, (2 * i) + (i / 5) + 1,
                        section_point(16 - i).y * scale);
    text += '\n';
  }
  return text;
}

constexpr std::string_view kPlainRow = "{0:.5f} {1:.5f}";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The plain table, with another text on one line.
std::string with_line(int line, std::string_view text) {
  const std::string plain = table("", kPlainRow);
  return plain.substr(0, table("", kPlainRow, line - 1).size()) + std::string(text) + "\n" +
         plain.substr(table("", kPlainRow, std::min(line, 17)).size());
}

void expect_section(const Imported& imported) {
  ASSERT_EQ(imported.rings().size(), 1U);
  const Ring& ring = imported.rings()[0];
  EXPECT_EQ(ring.size(), 16U);
  for (int i = 0; i < 16; ++i) {
    EXPECT_TRUE(std::ranges::any_of(ring, [&](Vec2 point) {
      return length(point - section_point(i)) < 1e-5;
    })) << i;
  }
}

TEST(Airfoil, ColumnsAreFoundByTheirHeadingOrTheirValues) {
  const Folder folder;
  // At a chord of 1500, only x from 1000 up starts with a 1.
  const std::string thousands =
      replaced(table("X(mm),Y(mm),Z(mm)\n", "\"{0:.2f}\",{1:.2f},0", 17, 1500), "\n\"1", "\n\"1,");
  const std::string german =
      replaced(replaced(table("x;y\n", "{0:.2f};{1:.2f}", 17, 1500), ".", ","), "\n1", "\n1.");
  for (const std::string& form :
       {table(",x,y\n", "{2},{0:.5f},{1:.5f}"), table("", "{2} {0:.5f} {1:.5f}"),
        table("y,x,\n", "{1:.5f},{0:.5f},{2}"), table("x y\n", "{2} {0:.5f} {1:.5f}"),
        table("X,Y,Z\n", "{0:.5f},0,{1:.5f}"),
        table("Z\tY\tX\nmm\tmm\tmm\n", "{1:.5f}\t{0:.5f}\t250"),
        table("# y x\n", "{1:.5f} {0:.5f}"), table("Y (mm)  X (mm)\n", "{1:.5f} {0:.5f}"),
        table("x,cp,y,note\n", "{0:.5f},{3:.5f},{1:.5f},"),
        table("xu yu xl yl\n", "{0:.5f} {1:.5f} {0:.5f} {3:.5f}", 9),
        table("", "{0:.5f} {1:.5f} {0:.5f} {3:.5f}", 9),
        table("x/c;y upper;y lower\n", "{0:.5f};{1:.5f};{3:.5f}", 9), table("63 412\n", kPlainRow),
        table("0012 12\n", kPlainRow),
        table("18 NumCoords ! with the pivot\n! pivot\n0.25 0.0\n! outline\n", kPlainRow),
        replaced(table("", kPlainRow), "-", "\u2212"), "A title, 2026\n" + thousands, german}) {
    SCOPED_TRACE(form);
    const Imported imported = airfoil(folder, form);
    expect_section(imported);
    EXPECT_EQ(imported.warnings(), Words{});
  }
}

TEST(Airfoil, NoRowIsDroppedInSilence) {
  const Folder folder;
  const std::vector<std::pair<std::string, std::string>> refused{
      {with_line(5, "O.50000 0.08500"), "wing.dat:5: expected x and y"},
      {with_line(1, "l.00000 0.00000"), "wing.dat:1: expected x and y"},
      {with_line(17, "#N/A 0.00000"), "wing.dat:17: expected x and y"},
      {with_line(5, "half 0.08500"), "wing.dat:5: expected x and y"},
      {with_line(5, "0.50000"), "wing.dat:5: expected x and y"},
      {with_line(5, "0,50000 0,08500"), "wing.dat:5: expected x and y"},
      {with_line(5, "0. 50000 0.08500"), "wing.dat:5: expected x and y"},
      {with_line(18, "100.0 0.0"), "wing.dat:18: the point (100, 0) lies apart"},
      {with_line(5, "50.0 8.5"), "wing.dat:5: the point (50, 8.5) lies apart"},
      {with_line(18, "1.5 0.0"), "wing.dat:18: the point (1.5, 0) lies apart"},
      {with_line(5, "0.50000 -0.3"), "wing.dat:5: the outline crosses itself"},
      {table("x,y,z\n", "{0:.5f},{1:.5f} m,{3:.5f}"), "wing.dat:2: expected a number for y"},
      {table("x Cp\n", kPlainRow), "wing.dat:1: the heading says that the columns are x, cp"},
      {table("x,camber,thickness\n", "{0:.5f},{1:.5f},{3:.5f}", 9), "wing.dat:1: the heading says"},
      {"1 0\n.6 .1\n.2 .1\n0 0\n.2 (.05)\n.6 (.05)\n1 0\n", "wing.dat:5: a number in brackets"}};
  for (const auto& [text, message] : refused) {
    EXPECT_TRUE(has(message_of<InputError>([&] { airfoil(folder, text); }), message)) << text;
  }
  const std::vector<std::pair<std::string, std::string>> warned{
      {table("0.25 0.0\n", kPlainRow), "wing.dat:1: the point (0.25, 0) is not on the outline"},
      {with_line(1, "one 0.00000"), "wing.dat:1: \"one 0.00000\" is not a row"},
      {with_line(5, "0.50000 0.85000"), "wing.dat:5: the point (0.5, 0.85) makes a spike"},
      {table("", kPlainRow, 15), "wing.dat:15: the outline ends at"}};
  for (const auto& [text, message] : warned) {
    const Words warnings = airfoil(folder, text).warnings();
    ASSERT_EQ(warnings.size(), 1U) << text;
    EXPECT_TRUE(has(warnings[0], message));
  }
  expect_section(airfoil(folder, warned[0].first));
}

TEST(Airfoil, OverlappingOutlinesAreUnitedWithAWarning) {
  const Folder folder;
  const std::string nose = "0.6 0.07\n0.2 0.08\n0 0\n0.2 -0.05\n0.6 -0.03\n";
  const std::string up = "1 0\n" + nose + "1 0\n";
  const double area = area_of(airfoil(folder, up).rings()[0]);
  // The lowered flap adds the triangle between the two lower sides, less the notch between the
  // tips.
  const std::vector<std::pair<std::string, double>> unions{
      {up + "\nflap down\n1 -0.02\n" + nose + "1 -0.02\n", area + (0.004 * (1 - (1.0 / 6)))},
      {up + up, area},
      {up + "\n.4 0\n.3 .01\n.2 0\n.3 -.01\n.4 0\n", area}};
  for (const auto& [text, expected] : unions) {
    const Airfoil wing{"0012", 1, {}, 0, {}, airfoil(folder, text)};
    ASSERT_EQ(wing.section.rings().size(), 1U) << text;
    EXPECT_NEAR(std::abs(area_of(wing.section.rings()[0])), expected, 1e-3 * expected) << text;
    EXPECT_TRUE(encloses(wing.section.rings(), {0.3, 0}));
    EXPECT_TRUE(has(import_warnings(wing).at(0), "wing.dat: outlines overlap"));
  }
}

} // namespace
} // namespace eddyline::test
