#include "sim/lattice/levels.hpp"
#include "sim/scene/heat.hpp"

#include <ranges>

namespace eddyline {
namespace {

/// A parent's steps between two meetings with its children.
constexpr int kParentSteps = kLevelHalo / 2;
/// A level is split only if each rank gets this many rows.
constexpr int kLeastRowsOfRank = 48;

/// A finer level cannot see a dam outside itself, so it stops its inflow where the domain does.
void seal_like(const Inlets& domain_inlets, const LevelLayout& domain, const LevelLayout& level,
               Inlets& inlets) {
  for (int side = 0; side < kSides && !inlets.links.empty() && domain_inlets.sealed_cells > 0;
       ++side) {
    for (int i = 0; i < (is_upright(side) ? level.ny : level.nx); ++i) {
      const auto [x, y] = edge_cell(level.nx, level.ny, side, i);
      const Vec2 under =
          ((level.corner + Vec2{double(x), double(y)}) / (1 << level.depth)) - domain.corner;
      if (domain_inlets.links[edge_index(domain.nx, domain.ny, side, int(under.x), int(under.y))] ==
          InletLinks<double>{}) {
        inlets.links[edge_index(level.nx, level.ny, side, x, y)] = {};
      }
    }
  }
  for (VentCell<double>& vent : inlets.vents) {
    for (std::uint8_t& column : vent.columns) {
      column = domain_inlets.sealed_vents[column] ? 0 : column;
    }
  }
}

/// `drawn` has one porous body, whose cells know how much of them it fills along each axis.
std::vector<PaintedTile> painted_tiles(const Geometry& drawn, const std::vector<int>& tiles) {
  std::vector<PaintedTile> painted;
  for (const int index : tiles) {
    PaintedTile& tile = painted.emplace_back(PaintedTile{index, {}});
    for (const WallCell& cell : drawn.tile(index)->walls) {
      const auto [least, most] = std::minmax(cell.filled[0], cell.filled[1]);
      tile.shares[place_in_tile(cell.x, cell.y)] = least > 0 ? least : most;
    }
  }
  return painted;
}

/// Adds what only the layout knows.
BlockSettings placed(BlockSettings settings, const Layout& layout, int index) {
  const LevelLayout& level = layout[index];
  settings.shown = index == 0 ? level.core : level.all();
  // A body that ends at the domain's border has wall cells in the halo.
  settings.loads = {index == 0 ? level.all() : level.core, {}, std::ldexp(1.0, -level.depth)};
  if (level.depth >= 0) {
    const int x = -static_cast<int>(level.corner.x);
    const int y = -static_cast<int>(level.corner.y);
    settings.loads.domain = {x, y, x + (layout[0].core.width() << level.depth),
                             y + (layout[0].core.height() << level.depth)};
  }
  for (int child = 0, found = 0; child < std::ssize(layout); ++child) {
    if (layout[child].depth == level.depth + 1 && parent_of(layout, child) == index) {
      const Cell offset = layout[child].offset_in(level);
      const CellRange core = layout[child].core.shifted(offset.x, offset.y);
      settings.loads.covered.at(found++) = {core.x0 / 2, core.y0 / 2, core.x1 / 2, core.y1 / 2};
    }
  }
  return settings;
}

} // namespace

Levels::Levels(const Device& device, const Scene& scene)
    : device_(&device), precision_(scene.precision()), layout_{lay_out_levels(scene).front()},
      carrier_(device, precision_) {
  Level& domain = levels_.emplace_back(layout_[0]);
  domain.geometry = std::make_unique<Geometry>(empty_geometry(scene, domain.layout));
  domain.block = make_block(device, *domain.geometry, precision_);
  if (const Grid grid = grid_of(scene); domain.layout.core != domain.layout.all()) {
    shown_.emplace(grid, scene.cell_size(), device.communicator(),
                   slab_of(grid, device.communicator()),
                   GridPlace{{}, {double(grid.nx), double(grid.ny)}});
  }
}

Geometry Levels::empty_geometry(const Scene& scene, const LevelLayout& level) const {
  const Grid domain = grid_of(scene);
  const bool split =
      level.depth == 0 || level.ny >= kLeastRowsOfRank * device_->communicator().size();
  const Communicator& ranks = split ? device_->communicator() : Communicator::alone();
  if (level.depth == 0 && level.core == level.all()) {
    return {domain, scene.cell_size(), ranks};
  }
  const GridPlace place{level.corner,
                        Vec2{double(domain.nx), double(domain.ny)} * std::ldexp(1.0, level.depth),
                        !level.seams[kLeft], !level.seams[kBottom], level.idle};
  const Grid grid{level.nx, level.ny, domain.periodic_x && place.whole_x,
                  domain.periodic_y && place.whole_y};
  Slab slab = slab_of(level.depth == 0 ? domain : grid, ranks);
  if (level.depth ==
      0) { // Each rank keeps its rows of the domain. The first and the last add the halo.
    const Rows own = slab.own;
    slab = {level.ny,
            {own.y0 > 0 ? own.y0 + level.core.y0 : 0,
             own.y1 < domain.ny ? own.y1 + level.core.y0 : level.ny}};
  }
  return {grid, level.cell_size(scene), ranks, slab, place};
}

Levels::Change Levels::prepare(const Scene& scene) const {
  Change change;
  change.layout_ = lay_out_levels(scene);
  change.ports_ = {scene.edges, scene.openings};
  change.parts_.reserve(change.layout_.size());
  change.shown_ = shown_;
  const bool same_ports =
      ports_ && (std::ranges::any_of(levels_, &Inlets::depends_on_speeds, &Level::inlets)
                     ? *ports_ == change.ports_
                     : without_drives(*ports_) == without_drives(change.ports_));
  const Geometry* leader = nullptr;
  if (change.shown_) {
    change.shown_->update(scene);
    leader = &*change.shown_;
  }
  for (const LevelLayout& layout : change.layout_) {
    const auto found = std::ranges::find(layout_, layout);
    const int kept = found != layout_.end() ? static_cast<int>(found - layout_.begin()) : -1;
    Change::Part& part = change.parts_.emplace_back(
        kept, kept >= 0 ? *levels_[kept].geometry : empty_geometry(scene, layout));
    bool redrawn = false;
    if (layout.depth >= -1) { // Further out, no body is near a seam.
      part.tiles = part.geometry.update(scene, leader);
      leader = leader != nullptr ? leader : &part.geometry;
      redrawn = device_->communicator().any(!part.tiles.empty());
    }
    change.redrawn_ = change.redrawn_ || (redrawn && kept >= 0);
    if (change.redrawn_ || kept < 0 || !same_ports) {
      part.inlets = lay_out_inlets(scene, part.geometry,
                                   {layout.cell_size(scene), layout.corner, layout.seams});
    }
    if (part.inlets && layout.depth > 0) {
      const Inlets* domain = change.new_inlets();
      seal_like(domain != nullptr ? *domain : levels_[0].inlets, layout_[0], layout, *part.inlets);
    }
  }
  return change;
}

void Levels::commit(Change& change, const SettingsOf& settings, double ratio) {
  std::vector<Level> next(change.parts_.size());
  carrier_.reserve(change.layout_);
  for (int i = 0; i < std::ssize(next); ++i) {
    const Change::Part& part = change.parts_[i];
    Level& level = next[i] = {change.layout_[i], parent_of(change.layout_, i)};
    if (part.kept < 0) {
      level.geometry = std::make_unique<Geometry>(part.geometry);
      level.block = make_block(*device_, *level.geometry, precision_);
    }
    const Level& holder = part.kept < 0 ? level : levels_[part.kept];
    holder.block->prepare(
        placed(settings(level.layout, part.geometry, part.inlets ? *part.inlets : holder.inlets,
                        change.parts_[0].geometry),
               change.layout_, i),
        part.inlets ? std::optional(WallChange{&part.geometry, part.tiles}) : std::nullopt);
  }

  // Nothing below can fail.
  bool gust = false;
  for (std::size_t i = 0; i < next.size(); ++i) {
    Change::Part& part = change.parts_[i];
    Level& level = next[i];
    if (part.kept >= 0) {
      Level& old = levels_[part.kept];
      level = {level.layout, level.parent, std::move(old.geometry), std::move(old.block),
               std::move(old.inlets)};
    }
    gust = (level.block->commit(part.kept >= 0 ? ratio : 1) && part.kept >= 0) || gust;
    *level.geometry = std::move(part.geometry);
    if (part.inlets) {
      level.inlets = *std::move(part.inlets);
    }
    if (part.kept < 0 && level.layout.depth > 0) {
      carrier_.refine(next[level.parent], level, WriteFinely::Mode::fill);
      for (const Level& old : levels_) {
        if (old.block && old.layout.depth == level.layout.depth && !gust) {
          carrier_.copy(old, level, ratio);
        }
      }
    }
  }
  levels_ = std::move(next);
  layout_ = std::move(change.layout_);
  ports_ = std::move(change.ports_);
  if (shown_ && change.shown_) {
    *shown_ = *std::move(change.shown_);
  }
}

void Levels::configure(const SettingsOf& settings, double ratio) {
  for (int i = 0; i < count(); ++i) {
    const Level& level = levels_[i];
    level.block->prepare(
        placed(settings(level.layout, *level.geometry, level.inlets, *levels_[0].geometry), layout_,
               i),
        {});
  }
  for (const Level& level : levels_) {
    level.block->commit(ratio);
  }
}

/// Between two meetings a level and its children do not depend on each other.
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the levels do.
void Levels::advance_inwards(int level, std::int64_t first, int steps, Scheme scheme) {
  const Level& parent = levels_[level];
  const bool has_children = std::ranges::count(levels_, level, &Level::parent) > 0;
  for (const std::int64_t end = first + steps; first < end;) {
    const auto run = static_cast<int>(
        has_children ? std::min(end - first, kParentSteps - (first % kParentSteps)) : steps);
    const auto step_own = [&] { parent.block->advance(run, scheme); };
    const auto step_children = [&] {
      for (int child = 0; child < count(); ++child) {
        if (levels_[child].parent == level) {
          advance_inwards(child, 2 * first, 2 * run, scheme);
        }
      }
    };
    has_children ? device_->side_by_side(step_own, step_children) : step_own();
    first += run;
    for (const Level& child : levels_) {
      if (child.parent == level && first % kParentSteps == 0) {
        carrier_.meet(parent, child);
      }
    }
  }
}

void Levels::advance(std::int64_t first, int steps, Scheme scheme) {
  for (const std::int64_t end = first + steps; first < end;) {
    const auto run = static_cast<int>(
        levels_[0].parent < 0 ? steps : std::min(end - first, kLevelHalo - (first % kLevelHalo)));
    // Calls `visit(parent, child)` for each coarser level that catches up after this run.
    const auto for_those_due = [&, step = first + run](const auto& visit) {
      const Level* child = levels_.data();
      for (std::int64_t period = kLevelHalo; child->parent >= 0 && step % period == 0;
           period *= 2) {
        visit(levels_[child->parent], *child);
        child = &levels_[child->parent];
      }
    };
    const auto step_outer = [&] {
      for_those_due([&](const Level& parent, const Level& /*child*/) {
        parent.block->advance(kParentSteps, scheme);
      });
    };
    const auto step_inner = [&] { advance_inwards(0, first, run, scheme); };
    if (levels_[0].parent < 0 || device_->starts_early()) {
      step_inner();
      step_outer();
    } else {
      device_->side_by_side(step_outer, step_inner);
    }
    for_those_due([&](const Level& parent, const Level& child) { carrier_.meet(parent, child); });
    first += run;
  }
}

void Levels::fill_idle_cells() {
  for (const Level* child = levels_.data(); child->parent >= 0; child = &levels_[child->parent]) {
    carrier_.coarsen(levels_[child->parent], *child, layout_[child->parent].idle);
  }
}

void Levels::refine_all(WriteFinely::Mode mode) {
  for (int i = 0; i < count(); ++i) {
    // A parent must still be whole when its child subtracts it, and whole again when its child adds
    // it.
    const Level& level = levels_[mode == WriteFinely::Mode::subtract ? count() - 1 - i : i];
    if (level.layout.depth > 0) {
      carrier_.refine(levels_[level.parent], level, mode);
    }
  }
}

void Levels::start(const InitialFlow& flow) {
  for (const Level& level : levels_) {
    InitialFlow own = flow;
    if (level.layout.depth != 0) {
      own.taylor_green = own.shear = own.eddy_speed = 0;
      own.profiled = false;
    }
    own.eddy_center = level.layout.from_domain(flow.eddy_center);
    for (Dipole& dipole : own.dipoles) {
      dipole = {level.layout.from_domain(dipole.center),
                std::ldexp(dipole.radius, level.layout.depth)};
    }
    level.block->edit(own);
  }
  fill_finer();
}

void Levels::stir(const Stir& stir) {
  for (const Level& level : levels_) {
    if (const int depth = level.layout.depth; depth >= -1) {
      level.block->edit(
          Stir{level.layout.from_domain(stir.center), std::ldexp(stir.radius, depth), stir.change});
    }
  }
}

void Levels::paint(const Scene& scene, const Region& region) {
  Scene alone;
  alone.domain = scene.domain;
  alone.edges = scene.edges;
  alone.bodies = {{.name = region.name, .shape = region.shape, .solid_fraction = 0.5}};
  const std::array values{
      region.temperature ? std::optional(*region.temperature - heat_of(scene).start) : std::nullopt,
      region.dye};
  for (const Level& level : levels_) {
    if (level.layout.depth < -1) {
      continue;
    }
    Geometry drawn = empty_geometry(scene, level.layout);
    const Buffer<PaintedTile> tiles(*device_, painted_tiles(drawn, drawn.update(alone)));
    for (int scalar = 0; scalar < kScalars; ++scalar) {
      if (const std::optional<double> value = values[scalar]) {
        level.block->edit(ScalarEdit(PaintScalar{scalar, *value, tiles.span()}));
      }
    }
    if (region.second_fluid) {
      level.block->edit(PaintFluid{*region.second_fluid, tiles.span()});
    }
    device_->finish();
  }
}

void Levels::ripple(RippleHeat ripple) {
  for (const Level& level : levels_) {
    if (level.layout.depth >= 0) {
      ripple.corner = level.layout.corner;
      ripple.domain = Vec2{double(layout_[0].core.width()), double(layout_[0].core.height())} *
                      (1 << level.layout.depth);
      level.block->edit(ScalarEdit(ripple));
    }
  }
}

void Levels::scale_dye(double factor) {
  for (const Level& level : levels_) {
    level.block->edit(ScalarEdit(ScaleDye{factor}));
  }
}

void Levels::smooth_over(SmoothOver patch) {
  for (const Level& level : levels_) {
    if (level.layout.depth >= 0) {
      patch.depth = level.layout.depth;
      patch.corner = {static_cast<int>(level.layout.corner.x),
                      static_cast<int>(level.layout.corner.y)};
      level.block->edit(patch);
    }
  }
}

void Levels::restore_pockets(bool bodies_move) {
  const Level& domain = levels_[0];
  const bool leaks =
      bodies_move || domain.geometry->wall_cells() > 0 || (count() > 1 && layout_[1].depth > 0);
  if (leaks && domain.block->has_sealed_pockets(domain.inlets.edges)) {
    carry_inwards([&] { domain.block->edit(RestorePockets{}); });
  }
}

void Levels::set_seepage(std::span<const double> seepage) {
  for (const Level& level : levels_) {
    level.block->set_seepage(seepage);
  }
}

bool Levels::wetted(std::size_t body) const {
  return std::ranges::any_of(levels_, [&](const Level& level) {
    return level.layout.depth >= 0 && level.geometry->wetted(body);
  });
}

double Levels::add_loads(const FixedSums& sums) const {
  for (const Level& level : levels_ | std::views::drop(1)) {
    if (level.layout.depth > 0 && (level.is_split() || device_->communicator().is_root())) {
      level.block->add_loads(sums);
    }
  }
  return levels_[0].block->add_loads(sums);
}

std::size_t Levels::bytes() const {
  std::size_t bytes = carrier_.bytes();
  for (const Level& level : levels_) {
    bytes += level.block->bytes();
  }
  return bytes;
}

} // namespace eddyline
