// Bodies from DXF and SVG drawings.
#include "sim/formats/import/import.hpp"
#include "sim/scene/outline.hpp"
#include "tests/support/dxf.hpp"
#include "tests/support/flows.hpp"

#include <fmt/format.h>

namespace eddyline::test {
namespace {

class Drawings : public testing::Test {
protected:
  [[nodiscard]] Imported read(const std::string& text, const char* name = "part.dxf") const {
    return read_drawing(folder.write(name, text));
  }
  [[nodiscard]] std::string refusal(const std::string& text) const {
    return message_of([&] { (void)read(text); });
  }
  static std::string entities(const std::string& words, int units = 4) {
    return dxf_text(fmt::format(
        "0 SECTION 2 HEADER 9 $INSUNITS 70 {} 0 ENDSEC 0 SECTION 2 ENTITIES {} 0 ENDSEC", units,
        words));
  }
  /// Of each ring, in mm², from the smallest.
  static std::vector<double> areas(const Imported& drawing) {
    std::vector<double> all;
    for (const Ring& ring : drawing.rings()) {
      double twice = 0;
      for (std::size_t i = 0; i < ring.size(); ++i) {
        twice += cross(ring[i], ring[(i + 1) % ring.size()]);
      }
      all.push_back(std::abs(twice) * 5e5);
    }
    std::ranges::sort(all);
    return all;
  }

  Folder folder;
};

constexpr double kPi = std::numbers::pi;

TEST_F(Drawings, EveryKindOfCurveHasItsArea) {
  const Imported plate = read(dxf_text(kEveryEntity));
  const std::vector<double> exact{4 * kPi, 4 * kPi, 4 * kPi, 8 * kPi, 800 + (50 * kPi)};
  const std::vector<double> found = areas(plate);
  ASSERT_EQ(found.size(), exact.size());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    EXPECT_NEAR(found[i] / exact[i], 1, 1e-3) << i;
  }
  EXPECT_TRUE(plate.warnings().empty());
}

TEST_F(Drawings, KeepTheirUnits) {
  const std::string disc = "0 CIRCLE 10 0 20 0 40 1";
  EXPECT_NEAR(areas(read(entities(disc, 1))).at(0), kPi * 25.4 * 25.4, 2);
  EXPECT_NEAR(areas(read(entities(disc, 5))).at(0), kPi * 100, 0.3);
  const Imported bare = read(entities(disc, 0));
  EXPECT_NEAR(areas(bare).at(0), kPi, 0.01);
  EXPECT_TRUE(has(bare.warnings().at(0), "millimetres"));
}

TEST_F(Drawings, AnSvgKeepsItsMillimetresAndFillsThinOutlines) {
  const Imported part = read(
      "<svg xmlns='http://www.w3.org/2000/svg' width='80mm' height='40mm' viewBox='0 0 160 80'>"
      "<g fill='none' stroke='red' stroke-width='0.01'><rect x='20' y='10' width='60' height='20'/>"
      "<circle cx='40' cy='20' r='4'/></g></svg>",
      "part.svg");
  ASSERT_EQ(areas(part).size(), 2U);
  EXPECT_NEAR(areas(part)[0], 4 * kPi, 0.03);
  EXPECT_NEAR(areas(part)[1], 300, 0.01);
  EXPECT_LT(length(bounds_of(Outline{{}, part.rings()}).low - Vec2{0.01, 0.025}), 1e-6);
}

TEST_F(Drawings, AnOutlineThatIsDrawnTwiceCountsOnceAndAnOverlapIsNamed) {
  const auto square = [](int x) {
    return fmt::format("0 LWPOLYLINE 70 1 10 {0} 20 0 10 {1} 20 0 10 {1} 20 10 10 {0} 20 10 ", x,
                       x + 10);
  };
  const Imported twice =
      read(entities(square(0) + "0 LINE 10 0 20 0 11 10 21 0 0 LINE 10 10 20 0 11 10 21 10 "
                                "0 LINE 10 10 20 10 11 0 21 10 0 LINE 10 0 20 10 11 0 21 0"));
  ASSERT_EQ(twice.rings().size(), 1U);
  EXPECT_NEAR(areas(twice)[0], 100, 1e-6);
  EXPECT_EQ(read(entities(square(0) + "0 CIRCLE 10 5 20 5 40 5")).rings().size(), 2U);
  EXPECT_TRUE(read(entities(square(0) + square(10))).warnings().empty());
  EXPECT_EQ(read(entities(square(0) + square(5))).warnings().size(), 1U);
}

TEST_F(Drawings, AGapIsNamedWithItsPlace) {
  EXPECT_TRUE(has(refusal(entities("0 LINE 10 0 20 0 11 9 21 0 0 LINE 10 9 20 0 11 9 21 5 "
                                   "0 LINE 10 9 20 4.5 11 0 21 0")),
                  "gap of 0.5 mm from (9, 5) to (9, 4.5)"));
}

TEST_F(Drawings, OtherFormatsAndEndlessBlocksAreRefusedByName) {
  EXPECT_TRUE(has(refusal("AutoCAD Binary DXF\r\n\x1a"), "binary DXF"));
  EXPECT_TRUE(has(refusal("AC1032"), "DWG"));
  const std::string blocks =
      "0 SECTION 2 BLOCKS 0 BLOCK 2 A 10 0 20 0 {} 0 ENDBLK 0 ENDSEC "
      "0 SECTION 2 ENTITIES 0 INSERT 2 A 10 0 20 0 70 60000 71 60000 0 ENDSEC";
  const auto with = [&](const char* inside) {
    return dxf_text(fmt::format(fmt::runtime(blocks), inside));
  };
  EXPECT_TRUE(has(refusal(with("0 INSERT 2 A 10 0 20 0")), "holds itself"));
  EXPECT_TRUE(has(refusal(with("0 POINT 10 0 20 0")), "limit"));
}

TEST_F(Drawings, APipeThatLiesAlongTheRightEdgeDoesNotLeakThere) {
  const auto right_edge = [](const std::string& openings) {
    const std::string elbow = "body = [{ shape = 'drawing', inverted = true, outline = "
                              "[[[0, 0], [4, 0], [4, 3], [3, 3], [3, 1], [0, 1]]] }]\n";
    return parse_scene(elbow + openings, "scene").edges[kRight].type;
  };
  EXPECT_EQ(right_edge("opening = [{ from = [3, 3], to = [4, 3], type = 'outlet' }]"),
            EdgeType::wall);
  EXPECT_EQ(right_edge("opening = [{ from = [3, 3], to = [4, 3], speed = 1 }]"), EdgeType::outlet);
}

TEST_F(Drawings, ASavedSceneNeedsNoFile) {
  folder.write("part.dxf", dxf_text(kEveryEntity));
  const Scene scene =
      parse_scene("domain.size = [0.1, 0.05]\nbody = [{ shape = 'drawing', "
                  "file = 'part.dxf', offset = [0.02, 0.01], angle = 90, scale = 0.5 }]",
                  "scene", {}, folder.path());
  const Box box = bounds_of(scene.bodies.at(0));
  EXPECT_LT(length(box.low - Vec2{0.01, 0.01}) + length(box.high - Vec2{0.02, 0.035}), 1e-5);
  const std::string saved = format_scene(scene, folder.path());
  std::filesystem::remove(folder / "part.dxf");
  EXPECT_EQ(parse_scene(saved, "saved", {}, folder.path()), scene);
}

} // namespace
} // namespace eddyline::test
