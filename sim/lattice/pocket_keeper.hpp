// Interpolation at a curved wall gains or loses a trace of mass. In a sealed pocket of fluid, that
// would make the pressure drift.
#pragma once

#include "sim/bodies/components.hpp"
#include "sim/device/atomic.hpp"
#include "sim/device/buffer.hpp"
#include "sim/lattice/lattice.hpp"

#include <bit>

namespace eddyline {

template <class Visit>
EDDY_INLINE void for_cells_in_row(const PocketPart& part, int row, const Visit& visit) {
  for (int i = 0; i < kTileSide; ++i) {
    if (((part.rows[row] >> i) & 1) != 0) {
      visit(part.x0 + i, part.y0 + row);
    }
  }
}

template <class Real> struct SumPocketDensity {
  StoredCells<Real> field;
  const PocketPart* parts;
  double per_unit;
  long long* sums;

  EDDY_INLINE void operator()(int row, int part) const {
    double sum = 0;
    for_cells_in_row(parts[part], row,
                     [&](int x, int y) { sum += double(field.flow(x, y).density); });
    add_rounded(sums[parts[part].pocket], sum * per_unit);
  }
};

/// With the incompressible equilibrium, adding one density to a whole pocket changes no velocity.
template <class Real> struct AddPocketDensity {
  StoredCells<Real> field;
  const PocketPart* parts;
  const double* densities;

  EDDY_INLINE void operator()(int row, int part) const {
    const auto density = Real(densities[parts[part].pocket]);
    for_cells_in_row(parts[part], row,
                     [&](int x, int y) { field.add_flow(x, y, {density, 0, 0}); });
  }
};

template <class DeviceType> class PocketKeeper {
public:
  explicit PocketKeeper(const DeviceType& device) : device_(&device) {}

  void assign(const SealedPockets& pockets) {
    parts_.assign(pockets.parts);
    part_count_ = static_cast<int>(pockets.parts.size());
    cells_ = pockets.cells;
    sums_.reserve(cells_.size());
  }
  [[nodiscard]] bool empty() const { return cells_.empty(); }
  [[nodiscard]] std::size_t bytes() const { return parts_.bytes(); }

  /// Brings each pocket's mean density back to that of fluid at rest. The sums are in fixed point,
  /// so that their order cannot matter. No mean density may be above `magnitude`.
  template <class Real> void restore_mass(const StoredCells<Real>& field, double magnitude) {
    if (cells_.empty()) {
      return;
    }
    const auto most = static_cast<std::uint64_t>(std::ranges::max(cells_));
    const double unit =
        magnitude * double(std::bit_ceil(std::max<std::uint64_t>(most, 1024))) / 0x1p62;
    std::vector<std::int64_t> sums(cells_.size());
    sums_.clear();
    device_->for_each("sum pockets", kTileSide, part_count_,
                      SumPocketDensity<Real>{field, parts_.data(), 1 / unit, sums_.data()});
    device_->copy(sums.data(), sums_.data(), std::span(sums).size_bytes());
    device_->communicator().add(sums);
    std::vector<double> densities(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      densities[i] = -double(sums[i]) * unit / double(cells_[i]);
    }
    densities_.assign(densities);
    device_->for_each("restore pockets", kTileSide, part_count_,
                      AddPocketDensity<Real>{field, parts_.data(), densities_.data()});
  }

private:
  const DeviceType* device_;
  Buffer<PocketPart> parts_{*device_};
  int part_count_ = 0;
  std::vector<std::int64_t> cells_;
  Buffer<long long> sums_{*device_};
  Buffer<double> densities_{*device_};
};

} // namespace eddyline
