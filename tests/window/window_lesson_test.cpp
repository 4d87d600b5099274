// A lesson in numerical methods, in the real window.
#include "tests/support/window.hpp"

namespace eddyline::test {
namespace {

class WindowLesson : public Window {
protected:
  WindowLesson() { size = "1280x800"; }

  /// Saves a plot, and returns the lines of its CSV.
  [[nodiscard]] Words numbers_of(const std::string& plot, const std::string& file) const {
    click({plot + ".Save"});
    type(file);
    EXPECT_TRUE(says(file));
    std::istringstream text(contents(folder / file));
    Words lines;
    for (std::string line; std::getline(text, line);) {
      lines.push_back(line);
    }
    return lines;
  }
};

TEST_F(WindowLesson, GoesFromAWholeCurveToTheLatticeItself) {
  open({"--set", "body=[{shape='circle',center=[0.6,0.5],radius=0.1}]", "--set",
        "poisson.tolerance=1e-4"});
  drive("key space");
  click({"tab.Poisson", "poisson.pressure", "Plot residual", "poisson.method", "sor"});
  ASSERT_TRUE(shows("poisson.omega"));
  drive("sleep 1");
  ASSERT_TRUE(shows("converged"));
  const Words curve = numbers_of("residual", "sor.csv");
  EXPECT_GT(curve.size(), 100U);
  EXPECT_EQ(curve.at(1), "0,1");

  click({"page.Smooth", "Smoothing"});
  fill_in("Wavelength", "4");
  click({"Add noise", "One sweep", "One sweep", "One sweep"});
  EXPECT_EQ(numbers_of("residual", "sweeps.csv").size(), 5U);

  click({"residual.×", "page.Race", "Start the race"});
  ASSERT_TRUE(says("The race is over."));
  EXPECT_TRUE(has(numbers_of("race time", "race.csv").at(0), "v-cycle"));

  click({"tab.Lattice", "Zoom to the cells", "Stream", "Update", "Collide", "Time the schemes"});
  EXPECT_TRUE(shows("same bits"));
  EXPECT_EQ(save_and_quit().poisson.method, Method::sor);
}

} // namespace
} // namespace eddyline::test
