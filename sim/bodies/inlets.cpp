#include "sim/bodies/inlets.hpp"

#include "sim/bodies/components.hpp"
#include "sim/bodies/sites.hpp"
#include "sim/bodies/vents.hpp"

#include <ranges>

namespace eddyline {
namespace {

double simpson(const InletLinks<double>& links) {
  return (links[0] + (4 * links[1]) + links[2]) / 6;
}

/// The pieces of an inlet on an edge that no solid covers, in cells from the start of the grid's
/// edge. One that runs across a periodic edge ends beyond the last cell.
std::vector<Stretch> open_stretches(const Scene& scene, const Solids& solids, int port,
                                    const Grid& grid, const GridFrame& frame) {
  const int side = side_of(scene, port);
  const auto along = [&](Vec2 pair) { return is_upright(side) ? pair.y : pair.x; };
  const double count = along({double(grid.nx), double(grid.ny)});
  if (scene.is_far(side)) {
    return {{0, count}};
  }
  // The cells may end a little before or after the domain. In open air, an edge runs on past it.
  const double first = -along(frame.corner);
  const double last = first + std::round(along({double(scene.domain.nx), double(scene.domain.ny)}) *
                                         scene.cell_size() / frame.cell_size);
  const bool runs_on = port < kSides;
  std::vector<Stretch> stretches;
  for (const auto [from, to] : solids.wet_stretches(port)) {
    const bool to_end = to == along(scene.domain.size);
    stretches.push_back(
        {from == 0 && runs_on ? std::min(first, 0.0) : first + (from / frame.cell_size),
         to_end ? std::max(last, runs_on ? count : last)
                : std::min(first + (to / frame.cell_size), last)});
  }
  if ((is_upright(side) ? grid.periodic_y : grid.periodic_x) && stretches.size() > 1 &&
      stretches.front().from == 0 && stretches.back().to == count) {
    stretches.back().to += stretches.front().to;
    stretches.erase(stretches.begin());
  }
  return stretches;
}

/// Shares a stretch, up to `end`, among the inlet's own cells whose centres lie in it. They are
/// numbered along the edge, as `links` are.
void lay_profile(const Stretch& stretch, double end, Profile profile, double mean,
                 const std::function<bool(int)>& is_own, std::span<InletLinks<double>> links) {
  const auto count = static_cast<int>(links.size());
  const Stretch held{std::max(stretch.from, 0.0), std::min(stretch.to, end)};
  std::vector<int> cells;
  for (int i = static_cast<int>(std::ceil(held.from - 0.5)); i + 0.5 < held.to; ++i) {
    if (is_own(i % count)) {
      cells.push_back(i);
    }
  }
  const auto sample = [&](double from, double to) {
    const auto shape = [&](double at) {
      const double s = std::clamp((at - stretch.from) / (stretch.to - stretch.from), 0.0, 1.0);
      return mean * profile_at(profile, s);
    };
    return InletLinks<double>{shape(from), shape((from + to) / 2), shape(to)};
  };
  for (std::size_t k = 0; k < cells.size(); ++k) {
    // A cell also carries the flux of the stretch's ends, and of any solid cells beside it.
    const double from = k > 0 ? (cells[k - 1] + cells[k] + 1) / 2.0 : held.from;
    const double to = k + 1 < cells.size() ? (cells[k] + cells[k + 1] + 1) / 2.0 : held.to;
    InletLinks<double>& own = links[cells[k] % count] = sample(cells[k], cells[k] + 1);
    const double scale =
        simpson(own) > 0 ? simpson(sample(from, to)) * (to - from) / simpson(own) : 0;
    own = {own[0] * scale, own[1] * scale, own[2] * scale};
  }
}

void lay_edges(const Scene& scene, const Geometry& geometry, const GridFrame& frame,
               Inlets& inlets) {
  const Grid& grid = geometry.grid();
  inlets.links.resize(edge_cell_count(grid.nx, grid.ny));
  std::vector<std::uint8_t> fluid(inlets.links.size());
  for_edge_cells(geometry, [&](int side, Cell cell) {
    fluid[edge_index(grid.nx, grid.ny, side, cell.x, cell.y)] =
        inlets.edges.type(side, cell) == EdgeType::inlet ? 1 : 0;
  });
  geometry.communicator().fill_in(std::span(fluid));
  inlets.fluid_cells = static_cast<int>(std::ranges::count(fluid, 1));
  const Solids solids(scene);
  for (int port = 0; port < port_count(scene); ++port) {
    const Edge& rule = rule_of(scene, port);
    const int side = side_of(scene, port);
    if (rule.type != EdgeType::inlet || side < 0 || frame.seams[side]) {
      continue;
    }
    const int first = edge_index(grid.nx, grid.ny, side, 0, 0);
    const int count = is_upright(side) ? grid.ny : grid.nx;
    const bool wraps = is_upright(side) ? grid.periodic_y : grid.periodic_x;
    const std::vector<Stretch> stretches = open_stretches(scene, solids, port, grid, frame);
    const double width = length_of(stretches) * frame.cell_size;
    const auto is_own = [&](int i) {
      return fluid[first + i] != 0 && inlets.edges.port(side, {i, i}) == port;
    };
    for (const Stretch& stretch : stretches) {
      lay_profile(stretch, wraps ? stretch.to : count, rule.profile,
                  rule.flow_rate ? span_of(scene, port) / width : 1, is_own,
                  std::span(inlets.links).subspan(first, count));
    }
  }
}

/// What the ports bring to one component of the fluid, at a few times.
struct Balance {
  static constexpr std::array kTimes{0.0037, 0.137, 0.519, 0.911}; ///< Shares of the horizon.

  int component = 0;
  bool open = false;
  std::array<double, kTimes.size()> net{}, gross{};

  void add(const Scene& scene, int port, double width) {
    const Inflow inflow = inflow_of(scene, port);
    for (std::size_t i = 0; i < kTimes.size(); ++i) {
      const double flux = inflow.at(kTimes[i] * scene.horizon()) * width;
      net[i] += flux;
      gross[i] += std::abs(flux);
    }
  }
  void merge(const Balance& other) {
    open = open || other.open;
    std::ranges::transform(net, other.net, net.begin(), std::plus());
    std::ranges::transform(gross, other.gross, gross.begin(), std::plus());
  }
  /// With no open port, one inlet must remove the fluid that another supplies.
  [[nodiscard]] bool is_sealed() const {
    return !open && !std::ranges::equal(net, gross, [](double sum, double size) {
      return std::abs(sum) <= 1e-5 * size;
    });
  }
};

/// Stops the inflow into each component that is sealed.
void seal(const Scene& scene, const Geometry& geometry, Inlets& inlets) {
  const Grid& grid = geometry.grid();
  Components components(geometry);
  std::map<int, Balance> own;
  const auto balance_at = [&](int x, int y) -> Balance& {
    const int component = components.of(x, y);
    return own.try_emplace(component, component).first->second;
  };
  std::vector<std::pair<int, int>> inlet_cells; // Pairs of edge_index and component.
  for_edge_cells(geometry, [&](int side, Cell cell) {
    Balance& balance = balance_at(cell.x, cell.y);
    balance.open = balance.open || is_open(inlets.edges.type(side, cell));
    if (inlets.edges.type(side, cell) == EdgeType::inlet) {
      const int index = edge_index(grid.nx, grid.ny, side, cell.x, cell.y);
      balance.add(scene, inlets.edges.port(side, cell), simpson(inlets.links[index]));
      inlet_cells.emplace_back(index, balance.component);
    }
  });
  for (const VentCell<double>& vent : inlets.vents) {
    for (int q = 1; q < kDirections && geometry.slab().own.contains(vent.y); ++q) {
      if (vent.column(q) != 0) {
        balance_at(vent.x, vent.y).add(scene, port_of_column(vent.column(q)), vent.width(q));
      }
    }
  }
  std::vector<Balance> parts;
  std::ranges::copy(std::views::values(own), std::back_inserter(parts));
  std::map<int, Balance> whole;
  for (const Balance& part : geometry.communicator().join(parts)) {
    whole[part.component].merge(part);
  }
  inlets.depends_on_speeds = !std::ranges::all_of(std::views::values(whole), &Balance::open);
  std::vector<std::uint8_t> sealed(inlets.links.size());
  for (const auto& [cell, component] : inlet_cells) {
    sealed[cell] = whole[component].is_sealed() ? 1 : 0;
  }
  geometry.communicator().fill_in(std::span(sealed));
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    if (sealed[i] != 0) {
      inlets.links[i] = {};
      ++inlets.sealed_cells;
    }
  }
  const auto own_vents = [&] {
    return geometry.communicator().sum(static_cast<int>(std::ranges::count_if(
        inlets.vents, [&](const auto& vent) { return geometry.slab().own.contains(vent.y); })));
  };
  const int vent_cells = own_vents();
  std::vector<std::int64_t> stopped(inlets.sealed_vents.size());
  std::erase_if(inlets.vents, [&](const VentCell<double>& vent) {
    const bool stops = whole[components.of(vent.x, vent.y)].is_sealed();
    for (const int column : vent.columns) {
      stopped[column] += int{stops};
    }
    return stops;
  });
  geometry.communicator().add(stopped);
  for (std::size_t column = 1; column < stopped.size(); ++column) {
    inlets.sealed_vents[column] = stopped[column] > 0;
  }
  inlets.fluid_cells += vent_cells;
  inlets.sealed_cells += vent_cells - own_vents();
}

} // namespace

Inlets lay_out_inlets(const Scene& scene, const Geometry& geometry, const GridFrame& frame) {
  Inlets inlets{{scene, geometry.grid(), frame}, mouths_of(scene)};
  if (std::ranges::any_of(std::views::iota(0, port_count(scene)), [&](int port) {
        return rule_of(scene, port).type == EdgeType::inlet &&
               !(port < kSides && frame.seams[port]);
      })) {
    lay_edges(scene, geometry, frame, inlets);
    inlets.vents = lay_out_vents(scene, geometry, frame);
    seal(scene, geometry, inlets);
  }
  return inlets;
}

} // namespace eddyline
