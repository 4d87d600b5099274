#include "sim/lattice/cpu/stepper.hpp"
#include "sim/lattice/cpu/stream_into.hpp"
#include "sim/lattice/device_moving_bodies.hpp"

namespace eddyline {
namespace {

/// Steps the cells round the moving bodies in vectors, as if only the fixed ones were there.
struct VectorRanges {
  /// Ranges that hold all the boxes, and stay apart when they grow by kWidestRim. There are none if
  /// single steps would be quicker, or if one would cross a periodic edge.
  static std::vector<CellRange> round(const MovingParts& moving) {
    const Grid& grid = moving.grid;
    std::vector<CellRange> ranges;
    const auto cells = [&] {
      std::int64_t sum = 0;
      for (const CellRange& range : ranges) {
        const CellRange mean = range.grown(kMoveSteps).within({0, 0, grid.nx, grid.ny});
        sum += std::int64_t{mean.width()} * mean.height();
      }
      return sum;
    };
    for (int part = 0; part < moving.count; ++part) {
      CellRange box = moving.placed[part].box;
      const auto joins = [&](const CellRange& other) {
        if (other.within(box.grown(2 * kWidestRim)).empty()) {
          return false;
        }
        box = {std::min(box.x0, other.x0), std::min(box.y0, other.y0), std::max(box.x1, other.x1),
               std::max(box.y1, other.y1)};
        return true;
      };
      while (std::erase_if(ranges, joins) > 0) {
      }
      ranges.push_back(box);
      const CellRange wide = box.grown(kWidestRim);
      if (2 * cells() > grid.cells() || (grid.periodic_x && (wide.x0 < 0 || wide.x1 > grid.nx)) ||
          (grid.periodic_y && (wide.y0 < 0 || wide.y1 > grid.ny))) {
        return {};
      }
    }
    return ranges;
  }

  template <class Real>
  static void step(const Geometry& geometry, const Pass<Real>& pass,
                   std::span<const CellRange> ranges, int more) {
    const Grid& grid = geometry.grid();
    for (const CellRange& range : ranges) {
      if (const CellRange cells = range.grown(more).within({0, 0, grid.nx, grid.ny});
          !cells.empty()) {
        cpu::step_range(geometry, pass, cells, pass.target_outflow);
      }
    }
  }
};

} // namespace

template <class Real>
std::unique_ptr<MovingBodies<Real>> make_moving_bodies(const CpuDevice& device,
                                                       const Geometry& geometry) {
  return std::make_unique<DeviceMovingBodies<CpuDevice, Real, VectorRanges>>(device, geometry);
}
template std::unique_ptr<MovingBodies<float>> make_moving_bodies(const CpuDevice&, const Geometry&);
template std::unique_ptr<MovingBodies<double>> make_moving_bodies(const CpuDevice&,
                                                                  const Geometry&);

} // namespace eddyline
