// The pressure's equation has a wall wherever a moving body now is. The host draws those bodies as
// fixed ones for each solve. This also serves where they move on a finer level than the domain's.
#pragma once

#include "sim/lattice/flow.hpp"

namespace eddyline {

struct PosedWalls {
  explicit PosedWalls(const Flow& flow);

  struct Changed {
    Cell cell;
    CellCode code;
  };
  /// Places are in the cells of the domain's block, as those of its own walls are.
  struct Slot {
    bool moves = false;
    BodyRates rates{};
    Vec2 middle{}; ///< See BodyMotion.
  };

  Geometry geometry;            ///< The domain's walls, fixed and moving.
  std::vector<Changed> changed; ///< The cells that the moving ones change.
  std::vector<WallCell> records;
  std::vector<Slot> slots;
};

/// Draws PosedWalls over the fixed walls of a view.
template <class DeviceType> class PosedView {
public:
  explicit PosedView(const DeviceType& device) : device_(&device) {}

  /// The result is valid until the next call.
  template <class Real> FlowView<Real> draw(FlowView<Real> flow, const PosedWalls& posed) {
    changed_.assign(posed.changed);
    records_.assign(posed.records);
    slots_.assign(posed.slots);
    const CellCode* first = flow.walls.codes_from(0, 0);
    const auto cells = std::size_t(
        flow.walls.codes_from(flow.boundaries.nx, flow.boundaries.ny - 1) - flow.walls.codes);
    codes_.reserve(cells);
    const std::ptrdiff_t skipped = first - flow.walls.codes;
    device_->queue_copy(codes_.data() + skipped, first, (cells - skipped) * sizeof(CellCode));
    for_each_index(*device_, "draw moving walls", static_cast<int>(posed.changed.size()),
                   SetCodes{changed_.data(), codes_.data() + skipped, flow.walls.pitch});
    bodies_.reserve(posed.slots.size() * sizeof(BodyMotion<Real>));
    auto* bodies = reinterpret_cast<BodyMotion<Real>*>(bodies_.data());
    for_each_index(*device_, "speeds of moving walls", static_cast<int>(posed.slots.size()),
                   SetSpeeds<Real>{slots_.data(), flow.boundaries.bodies, bodies});
    flow.walls.codes = codes_.data();
    flow.walls.moving = records_.data();
    flow.boundaries.bodies = bodies;
    return flow;
  }
  [[nodiscard]] const PosedWalls::Slot* slots() const { return slots_.data(); }
  [[nodiscard]] std::size_t bytes() const {
    return codes_.bytes() + changed_.bytes() + records_.bytes();
  }

  struct SetCodes {
    const PosedWalls::Changed* changed;
    CellCode* codes;
    int pitch;
    EDDY_INLINE void operator()(int i) const {
      codes[(std::ptrdiff_t{changed[i].cell.y} * pitch) + changed[i].cell.x] = changed[i].code;
    }
  };

  template <class Real> struct SetSpeeds {
    const PosedWalls::Slot* slots;
    const BodyMotion<Real>* given;
    BodyMotion<Real>* out;
    EDDY_INLINE void operator()(int i) const {
      out[i] = given[i];
      if (const PosedWalls::Slot& slot = slots[i]; slot.moves) {
        out[i].follow(slot.rates.pivot, slot.middle, slot.rates.velocity.linear(),
                      slot.rates.velocity.turn);
      }
    }
  };

private:
  const DeviceType* device_;
  Buffer<PosedWalls::Changed> changed_{*device_};
  Buffer<WallCell> records_{*device_};
  Buffer<PosedWalls::Slot> slots_{*device_};
  Buffer<CellCode> codes_{*device_};
  Buffer<std::byte> bodies_{*device_};
};

} // namespace eddyline
