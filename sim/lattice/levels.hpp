#pragma once

#include "sim/lattice/seam_carrier.hpp"
#include "sim/scene/driving.hpp"

namespace eddyline {

/// All the grids of a running scene, in the order of its Layout. Level 0 is the domain's own, and
/// places and steps are given in its units. With several ranks, all make each call together.
class Levels : Immovable {
public:
  /// The levels of an edited scene, with their walls.
  class Change {
  public:
    [[nodiscard]] const Inlets* new_inlets() const {
      return parts_[0].inlets ? &*parts_[0].inlets : nullptr;
    }
    /// Whether the walls have changed on any rank.
    [[nodiscard]] bool redrawn() const { return redrawn_; }

  private:
    friend Levels;

    struct Part {
      int kept; ///< The index of the present level with this layout, or -1.
      Geometry geometry;
      std::vector<int> tiles{};       ///< Those that differ from the present geometry.
      std::optional<Inlets> inlets{}; ///< Only if the walls or the edges change.
    };

    Layout layout_;
    std::vector<Part> parts_;
    std::optional<Geometry> shown_;
    PortRules ports_{};
    bool redrawn_ = false;
  };

  /// The last argument has the walls of the domain's level.
  using SettingsOf = std::function<BlockSettings(const LevelLayout&, const Geometry&, const Inlets&,
                                                 const Geometry&)>;

  /// It has only the domain's block, with no walls and no flow, until the first commit.
  Levels(const Device& device, const Scene& scene);

  /// Changes nothing. The scene must have the grid and the far edges that the levels were made for.
  [[nodiscard]] Change prepare(const Scene& scene) const;
  /// Also multiplies every speed by `ratio`. A new finer level takes the finest flow that there
  /// was. If it throws, nothing has changed.
  void commit(Change& change, const SettingsOf& settings, double ratio);
  /// The same with the present walls.
  void configure(const SettingsOf& settings, double ratio);

  /// Steps all levels on from step number `first`. It may return before the device has finished.
  void advance(std::int64_t first, int steps, Scheme scheme);

  /// The coarser levels get only the stream and its dipoles.
  void start(const InitialFlow& flow);
  /// Gives the finer levels the flow of the domain's level.
  void fill_finer() { refine_all(WriteFinely::Mode::fill); }
  void stir(const Stir& stir);
  /// Gives the cells in a region its temperature, its dye and its fluid.
  void paint(const Scene& scene, const Region& region);
  /// It sets the ripple's `corner` and `domain` for each level.
  void ripple(RippleHeat ripple);
  void scale_dye(double factor);

  /// Interpolation at a wall or a seam gains or loses a trace of mass. This undoes that in sealed
  /// fluid.
  void restore_pockets(bool bodies_move);
  /// In fluid that passes through, the walls give it back. See BodyMotion.
  void set_seepage(std::span<const double> seepage);
  /// It sets the patch's `depth` and `corner` for each level.
  void smooth_over(SmoothOver patch);
  /// Gives the idle cells the flow of the levels over them, for an export. It does not change the
  /// flow.
  void fill_idle_cells();
  /// The finer levels get whatever `work` adds to the density and the velocity of the domain's
  /// block.
  template <class Work> void carry_inwards(const Work& work) {
    refine_all(WriteFinely::Mode::subtract);
    try {
      work();
    } catch (...) {
      refine_all(WriteFinely::Mode::add);
      throw;
    }
    refine_all(WriteFinely::Mode::add);
  }

  [[nodiscard]] int count() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] const Level& operator[](int level) const { return levels_[level]; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// The walls of the cells that a level's view shows. For level 0 those are the domain, with no
  /// halo.
  [[nodiscard]] const Geometry& shown(int level) const {
    return level == 0 && shown_ ? *shown_ : *levels_[level].geometry;
  }
  /// Where those cells start, in the level's own cells from the domain's corner.
  [[nodiscard]] Vec2 shown_corner(int level) const {
    return level == 0 ? Vec2{} : layout_[level].corner;
  }
  /// Whether this rank speaks for a row of those cells.
  [[nodiscard]] bool answers_for(int level, int row) const {
    return levels_[level].is_split() ? shown(level).slab().own.contains(row)
                                     : device_->communicator().is_root();
  }
  /// Whether a body touches the fluid on any level.
  [[nodiscard]] bool wetted(std::size_t body) const;
  /// Like Block::add_loads. Each piece of wall counts on the finest level that has it.
  double add_loads(const FixedSums& sums) const;
  [[nodiscard]] std::size_t bytes() const;

private:
  [[nodiscard]] Geometry empty_geometry(const Scene& scene, const LevelLayout& level) const;
  void advance_inwards(int level, std::int64_t first, int steps, Scheme scheme);
  void refine_all(WriteFinely::Mode mode);

  const Device* device_;
  Precision precision_;
  Layout layout_;
  std::vector<Level> levels_;
  std::optional<Geometry> shown_;  ///< Only if the domain's block is larger than the domain.
  std::optional<PortRules> ports_; ///< Those of the last commit.
  SeamCarrier carrier_;
};

} // namespace eddyline
