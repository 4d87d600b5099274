// Many small tunnels side by side, beside one of them alone.
#include "sim/run/batch.hpp"
#include "app/cli/bench/parts.hpp"

namespace eddyline::bench {

void measure_batch(const Options& options, const SharedDevice& device, Json& json) {
  struct Member {
    Simulation simulation;
    Monitor monitor{simulation};
  };
  const Scene scene = tunnel(options, *device, 256, 128);
  const int steps = device->kind() == DeviceKind::cuda ? 2048 : 128;
  const double cells = updates_per_step(lay_out_levels(scene));
  Json& report = json["batch"] = {{"cells", {scene.domain.nx, scene.domain.ny}}};
  for (const std::size_t count : {1, 8, 64}) {
    const int lanes = lanes_for(*device, scene, count);
    std::vector<std::unique_ptr<Member>> members(count);
    for (auto& member : members) {
      member.reset(new Member{{scene, device->sibling(lanes)}});
    }
    const auto step_all = [&] {
      in_lanes(*device, lanes, count,
               [&](std::size_t i) { Schedule(members[i]->monitor).advance(steps); });
    };
    report["cases"].push_back(
        {{"name", count > 1 ? fmt::format("{} tunnels", count) : "one tunnel"},
         {"mlups", rate_of(step_all, options.seconds) * double(count) * cells * steps / 1e6},
         {"bytes_per_cell", double(members[0]->simulation.levels().bytes()) / cells}});
  }
}

void print_batch(const Json& json) { print_cases(json["batch"], "a batch", "x one"); }

} // namespace eddyline::bench
