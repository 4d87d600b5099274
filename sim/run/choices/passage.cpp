#include "sim/run/choices/passage.hpp"

#include "sim/bodies/components.hpp"
#include "sim/run/choices/clearance.hpp"
#include "sim/scene/driving.hpp"
#include "sim/scene/resolution.hpp"

namespace eddyline {
namespace {

bool is_inlet(const Scene& scene, int port) { return rule_of(scene, port).type == EdgeType::inlet; }

/// A scene with no bodies and no openings needs no search.
Passage straight_passage(const Scene& scene) {
  const bool along_y = runs_along_y(scene);
  const Vec2 size = scene.domain.size;
  const auto walls = [&](int side) {
    return int{scene.edges[side].type == EdgeType::wall} +
           int{scene.edges[side + 1].type == EdgeType::wall};
  };
  const int flanks = walls(along_y ? kLeft : kBottom);
  const double length = along_y ? size.y : size.x;
  Passage passage;
  passage.walled = flanks > 0;
  passage.width = (along_y ? size.x : size.y) * (flanks == 1 ? 2 : 1); // Slip is a mirror.
  if (walls(along_y ? kBottom : kLeft) == 2) {
    passage.width = std::min(passage.width, length);
  }
  if (const Stream stream = main_stream(scene); stream.exists()) {
    passage.reach =
        (is_upright(stream.from) ? Vec2{size.x, 0} : Vec2{0, size.y}) * inward_sign(stream.from);
    passage.length = length;
    if (passage.walled) {
      const bool forced = is_inlet(scene, stream.from) || is_inlet(scene, stream.to);
      const bool periodic = scene.edges[stream.from].type == EdgeType::periodic;
      passage.gap = passage.width;
      passage.viscous = 12 * length / (passage.gap * passage.gap);
      passage.peak = 1.5;
      passage.storage = periodic ? 0 : passage.viscous * length / (forced ? 2 : 6);
    }
  }
  return passage;
}

/// The search on one grid. It works in cells.
class Survey {
public:
  /// The bodies end at `bodies`, whose low corner is their origin.
  Survey(const Scene& scene, const Box& bodies)
      : scene_(&scene), geometry_(drawn(scene, bodies)), edges_(scene, geometry_.grid(), {cell_}),
        room_(geometry_, edges_) {
    beds_.resize(geometry_.slot_count());
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      if (is_porous(scene.bodies[i])) {
        const BedResistance bed = resistance_of(scene, scene.bodies[i]);
        beds_[geometry_.slot_of(i)] = {bed.viscous * cell_ * cell_, bed.inertial * cell_};
      }
    }
    double widest = 0;
    for (int i = 0; i < room_.count(); ++i) {
      widest = std::max(widest, room_.at(i));
    }
    passage_.walled = std::isfinite(widest);
    // Beside a slip edge, a channel is twice as wide as it looks.
    widest_ = (runs_along_y(scene) ? scene.domain.nx : scene.domain.ny) * (passage_.walled ? 2 : 1);
    passage_.width = std::clamp(widest, 1.0, widest_) * cell_;
    narrowest_ = passage_.width / cell_;
    if (const Stream stream = main_stream(scene); stream.exists()) {
      follow(is_inlet(scene, stream.exit) && !is_inlet(scene, stream.entry) ? stream.exit
                                                                            : stream.entry,
             stream.exit);
    }
  }

  [[nodiscard]] const Passage& passage() const { return passage_; }
  /// The cells across the narrowest place that matters, or 0 if the stream found no way through.
  [[nodiscard]] double narrowest() const { return narrowest_; }

private:
  static Geometry drawn(const Scene& scene, const Box& bodies) {
    const Grid grid = grid_of(scene);
    const double cell = scene.cell_size();
    const GridPlace place{bodies.low / -cell, bodies.size() / cell};
    Geometry geometry(grid, cell, Communicator::alone(), Slab::of(grid.ny, 0, 1),
                      scene.in_open_air() ? std::optional(place) : std::nullopt);
    geometry.update(scene);
    return geometry;
  }
  static double length_of(int q) { return cx(q) * cy(q) != 0 ? std::numbers::sqrt2 : 1; }

  [[nodiscard]] double width_at(int index) const {
    return std::clamp(room_.at(index), 0.1, widest_);
  }

  [[nodiscard]] BedResistance bed_at(int index) const {
    const WallCell* wall = geometry_.wall_at(room_.cell(index).x, room_.cell(index).y);
    if (wall == nullptr || wall->porous == 0) {
      return {};
    }
    const double filled = double(wall->filled[is_upright(start_) ? 0 : 1]) / WallCell::kWholeCell;
    return {beds_[wall->porous - 1].viscous * filled, beds_[wall->porous - 1].inertial * filled};
  }
  [[nodiscard]] double wall_friction_at(int index) const {
    return passage_.walled ? 12 / (width_at(index) * width_at(index) * width_at(index)) : 0;
  }
  /// The pressure drop over one cell, for a unit flux and a unit viscosity.
  [[nodiscard]] double friction_at(int index) const {
    return wall_friction_at(index) + (bed_at(index).viscous / width_at(index));
  }

  /// Dijkstra's search, backwards from the ports by which the fluid can leave.
  void find_ways_out(int end) {
    std::vector<double> friction(room_.count());
    for (int i = 0; i < room_.count(); ++i) {
      // Where nothing resists, the shortest way is the best.
      friction[i] = room_.fluid(i) ? friction_at(i) + (1e-9 / (widest_ * widest_ * widest_)) : 0;
    }
    resistance_.assign(room_.count(), Box::kFar);
    way_out_.assign(room_.count(), kRest);
    CellQueue queue;
    const StillPressures pressures(*scene_);
    std::vector<bool> exits(port_count(*scene_));
    for (int port = 0; port < port_count(*scene_); ++port) {
      const bool open = is_open(rule_of(*scene_, port).type);
      const bool as_low =
          open && is_open(rule_of(*scene_, end).type) && pressures.peak_excess(port) == 0;
      const bool drains = peak_inflow(*scene_, port) * peak_inflow(*scene_, start_port_) < 0;
      exits[port] = is_inlet(*scene_, start_port_) ? open || drains : port == end || as_low;
    }
    for_edge_cells(geometry_, [&](int side, Cell cell) {
      if (exits[edges_.port(side, cell)]) {
        queue.emplace(resistance_[room_.index(cell)] = friction[room_.index(cell)],
                      room_.index(cell));
      }
    });
    const Grid& grid = geometry_.grid();
    while (!queue.empty()) {
      const auto [so_far, from] = queue.top();
      queue.pop();
      for (int q = 1; q < kDirections && so_far == resistance_[from]; ++q) {
        const int along =
            is_upright(start_) ? room_.cell(from).x + cx(q) : room_.cell(from).y + cy(q);
        if (!room_.open(from, q) || along < 0 ||
            along >= (is_upright(start_) ? grid.nx : grid.ny)) {
          continue;
        }
        const int to = room_.neighbour(from, q);
        if (const double total = so_far + (friction[to] * length_of(q)); total < resistance_[to]) {
          way_out_[to] = static_cast<std::uint8_t>(opposite(q));
          queue.emplace(resistance_[to] = total, to);
        }
      }
    }
  }

  /// Calls `visit(cell, link)` along a path. The last cell's link is kRest.
  template <class Visit> void walk(int from, const Visit& visit) const {
    for (;; from = room_.neighbour(from, way_out_[from])) {
      visit(from, way_out_[from]);
      if (way_out_[from] == kRest) {
        return;
      }
    }
  }
  [[nodiscard]] double gap_from(int first) const {
    double gap = widest_;
    walk(first, [&](int cell, int /*link*/) { gap = std::min(gap, width_at(cell)); });
    return gap;
  }

  /// The best cell in each open stretch of the starting port that has a way out.
  [[nodiscard]] std::vector<int> first_cells() const {
    const Grid& grid = geometry_.grid();
    const int along = is_upright(start_) ? kN : kE;
    std::vector<int> best;
    bool joined = false;
    for (int i = 0; i < (is_upright(start_) ? grid.ny : grid.nx); ++i) {
      const int cell = room_.index(edge_cell(grid.nx, grid.ny, start_, i));
      const bool leads_out =
          std::isfinite(resistance_[cell]) && edges_.port(start_, room_.cell(cell)) == start_port_;
      if (leads_out && !joined) {
        best.push_back(cell);
      } else if (leads_out && resistance_[cell] < resistance_[best.back()]) {
        best.back() = cell;
      }
      joined = leads_out && room_.open(cell, along);
    }
    return best;
  }

  /// The number of cells open to the flow in each cross-section, in order along the stream's axis.
  [[nodiscard]] std::vector<int> cross_sections() const {
    const bool along_x = is_upright(start_);
    std::vector<int> open(along_x ? geometry_.grid().nx : geometry_.grid().ny);
    for (int i = 0; i < room_.count(); ++i) {
      const int place = along_x ? room_.cell(i).x : room_.cell(i).y;
      const int link = place + 1 == std::ssize(open) ? kRest : (along_x ? kE : kN);
      open[place] += int{room_.open(i, link) && std::isfinite(resistance_[i])};
    }
    return open;
  }

  void follow(int start, int end) {
    start_port_ = start;
    start_ = side_of(*scene_, start);
    if (start_ < 0 || side_of(*scene_, end) < 0) {
      return; // The path to an opening on a body is not followed.
    }
    find_ways_out(end);
    const std::vector<int> firsts = first_cells();
    if (firsts.empty()) {
      narrowest_ = 0;
      return;
    }
    // An inlet forces fluid through each of its stretches. Otherwise, fluid takes the easiest way.
    const bool forced = is_inlet(*scene_, start);
    const int first = std::ranges::min(
        firsts, {}, [&](int cell) { return forced ? gap_from(cell) : resistance_[cell]; });
    const double gap = gap_from(first);
    const double total = resistance_[first];
    double of_walls = 0;
    double widest = gap;
    walk(first, [&](int cell, int link) {
      const double step = length_of(link);
      const double left = resistance_[cell];
      widest = std::max(widest, width_at(cell));
      of_walls += wall_friction_at(cell) * step;
      passage_.length += step * cell_;
      passage_.viscous += friction_at(cell) * step * gap / cell_;
      passage_.inertial += bed_at(cell).inertial * step * std::pow(gap / width_at(cell), 2);
      passage_.storage += width_at(cell) * step * (forced ? left : left * (1 - (left / total)));
      passage_.reach = passage_.reach + (Vec2{double(cx(link)), double(cy(link))} * cell_);
    });
    passage_.inertial += std::pow(1 - (gap / widest), 2) / 2; // The Borda-Carnot expansion loss.
    passage_.peak = 1 + (0.5 * of_walls / total);
    if (passage_.walled) {
      passage_.gap = gap * cell_;
      narrowest_ = gap;
    }
    if (forced) {
      const std::vector<int> open = cross_sections();
      const Stream stream = main_stream(*scene_);
      const bool straight = stream.to == opposite_side(stream.from);
      const double least = straight ? std::max<double>(std::ranges::min(open), gap / 2) : gap;
      const double mouth = scene_->has_opening(start_)
                               ? span_of(*scene_, start) / cell_
                               : (inward_sign(start_) > 0 ? open.front() : open.back());
      passage_.contraction = std::max(mouth / least, 1.0);
    }
  }

  const Scene* scene_;
  double cell_ = scene_->cell_size();
  Geometry geometry_;
  EdgeMap edges_;
  Clearances room_;
  std::vector<BedResistance> beds_; ///< By slot.
  double widest_ = 0, narrowest_ = 0;
  int start_port_ = kLeft, start_ = kLeft; ///< The port that the path starts at, and its side.
  std::vector<double> resistance_;         ///< By cell: the resistance from the cell to the exit.
  std::vector<std::uint8_t> way_out_;      ///< By cell: the link to take.
  Passage passage_;
};

Passage survey_walls(const Scene& scene, SurveyEffort effort) {
  constexpr double kEnoughAcross = 6, kFewestAcross = 2;
  if (scene.bodies.empty() && scene.openings.empty()) {
    return straight_passage(scene);
  }
  // A far side is no wall, so the survey goes on past it for half the domain's size.
  const Vec2 size = scene.domain.size;
  const auto beyond = [&](int side) {
    return scene.is_far(side) ? (is_upright(side) ? size.x : size.y) / 2 : 0;
  };
  const Vec2 corner{beyond(kLeft), beyond(kBottom)};
  Scene surveyed = scene;
  surveyed.domain.size = corner + size + Vec2{beyond(kRight), beyond(kTop)};
  for (Opening& opening : surveyed.openings) {
    opening.from = opening.from + corner;
    opening.to = opening.to + corner;
  }
  const double growth = (surveyed.domain.size.x / size.x) * (surveyed.domain.size.y / size.y);
  const double own_cells = growth * static_cast<double>(grid_of(scene).cells());
  effort.most *= growth;
  for (double cells = effort.first;; cells = std::min(4 * cells, effort.most)) {
    if (cells == own_cells && growth == 1) {
      surveyed.domain = scene.domain;
    } else {
      set_cell_count(surveyed, cells);
    }
    const Survey survey(surveyed, {corner, corner + size});
    if (survey.narrowest() >= kEnoughAcross || cells >= effort.most) {
      const Passage& found = survey.passage();
      // A gap that the survey can hardly see may be much wider on a finer grid.
      return survey.narrowest() >= kFewestAcross || cells == own_cells
                 ? found
                 : Passage{.width = found.width, .walled = found.walled, .reach = {}};
    }
  }
}

} // namespace

Passage survey_passage(const Scene& scene, SurveyEffort effort) {
  Passage passage = survey_walls(scene, effort);
  passage.trapped = find_trapped(scene);
  return passage;
}

} // namespace eddyline
