// The part of Simulation that reads the flow of the whole domain, whichever ranks hold it.
#include "sim/run/simulation.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace eddyline {
namespace {

template <class T> std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

/// `fill(lines, out, where)` writes `width` values for each of some lines. Each rank fills its
/// own, and rank 0 gets them all.
template <class T, class Fill>
void collect(const Machine& machine, Rows own, std::size_t width, T* out, Memory where,
             const Fill& fill) {
  if (machine.communicator().size() == 1) {
    fill(own, out, where);
    return;
  }
  std::vector<T> values(width * own.count());
  if (!values.empty()) {
    fill(own, values.data(), Memory::host);
  }
  values = machine.communicator().join(values, false);
  machine.copy(out, values.data(), values.size() * sizeof(T));
}

template <class T, class Fill>
void collect_window(const Simulation& simulation, const ViewWindow& window, T* out, Memory where,
                    const Fill& fill) {
  const Slab& slab = simulation.geometry().slab();
  Rows own = slab.own.every(window.stride, window.y0);
  own.y1 = slab.own.y1 == slab.ny ? window.height : own.y1; // Lines past the top repeat its row.
  collect(simulation.machine(), own.within({0, window.height}), window.width, out, where,
          [&](Rows lines, T* to, Memory memory) {
            ViewWindow part = window;
            part.y0 += lines.y0 * window.stride;
            part.height = lines.count();
            fill(part, to, memory);
          });
}

} // namespace

Glyphs& Simulation::sketcher() const {
  if (!sketcher_) {
    sketcher_ = machine_->make_sketcher();
  }
  return *sketcher_;
}

void Simulation::sample(const ViewWindow& window, ViewSample* out, Memory where) const {
  const auto asked = communicator().ask(Question::view, bytes_of(window));
  collect_window(*this, window, out, where, [&](ViewWindow part, ViewSample* to, Memory memory) {
    if (!is_solved_for(part.quantity) || !poisson_->sample(part, now().instant, to, memory)) {
      part.quantity = is_solved_for(part.quantity) ? Quantity::pressure : part.quantity;
      backend_->sample(part, blend(), to, memory);
    }
  });
}

void Simulation::sample_velocity(const ViewWindow& window, Point* out, Memory where) const {
  const auto asked = communicator().ask(Question::velocity, bytes_of(window));
  collect_window(*this, window, out, where, [&](const ViewWindow& part, Point* to, Memory memory) {
    sketcher().velocity(*backend_, part, to, memory);
  });
}

void Simulation::sample_arrows(const SeedGrid& seeds, LineVertex* out, Memory where) const {
  const auto asked = communicator().ask(Question::arrows, bytes_of(seeds));
  // Rounding may give a rank a seed one row outside its slab, which its halo covers.
  const auto first_from = [&](int y) {
    const double line = std::ceil((y / double(seeds.spacing)) - 0.5) - seeds.first_row;
    return y == scene_.domain.ny ? seeds.rows : int(std::clamp(line, 0.0, double(seeds.rows)));
  };
  const Rows own = geometry_->slab().own;
  collect(*machine_, {first_from(own.y0), first_from(own.y1)},
          std::size_t(seeds.columns) * Glyphs::kArrowVertices, out, where,
          [&](Rows lines, LineVertex* to, Memory memory) {
            SeedGrid part = seeds;
            part.first_row += lines.y0;
            part.rows = lines.count();
            sketcher().arrows(*backend_, blend(), part, to, memory);
          });
}

std::vector<Moments<double>> Simulation::flow_at(std::span<const Cell> cells) const {
  const auto asked = communicator().ask(Question::cells, std::as_bytes(cells));
  return backend_->flow_at(cells);
}

std::vector<Load> Simulation::loads() const {
  const auto asked = communicator().ask(Question::loads);
  return backend_->loads(blend());
}

void Simulation::read_state(const StateRows& wanted, std::byte* out) const {
  const auto asked = communicator().ask(Question::state, bytes_of(wanted));
  const std::size_t row_bytes = backend_->row_bytes(wanted.array);
  if (wanted.array == StateArray::outflow) {
    std::vector<std::byte> means(row_bytes);
    backend_->read_rows(wanted.array, 0, means);
    communicator().fill_in(std::span(means));
    std::copy_n(means.begin(), communicator().is_root() ? row_bytes : 0, out);
    return;
  }
  collect(*machine_, wanted.rows.within(backend_->own_rows(wanted.array)), row_bytes, out,
          Memory::host, [&](Rows rows, std::byte* to, Memory /*host*/) {
            backend_->read_rows(wanted.array, rows.y0, {to, rows.count() * row_bytes});
          });
}

std::string Simulation::state_hash() const {
  const auto asked = communicator().ask(Question::hash);
  const Grid& grid = geometry_->grid();
  const Rows own = geometry_->slab().own;
  const std::size_t row_bytes = backend_->row_bytes(StateArray::populations);
  const std::size_t real = row_bytes / kDirections / grid.nx;
  const int band = static_cast<int>(
      std::clamp<std::size_t>((std::size_t{16} << 20) / row_bytes, 1, own.count()));
  std::vector<std::byte> rows(band * row_bytes);
  std::vector<XXH64_hash_t> hashes;
  for (int y = own.y0; y < own.y1; ++y) {
    if ((y - own.y0) % band == 0) {
      backend_->read_rows(StateArray::populations, y,
                          std::span(rows).first(std::min(band, own.y1 - y) * row_bytes));
    }
    std::byte* row = &rows[((y - own.y0) % band) * row_bytes];
    for (int x = 0; x < grid.nx; ++x) {
      if (geometry_->tile(grid.tile_at(x, y)) == nullptr) {
        x += kTileSide - 1;
      } else if (geometry_->solid(x, y)) {
        for (std::size_t q = 0; q < kDirections; ++q) {
          std::memset(row + (((q * grid.nx) + x) * real), 0, real);
        }
      }
    }
    hashes.push_back(XXH3_64bits(row, row_bytes));
  }
  hashes = communicator().join(hashes);
  return fmt::format("{:016x}", XXH3_64bits(hashes.data(), hashes.size() * sizeof(XXH64_hash_t)));
}

} // namespace eddyline
