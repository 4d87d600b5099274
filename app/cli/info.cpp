#include "app/cli/options.hpp"
#include "app/results/json.hpp"
#include "render/field_texture.hpp"
#include "render/headless_context.hpp"
#include "sim/core/error.hpp"
#include "sim/run/capacity.hpp"

#include <cstdlib>

namespace eddyline {
namespace {

Json describe(const Device& device) {
  Scene square;
  square.domain.size = {1, 1};
  const std::size_t free = device.free_bytes();
  Json json{{"name", device.name()}, {"free_bytes", free}};
  for (const Precision precision : {Precision::fp32, Precision::fp64}) {
    square.lattice.precision = precision;
    const Scene::Domain fits = largest_that_fits(square, free).domain;
    json["largest_grid"][std::string(name_of(precision))] = {fits.nx, fits.ny};
  }
  return json;
}

/// Sends a real picture through the display path: only a trial shows whether interop works.
Json try_display(const std::shared_ptr<Device>& device) {
  Json json{{"window",
             secure_getenv("DISPLAY") != nullptr || secure_getenv("WAYLAND_DISPLAY") != nullptr}};
  try {
    const HeadlessContext context;
    Scene scene;
    scene.domain = {{1, 1}, 16, 16};
    DisplayPath path;
    const Simulation simulation(scene, device);
    FieldTexture texture;
    Delivery delivery(path, *device);
    texture.update(delivery, simulation, Field{}, {0, 0, 1, 16, 16});
    delivery.finish();
    json.update(
        {{"opengl", gl::renderer_name()}, {"path", path.name(*device)}, {"problem", path.notice}});
  } catch (const std::runtime_error& error) {
    json.update({{"opengl", nullptr}, {"path", nullptr}, {"problem", error.what()}});
  }
  return json;
}

void print_device(std::string_view label, const Json& device) {
  if (device.contains("problem")) {
    fmt::print("{:<10}not available: {}\n", label, device["problem"].get<std::string>());
    return;
  }
  const auto side = [&](const char* precision) {
    return device["largest_grid"][precision][0].get<int>();
  };
  fmt::print("{0:<10}{1}\n{2:<10}{3} free; the largest square grid is {4}x{4} in FP32 and {5}x{5} "
             "in FP64\n",
             label, device["name"].get<std::string>(), "",
             format_bytes(device["free_bytes"].get<double>()), side("fp32"), side("fp64"));
}

} // namespace

int info_command(const Options& options) {
  std::shared_ptr<Device> device = open_cpu();
  Json json{{"version", EDDYLINE_VERSION}, {"cpu", describe(*device)}};
  try {
    const std::shared_ptr<Device> gpu = open_cuda();
    json["cuda"] = describe(*gpu);
    device = options.backend == DeviceKind::cpu ? device : gpu;
  } catch (const InputError& error) {
    json["cuda"] = {{"problem", error.what()}};
  }
  json["backend"] = name_of(device->kind());
  const Json& display = json["display"] = try_display(device);
  if (options.json) {
    print_json(json);
    return kDone;
  }
  fmt::print("Eddyline {}, back end {}\n", EDDYLINE_VERSION, name_of(device->kind()));
  print_device("CUDA", json["cuda"]);
  print_device("CPU", json["cpu"]);
  fmt::print("{:<10}{}\n", "Window",
             display["window"].get<bool>() ? "a display is set" : "no display; use `eddyline run`");
  if (!display["opengl"].is_null()) {
    fmt::print("{:<10}{}; display path: {}\n", "OpenGL", display["opengl"].get<std::string>(),
               display["path"].get<std::string>());
  }
  if (const auto problem = display["problem"].get<std::string>(); !problem.empty()) {
    fmt::print("{:<10}{}\n", "", problem);
  }
  return kDone;
}

} // namespace eddyline
