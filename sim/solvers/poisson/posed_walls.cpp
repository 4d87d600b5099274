#include "sim/solvers/poisson/posed_walls.hpp"

namespace eddyline {

PosedWalls::PosedWalls(const Flow& flow) : geometry(flow.geometry), slots(geometry.slot_count()) {
  const BodiesNow now = flow.moving_bodies();
  const CellRange& core = flow.levels[0].layout.core;
  for (const int tile : geometry.update(posed(flow.scene, now.poses), &flow.geometry)) {
    const CellRange cells = geometry.grid().cells_of(tile);
    for (int y = cells.y0; y < cells.y1; ++y) {
      for (int x = cells.x0; x < cells.x1; ++x) {
        const WallCell* wall = geometry.wall_at(x, y);
        const WallCell* fixed = flow.geometry.wall_at(x, y);
        if (geometry.solid(x, y)) {
          changed.push_back({{x, y}, kSolidCell});
        } else if (wall != nullptr && (fixed == nullptr || *wall != *fixed) &&
                   records.size() < kMostMovingCells) {
          changed.push_back({{x, y}, CellCode(kFirstMovingCell + records.size())});
          WallCell& record = records.emplace_back(*wall);
          record.x += core.x0;
          record.y += core.y0;
        }
      }
    }
  }
  const Vec2 corner{double(core.x0), double(core.y0)};
  for (std::size_t i = 0; i < flow.scene.bodies.size(); ++i) {
    if (const auto found = now.rates.find(flow.scene.bodies[i].name); found != now.rates.end()) {
      const auto& [pivot, velocity, acceleration] = found->second;
      slots[geometry.slot_of(i)] = {
          true, {pivot + corner, velocity, acceleration}, geometry.body(i).middle + corner};
    }
  }
}

} // namespace eddyline
