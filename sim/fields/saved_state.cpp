// The calls of Fields that read and write whole arrays, for checkpoints and for the hash.
#include "sim/fields/fields.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>

namespace eddyline {
namespace {

/// Visits these rows in bands, so that the host never holds more than a small part of an array.
template <class Visit> void in_bands(const DeviceRows& array, Rows rows, const Visit& visit) {
  const auto band = static_cast<int>(
      std::clamp<std::size_t>((std::size_t{32} << 20) / array.row_bytes(), 1, array.rows / 8 + 1));
  for (int y = rows.y0; y < rows.y1; y += band) {
    visit(Rows{y, y + band}.within(rows));
  }
}

std::vector<std::byte> download(const Device& device, const DeviceRows& array, Rows rows) {
  std::vector<std::byte> bytes(rows.count() * array.row_bytes());
  if (!bytes.empty()) {
    device.copy_runs(bytes.data(), array.run_bytes, array.row(rows.y0), array.pitch_bytes,
                     array.run_bytes, rows.count() * array.runs_per_row);
  }
  return bytes;
}

} // namespace

DeviceRows Fields::rows_of(StateArray array) const {
  const Grid& grid = flow_.geometry.grid();
  if (array == StateArray::watched) {
    return {watched_.velocities, ((grid.ny - 1) >> watched_.shift) + 1, watched_rows(),
            watched_.width * sizeof(Point)};
  }
  if (array == StateArray::averages) {
    return {averages_.data(), grid.ny, flow_.geometry.slab().own, grid.nx * sizeof(CellAverage)};
  }
  const BlockState state = flow_.block.state();
  return array == StateArray::populations ? state.populations : state.outflow;
}

std::vector<std::byte> Fields::read_band(const Band& band) const {
  const Questions::Asking asking(questions_, Question::state, std::span(&band, 1));
  const Communicator& ranks = flow_.device.communicator();
  const DeviceRows array = rows_of(band.array);
  std::vector<std::byte> bytes = download(flow_.device, array, band.rows.within(array.own));
  if (band.array != StateArray::outflow) {
    return ranks.size() > 1 ? ranks.join(bytes, false) : std::move(bytes);
  }
  // Every rank holds the whole of this array, but knows only the values of its own cells.
  const Grid& grid = flow_.geometry.grid();
  for (int side = 0; side < kSides; ++side) {
    for (int i = 0; i < (is_upright(side) ? grid.ny : grid.nx); ++i) {
      const auto [x, y] = edge_cell(grid.nx, grid.ny, side, i);
      if (!flow_.geometry.slab().own.contains(y)) {
        const std::size_t index = edge_index(grid.nx, grid.ny, side, x, y);
        std::memset(&bytes[index * sizeof(double)], 0, sizeof(double));
      }
    }
  }
  ranks.fill_in(std::span(bytes));
  return bytes;
}

void Fields::save(StateArray array,
                  const std::function<void(std::span<const std::byte>)>& write) const {
  const DeviceRows held = rows_of(array);
  in_bands(held, {0, held.rows}, [&](Rows rows) { write(read_band({array, rows})); });
}

std::size_t Fields::load(StateArray array, const ReadBand& read) {
  const DeviceRows held = rows_of(array);
  flow_.block.edit(WriteState([&](const BlockState& /*state*/) {
    in_bands(held, read ? held.own : Rows{}, [&](Rows rows) {
      std::vector<std::byte> bytes(rows.count() * held.row_bytes());
      read(rows, rows.y0 * held.row_bytes(), bytes);
      flow_.device.copy_runs(held.row(rows.y0), held.pitch_bytes, bytes.data(), held.run_bytes,
                             held.run_bytes, rows.count() * held.runs_per_row);
    });
  }));
  return held.rows * held.row_bytes();
}

std::string Fields::state_hash() const {
  const Questions::Asking asking(questions_, Question::hash);
  const Geometry& geometry = flow_.geometry;
  const Grid& grid = geometry.grid();
  const DeviceRows array = rows_of(StateArray::populations);
  const std::size_t real = array.run_bytes / grid.nx;
  std::vector<XXH64_hash_t> hashes;
  in_bands(array, array.own, [&](Rows rows) {
    std::vector<std::byte> bytes = download(flow_.device, array, rows);
    for (int y = rows.y0; y < rows.y1; ++y) {
      std::byte* row = &bytes[(y - rows.y0) * array.row_bytes()];
      for (int x = 0; x < grid.nx; ++x) {
        if (geometry.tile(grid.tile_at(x, y)) == nullptr) {
          x += kTileSide - 1;
        } else if (geometry.solid(x, y)) {
          for (std::size_t run = 0; run < array.runs_per_row; ++run) {
            std::memset(row + (run * array.run_bytes) + (x * real), 0, real);
          }
        }
      }
      hashes.push_back(XXH3_64bits(row, array.row_bytes()));
    }
  });
  hashes = flow_.device.communicator().join(hashes);
  return fmt::format("{:016x}", XXH3_64bits(hashes.data(), hashes.size() * sizeof(XXH64_hash_t)));
}

} // namespace eddyline
