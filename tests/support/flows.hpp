// Scenes and fixtures that many tests share.
#pragma once

#include "sim/formats/scene/scene_file.hpp"
#include "sim/run/schedule.hpp"

#include <gtest/gtest.h>

#include <random>

namespace eddyline::test {

/// Null where there is no GPU.
std::shared_ptr<Device> gpu();

/// Runs each test on both devices, and reports it skipped on a GPU that is not there.
class OnEachDevice : public testing::TestWithParam<DeviceKind> {
protected:
  void SetUp() override;
  [[nodiscard]] Simulation start(const Scene& scene) const { return {scene, device_}; }
  [[nodiscard]] const std::shared_ptr<Device>& device() const { return device_; }

private:
  std::shared_ptr<Device> device_;
};

/// The last two arguments of INSTANTIATE_TEST_SUITE_P for such a suite.
inline auto each_device() { return testing::Values(DeviceKind::cpu, DeviceKind::cuda); }
inline std::string device_name(const testing::TestParamInfo<DeviceKind>& test) {
  return std::string(name_of(test.param));
}

/// A box of walls whose cells are one metre, and whose reference speed is 1 m/s.
Scene box(int nx, int ny, double reynolds = 20);
/// The same with an inlet, an outlet and slip walls.
Scene tunnel(int nx, int ny, double reynolds = 20);
Edge edge_of(EdgeType type);
Scene built_in(std::string_view name, const std::vector<std::string>& overrides = {});
/// The scene's bodies on its grid.
Geometry drawn(const Scene& scene);

/// Draws from the generator alone, so that a seed means the same with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : random_(seed) {}
  double between(double low, double high) {
    return low + ((high - low) * double(random_()) / 0x1p32);
  }
  int below(int count) { return static_cast<int>(random_() % count); }
  /// Any shape, in or near the scene's domain. Some are thinner than a cell, and some erase.
  Body body(const Scene& scene, const std::string& name);
  Cut cut(const Scene& scene);
  void edges(Scene& scene);
  /// Adds openings on the edges and on a new body. With `timed`, some values change with time.
  void ports(Scene& scene, bool timed = true);
  /// Switches on heat, dye or both, and gives every kind of rule for them.
  void scalars(Scene& scene);
  /// Adds a second fluid with every kind of rule for it, and takes out what does not go with it.
  void fluids(Scene& scene);
  /// Adds bodies that move in every way, and takes out what does not go with them.
  void motion(Scene& scene);

private:
  std::mt19937 random_;
};

/// Every cell's density and velocity, in lattice units, row by row. Solid cells are zero.
std::vector<Moments<double>> all_cells(const Simulation& simulation);
/// Sets one cell's populations. The simulation must be in FP32.
void set_cell(Simulation& simulation, int x, int y, const Populations<float>& f);

/// A running maximum that keeps a NaN.
inline void keep_largest(double& largest, double value) {
  largest = std::isnan(largest) || value <= largest ? largest : value;
}

/// A new folder that is removed afterwards.
class Folder {
public:
  Folder();
  Folder(const Folder&) = delete;
  Folder(Folder&&) = delete;
  Folder& operator=(const Folder&) = delete;
  Folder& operator=(Folder&&) = delete;
  ~Folder();

  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Writes a file that can also be run, and returns its path.
  std::filesystem::path write(const std::string& name, std::string_view text) const;

private:
  std::filesystem::path path_;
};

std::string contents(const std::filesystem::path& file);

/// The message of the exception that `work` throws, or nothing.
template <class Error = std::exception, class Work> std::string message_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

testing::AssertionResult has(std::string_view text, std::string_view part);

} // namespace eddyline::test
