#include "sim/run/given_flow.hpp"

#include "sim/core/error.hpp"
#include "sim/lattice/scalar_edits.hpp"

#include <fmt/format.h>

namespace eddyline {
namespace {

template <class Real>
std::vector<SeamSample<Real>> samples_of_flow(const Scene& scene, const Units& units,
                                              const GivenFlow& flow) {
  const int nx = scene.domain.nx;
  const int ny = scene.domain.ny;
  const auto velocity = [&](int x, int y) {
    const std::size_t i =
        2 * ((std::size_t(std::clamp(y, 0, ny - 1)) * nx) + std::clamp(x, 0, nx - 1));
    return Vec2{flow.velocity[i], flow.velocity[i + 1]} / units.speed();
  };
  const StillPressure still = still_pressure(scene, 0);
  std::vector<SeamSample<Real>> samples;
  for (int y = 0; y < ny; ++y) {
    for (int x = 0; x < nx; ++x) {
      const Vec2 along_x =
          (velocity(x + 1, y) - velocity(x - 1, y)) / (x > 0 && x < nx - 1 ? 2 : 1);
      const Vec2 along_y =
          (velocity(x, y + 1) - velocity(x, y - 1)) / (y > 0 && y < ny - 1 ? 2 : 1);
      const double excess = flow.pressure.empty()
                                ? 0
                                : flow.pressure[samples.size()] -
                                      still.at(to_metres({double(x), double(y)}, units.length()));
      samples.push_back({Real(excess / units.pressure()), Real(velocity(x, y).x),
                         Real(velocity(x, y).y), Real((along_x.x - along_y.y) / 2),
                         Real(along_y.x + along_x.y), Footing::clear});
    }
  }
  return samples;
}

template <class Real>
void write_arrays(const Scene& scene, const Units& units, const GivenFlow& flow,
                  const Device& device, const Level& domain) {
  const Band cells(domain.layout.core);
  for (const auto& [scalar, values] : {std::pair{kHeat, flow.temperature}, {kDye, flow.dye}}) {
    if (!values.empty()) {
      const double zero = scalar == kHeat ? heat_of(scene).start : 0;
      std::vector<ScalarSample<Real>> samples(values.size());
      std::ranges::transform(values, samples.begin(), [&](double value) {
        return ScalarSample<Real>{{Real(value - zero), 0, 0}, kFluidMaterial};
      });
      const Buffer<ScalarSample<Real>> sent(device, samples);
      domain.block->edit(ScalarEdit(WriteScalar{scalar, WriteCells{cells, sent.data(), {}, true}}));
      device.finish();
    }
  }
  if (!flow.velocity.empty()) {
    const Buffer<SeamSample<Real>> sent(device, samples_of_flow<Real>(scene, units, flow));
    domain.block->edit(WriteCells{cells, sent.data()});
    domain.block->edit(SetPressure{nullptr, 1}); // The outlets take note of the new flow.
    device.finish();
  }
}

} // namespace

double check_given_flow(const Scene& scene, const GivenFlow& flow) {
  const auto check = [&](std::span<const double> values, const char* name, int components,
                         const char* lacking) {
    if (!values.empty() && lacking != nullptr) {
      throw InputError(fmt::format("a {} to start from needs {}", name, lacking));
    }
    if (!values.empty() &&
        values.size() != std::size_t(components) * scene.domain.nx * scene.domain.ny) {
      throw InputError(fmt::format("the {} needs {} for each of the {} rows and {} columns", name,
                                   components > 1 ? "two values" : "a value", scene.domain.ny,
                                   scene.domain.nx));
    }
    if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e15; })) {
      throw InputError(fmt::format("the {} has a value that is not finite, or is too large", name));
    }
  };
  check(flow.velocity, "velocity", 2, scene.second_fluid ? "a scene with one fluid" : nullptr);
  check(flow.pressure, "pressure", 1, flow.velocity.empty() ? "a velocity too" : nullptr);
  check(flow.temperature, "temperature", 1, scene.heat ? nullptr : "a scene with [heat]");
  check(flow.dye, "dye", 1, scene.dye ? nullptr : "a scene with [dye]");
  double fastest = 0;
  for (std::size_t i = 0; i < flow.velocity.size(); i += 2) {
    fastest = std::max(fastest, std::hypot(flow.velocity[i], flow.velocity[i + 1]));
  }
  if (fastest * scene.lattice.speed.value_or(0) > 0.4 * scene.reference.speed) {
    throw InputError(fmt::format(
        "a speed of {:.4g} m/s is too high for lattice.speed; leave that key out", fastest));
  }
  return fastest;
}

void write_given_flow(const Scene& scene, const Units& units, const GivenFlow& flow,
                      const Device& device, Levels& levels) {
  (scene.precision() == Precision::fp64 ? write_arrays<double> : write_arrays<float>)(scene, units,
                                                                                      flow, device,
                                                                                      levels[0]);
  levels.fill_finer();
}

} // namespace eddyline
