#include "sim/bodies/geometry.hpp"

#include "sim/core/error.hpp"
#include "sim/device/cpu/threads.hpp"
#include "sim/scene/units.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace eddyline {
namespace {

/// A shape changes cells up to this far from it: one link, and a little for rounding.
constexpr double kReach = 1.5;

/// Apart from their cuts.
bool same_shape(const Body& a, const Body& b) {
  return a.inverted == b.inverted && is_porous(a) == is_porous(b) && a.shape == b.shape &&
         a.pivot == b.pivot && a.group_turn == b.group_turn && conducts(a) == conducts(b) &&
         is_moving(a) == is_moving(b);
}

bool same_solid(const Body& a, const Body& b) { return same_shape(a, b) && a.cuts == b.cuts; }

/// The tiles along one axis that hold cells from `low` to `high`, counting one cell across a
/// periodic edge.
std::vector<int> tiles_along(double low, double high, int cells, bool periodic) {
  std::vector<int> tiles;
  if (high < 0 || low > cells - 1) {
    return tiles;
  }
  const int first = static_cast<int>(std::max(low, 0.0)) / kTileSide;
  const int last = static_cast<int>(std::min(high, cells - 1.0)) / kTileSide;
  const int final_tile = (cells - 1) / kTileSide;
  for (int tile = first; tile <= last; ++tile) {
    tiles.push_back(tile);
  }
  if (periodic && low < 0 && last < final_tile) {
    tiles.push_back(final_tile);
  }
  if (periodic && high > cells - 1 && first > 0) {
    tiles.push_back(0);
  }
  return tiles;
}

Box grown(Box box, double by) { return {box.low - Vec2{by, by}, box.high + Vec2{by, by}}; }

/// Rules out most tiles in the bounds of a long slanted capsule.
bool may_reach(const Capsule& capsule, const Grid& grid, int tile) {
  const CellRange range = grid.cells_of(tile);
  const bool on_seam = (grid.periodic_x && (range.x0 == 0 || range.x1 == grid.nx)) ||
                       (grid.periodic_y && (range.y0 == 0 || range.y1 == grid.ny));
  const Vec2 middle{range.x0 + ((kTileSide - 1) / 2.0), range.y0 + ((kTileSide - 1) / 2.0)};
  return on_seam || distance_to_segment(middle, capsule.a, capsule.b) <
                        capsule.radius + (0.71 * kTileSide) + kReach;
}

} // namespace

Grid grid_of(const Scene& scene) {
  return {scene.domain.nx, scene.domain.ny, scene.edges[kLeft].type == EdgeType::periodic,
          scene.edges[kBottom].type == EdgeType::periodic};
}

Slab slab_of(const Grid& grid, const Communicator& communicator) {
  if (communicator.size() > most_ranks(grid.ny)) {
    throw InputError(fmt::format("a grid of {}x{} can use at most {} of these {} ranks: each needs "
                                 "{} rows of cells",
                                 grid.nx, grid.ny, most_ranks(grid.ny), communicator.size(),
                                 kHaloRows));
  }
  return Slab::of(grid.ny, communicator.rank(), communicator.size());
}

Geometry::Geometry(const Grid& grid, double cell_size, const Communicator& communicator)
    : Geometry(grid, cell_size, communicator, slab_of(grid, communicator), {}) {}

Geometry::Geometry(const Grid& grid, double cell_size, const Communicator& communicator,
                   const Slab& slab, std::optional<GridPlace> place)
    : grid_(grid), cell_size_(cell_size), place_(place), communicator_(&communicator), slab_(slab),
      held_(slab_.tiles(grid)), tiles_(held_.count) {}

Vec2 Geometry::in_cells(Vec2 metres) const {
  const Vec2 cells = to_cells(metres, cell_size_);
  // After this rounding a shift is exact, so two grids with the same cells agree on which are
  // solid.
  const auto rounded = [](double at) { return std::round(at * 0x1p24) * 0x1p-24; };
  return place_ ? Vec2{rounded(cells.x), rounded(cells.y)} - place_->corner : cells;
}

void Geometry::convert(std::vector<Capsule>& capsules) const {
  for (Capsule& capsule : capsules) {
    capsule = {in_cells(capsule.a), in_cells(capsule.b), capsule.radius / cell_size_};
  }
}

bool Geometry::solid(int x, int y) const {
  const Tile* holder = tile(grid_.tile_at(x, y));
  return holder != nullptr && holder->codes[place_in_tile(x, y)] == kSolidCell;
}

const WallCell* Geometry::wall_at(int x, int y) const {
  const Tile* holder = tile(grid_.tile_at(x, y));
  return holder != nullptr ? holder->wall_at(x, y) : nullptr;
}

bool Geometry::open(int x, int y, int q) const {
  const WallCell* wall = wall_at(x, y);
  return grid_.reaches(x + cx(q), y + cy(q)) && (wall == nullptr || !wall->cut(q));
}

Geometry::SharedBody Geometry::place(const Body& body, std::uint16_t slot) const {
  PlacedBody placed;
  placed.slot = slot;
  placed.pivot = in_cells(pivot_of(body));
  if (is_moving(body)) {
    return std::make_shared<KnownBody>(KnownBody{body, std::move(placed)});
  }
  Outline& outline = placed.outline = outline_of(body);
  const Vec2 size = Vec2{double(grid_.nx), double(grid_.ny)} * cell_size_;
  const Vec2 periods{grid_.periodic_x ? size.x : 0, grid_.periodic_y ? size.y : 0};
  const Box own = bounds_of(outline);
  const Vec2 center = (size / 2) + (place_ ? place_->corner * cell_size_ : Vec2{});
  const Vec2 middle{wraps(own.size().x, periods.x) ? own.center().x : center.x,
                    wraps(own.size().y, periods.y) ? own.center().y : center.y};
  placed.own_capsules = outline.capsules.size();
  placed.own_rings = outline.rings.size();
  append(outline, copies_of(outline, periods));
  placed.cuts = cuts_of(body, periods);
  convert(outline.capsules);
  convert(placed.cuts);
  move_points(outline.rings, [&](Vec2 point) {
    const bool flush = std::abs(point.y - domain_top_) < 1e-6 * domain_top_;
    return in_cells({point.x, flush ? std::max(point.y, cells_top_) : point.y});
  });
  for (const Ring& ring : outline.rings) {
    placed.ring_bounds.push_back(bounds_of(ring));
  }
  const Box everywhere{{0, 0}, {grid_.nx - 1.0, grid_.ny - 1.0}};
  placed.bounds = body.inverted ? everywhere : bounds_of(outline);
  placed.middle = in_cells(middle);
  if (place_) {
    placed.ends = {in_cells({}), in_cells({}) + place_->domain};
  }
  placed.erase = is_eraser(body);
  placed.inverted = body.inverted;
  placed.porous = is_porous(body);
  placed.conducts = conducts(body);
  return std::make_shared<KnownBody>(KnownBody{body, std::move(placed)});
}

std::shared_ptr<const DistanceTable> Geometry::distances_of(std::size_t body) const {
  const KnownBody& known = *bodies_[body];
  if (!known.distances) {
    Outline outline = outline_of(known.source);
    std::vector<Capsule> cuts = cuts_of(known.source);
    convert(outline.capsules);
    convert(cuts);
    move_points(outline.rings, [&](Vec2 point) { return in_cells(point); });
    known.distances = std::make_shared<DistanceTable>(outline, cuts);
  }
  return known.distances;
}

std::uint16_t Geometry::new_slot() {
  if (free_slots_.empty()) {
    own_counts_.resize(own_counts_.size() + kCountsOfSlot);
    return static_cast<std::uint16_t>(slot_count() - 1);
  }
  const std::uint16_t slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

template <class Visit> void Geometry::for_tiles_near(const Box& box, Visit visit) const {
  const Box near = grown(box, kReach);
  const std::vector<int> columns = tiles_along(near.low.x, near.high.x, grid_.nx, grid_.periodic_x);
  for (const int row : tiles_along(near.low.y, near.high.y, grid_.ny, grid_.periodic_y)) {
    if (!held_.holds(row * grid_.tiles_x())) {
      continue;
    }
    for (const int column : columns) {
      visit((row * grid_.tiles_x()) + column);
    }
  }
}

void Geometry::mark(const PlacedBody& body, std::size_t first_capsule,
                    std::vector<int>& dirty) const {
  if (body.inverted || !body.outline.rings.empty()) {
    for_tiles_near(body.bounds, [&](int tile) { dirty.push_back(tile); });
    return;
  }
  mark(std::span(body.outline.capsules).subspan(first_capsule), dirty);
}

void Geometry::mark(std::span<const Capsule> capsules, std::vector<int>& dirty) const {
  for (const Capsule& capsule : capsules) {
    for_tiles_near(bounds_of(capsule), [&](int tile) {
      if (may_reach(capsule, grid_, tile)) {
        dirty.push_back(tile);
      }
    });
  }
}

void Geometry::mark_added(const PlacedBody& body, std::size_t first_capsule,
                          std::vector<int>& dirty) const {
  const auto marked = std::ssize(dirty);
  mark(body, first_capsule, dirty);
  if (!body.erase && !body.porous && !body.conducts) {
    // More solid cannot change a tile that is all solid, unless heat passes through that.
    const auto buried = [&](int index) {
      return tile(index) != nullptr && tile(index)->pockets == 0 && tile(index)->owners.empty();
    };
    dirty.erase(std::remove_if(dirty.begin() + marked, dirty.end(), buried), dirty.end());
  }
}

/// A stroke or a cut that is being drawn changes only at its end.
void Geometry::mark_change(const KnownBody& before, const KnownBody& after,
                           std::vector<int>& dirty) const {
  const PlacedBody& old = before.placed;
  const PlacedBody& now = after.placed;
  const auto [old_cut, new_cut] = std::ranges::mismatch(old.cuts, now.cuts);
  mark({old_cut, old.cuts.end()}, dirty);
  mark({new_cut, now.cuts.end()}, dirty);
  if (same_shape(before.source, after.source)) {
    return;
  }
  std::size_t kept = 0;
  if (old.erase == now.erase && old.inverted == now.inverted && old.porous == now.porous &&
      old.conducts == now.conducts) {
    const std::vector<Capsule>& capsules = now.outline.capsules;
    kept = std::ranges::mismatch(capsules, old.outline.capsules).in1 - capsules.begin();
    kept = std::min({kept, now.own_capsules, old.own_capsules});
  }
  mark(old, kept, dirty);
  mark_added(now, kept, dirty);
}

std::vector<int> Geometry::update(const Scene& scene, const Geometry* leader) {
  std::vector<int> dirty;
  const GridPlace place = place_.value_or(GridPlace{});
  domain_top_ = scene.in_open_air() ? 0 : scene.domain.size.y;
  cells_top_ = scene.domain.ny * scene.cell_size();
  set_periodic(grid_of(scene).periodic_x && place.whole_x,
               grid_of(scene).periodic_y && place.whole_y, dirty);
  if (leader != nullptr) {
    own_counts_.resize(leader->own_counts_.size());
  }
  set_bodies(scene.bodies, leader, dirty);
  std::vector<int> changed = redraw(std::move(dirty));
  counts_ = own_counts_;
  communicator_->add(counts_);
  return changed;
}

void Geometry::set_bodies(const std::vector<Body>& bodies, const Geometry* leader,
                          std::vector<int>& dirty) {
  const auto same = [](const SharedBody& known, const Body& body) {
    return same_solid(known->source, body);
  };
  // Only the bodies between the two lists' common prefix and common suffix have changed.
  const auto start = std::ranges::mismatch(bodies_, bodies, same).in1 - bodies_.begin();
  const auto end = std::mismatch(bodies_.rbegin(), bodies_.rend() - start, bodies.rbegin(),
                                 bodies.rend() - start, same)
                       .first -
                   bodies_.rbegin();
  const std::span<const SharedBody> before(bodies_.begin() + start, bodies_.end() - end);
  const std::span<const Body> changed(bodies.begin() + start, bodies.end() - end);

  std::vector<SharedBody> after;
  for (std::size_t i = 0; i < std::max(before.size(), changed.size()); ++i) {
    if (i >= changed.size()) {
      mark(before[i]->placed, 0, dirty);
      if (leader == nullptr) {
        free_slots_.push_back(before[i]->placed.slot);
      }
      continue;
    }
    const auto own_slot = [&] { return i < before.size() ? before[i]->placed.slot : new_slot(); };
    const std::uint16_t slot = leader != nullptr ? leader->body(start + i).slot : own_slot();
    const KnownBody& now = *after.emplace_back(i < before.size() && same(before[i], changed[i]) &&
                                                       before[i]->placed.slot == slot
                                                   ? before[i]
                                                   : place(changed[i], slot));
    i < before.size() ? mark_change(*before[i], now, dirty) : mark_added(now.placed, 0, dirty);
  }
  bodies_.insert(bodies_.erase(bodies_.begin() + start, bodies_.end() - end), after.begin(),
                 after.end());
}

void Geometry::set_periodic(bool in_x, bool in_y, std::vector<int>& dirty) {
  if (in_x != grid_.periodic_x || in_y != grid_.periodic_y) {
    grid_.periodic_x = in_x;
    grid_.periodic_y = in_y;
    for (SharedBody& known : bodies_) { // Periodic copies appear or disappear.
      for (const SharedBody& each : {known, place(known->source, known->placed.slot)}) {
        mark(each->placed, each->placed.own_capsules, dirty);
        mark(each->placed.cuts, dirty);
        known = each;
      }
    }
    for (int place = 0; place < held_.count; ++place) {
      const int tile = held_.item(place);
      const CellRange range = grid_.cells_of(tile);
      if (range.x0 == 0 || range.y0 == 0 || range.x1 == grid_.nx || range.y1 == grid_.ny) {
        dirty.push_back(tile);
      }
    }
  }
}

std::vector<int> Geometry::redraw(std::vector<int> dirty) {
  std::ranges::sort(dirty);
  dirty.erase(std::ranges::unique(dirty).begin(), dirty.end());

  std::unordered_map<int, std::vector<NearBody>> near;
  Box area;
  for (const int tile : dirty) {
    near[tile];
    const CellRange range = grid_.cells_of(tile);
    area.include({double(range.x0), double(range.y0)}, kReach);
    area.include({double(range.x1), double(range.y1)}, kReach);
  }
  if (grid_.periodic_x && (area.low.x < 0 || area.high.x > grid_.nx)) {
    area.low.x = -kReach;
    area.high.x = grid_.nx + kReach;
  }
  if (grid_.periodic_y && (area.low.y < 0 || area.high.y > grid_.ny)) {
    area.low.y = -kReach;
    area.high.y = grid_.ny + kReach;
  }

  for (const SharedBody& known : bodies_) {
    const PlacedBody& body = known->placed;
    if (!body.bounds.overlaps(area)) {
      continue;
    }
    const auto entry_in = [&](int tile) -> NearBody* {
      const auto found = near.find(tile);
      if (found == near.end()) {
        return nullptr;
      }
      if (found->second.empty() || found->second.back().body != &body) {
        found->second.push_back({&body, {}});
      }
      return &found->second.back();
    };
    if (body.inverted || !body.outline.rings.empty()) {
      for_tiles_near(body.bounds, entry_in);
    }
    const auto hand_out = [&](const std::vector<Capsule>& capsules,
                              std::vector<int> NearBody::* list) {
      for (std::size_t i = 0; i < capsules.size(); ++i) {
        if (const Box bounds = bounds_of(capsules[i]); bounds.overlaps(area)) {
          for_tiles_near(bounds, [&](int tile) {
            if (NearBody* entry = may_reach(capsules[i], grid_, tile) ? entry_in(tile) : nullptr) {
              (entry->*list).push_back(static_cast<int>(i));
            }
          });
        }
      }
    };
    hand_out(body.outline.capsules, &NearBody::capsules);
    hand_out(body.cuts, &NearBody::cuts);
  }

  std::vector<std::shared_ptr<const Tile>> drawn(dirty.size());
  // A brush's few tiles take few threads: with all cores in use, a frame often waits for one of
  // them.
  const auto tasks = static_cast<int>(dirty.size());
  const int useful_threads = tasks > 256 ? tasks : (tasks > 16 ? 6 : 1);
  cpu::for_each_task(tasks, std::min(useful_threads, cpu::thread_count()),
                     [&](int i) { drawn[i] = rasterise(grid_, dirty[i], near.at(dirty[i])); });

  std::vector<int> changed;
  for (std::size_t i = 0; i < dirty.size(); ++i) {
    std::shared_ptr<const Tile>& tile = tiles_[held_.place(dirty[i])];
    const bool same = tile && drawn[i]
                          ? tile->codes == drawn[i]->codes && tile->walls == drawn[i]->walls &&
                                tile->owners == drawn[i]->owners
                          : tile == drawn[i];
    if (!same) {
      count(dirty[i], -1);
      tile = std::move(drawn[i]);
      count(dirty[i], 1);
      changed.push_back(dirty[i]);
    }
  }
  return changed;
}

void Geometry::count(int index, int sign) {
  const Tile* counted = tile(index);
  if (counted == nullptr) {
    return;
  }
  const CellRange range = grid_.cells_of(index);
  const Rows rows = Rows{range.y0, range.y1}.within(slab_.own);
  for (int y = rows.y0; y < rows.y1 && counted->solid_cells > 0; ++y) {
    const CellCode* row = &counted->codes[place_in_tile(0, y)];
    own_counts_[kSolidCells] += sign * std::count(row, row + kTileSide, kSolidCell);
    for (int x = 0; x < kTileSide && !counted->owners.empty(); ++x) {
      if (const int owner = counted->owners[place_in_tile(x, y)]; owner != 0) {
        own_counts_[count_of(owner - 1, kInside)] += sign;
      }
    }
  }
  held_wall_cells_ += sign * std::ssize(counted->walls);
  for (const WallCell& wall : counted->walls) {
    const int own = rows.contains(wall.y) ? sign : 0;
    own_counts_[kWallCells] += own;
    if (wall.porous != 0) {
      own_counts_[count_of(wall.porous - 1, kLinks)] += own;
    }
    for (int q = 1; q < kDirections; ++q) {
      own_counts_[count_of(wall.body[q - 1], kLinks)] += wall.cut(q) ? own : 0;
      if (wall.cut(q) && cx(q) * cy(q) == 0) {
        own_counts_[count_of(wall.body[q - 1], kLength)] +=
            own * std::llround(wall.wall_length<double>(q) / kLengthUnit);
      }
    }
  }
}

} // namespace eddyline
