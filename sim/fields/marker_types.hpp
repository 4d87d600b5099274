// What the flow carries along, and the marks that show where it goes. All of it lives on the
// device. Places are in lattice coordinates, and times in steps unless they say otherwise.
#pragma once

#include "sim/lattice/block.hpp"

#include <memory>

namespace eddyline {

struct Point {
  float x, y;
};

/// A corner of a line to draw. A line runs on through the next vertex unless either has an
/// opacity below zero.
struct LineVertex {
  Point at;
  float opacity;
  float hue; ///< From 0 to 1, or below 0 for white.
};
constexpr LineVertex no_vertex() { return {{0, 0}, -1, -1}; }

/// Part of a flow's state, in a device's memory.
struct DeviceArray {
  std::byte* data;
  std::size_t bytes;
};

/// What has a place on a device, and so cannot be copied.
class Resident {
public:
  Resident() = default;
  Resident(const Resident&) = delete;
  Resident(Resident&&) = delete;
  Resident& operator=(const Resident&) = delete;
  Resident& operator=(Resident&&) = delete;
  virtual ~Resident() = default;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// Tracers are born at random along a line, or with `fills` anywhere in the box that it spans.
struct TracerSource {
  Point from, to;
  bool fills;
  float hue;
};

struct TracerMove {
  double blend;
  int steps;
  float aging;          ///< The share of a life that passes.
  std::uint32_t moment; ///< Different for each move, to seed the births.
  int trail_head;       ///< Where in each trail's ring the new place goes.
};

/// Colour times density, and density, each as a share of 65535.
struct alignas(8) SmokeColor {
  std::array<std::uint16_t, 4> channels;
};

struct PixelGrid {
  Point corner;
  float per_cell;
  int width, height;
};

/// Each tracer lives for the same time and is then born again, so they are released evenly and
/// their number is fixed. One that leaves the domain lies dead until its turn.
class Tracers : public Resident {
public:
  /// Births are shared evenly among the sources.
  virtual void set_sources(std::span<const TracerSource> sources) = 0;
  /// Those of a source that fills are born at once; the others wait for their turns.
  virtual void scatter(const Backend& flow) = 0;
  virtual void move(const Backend& flow, const TracerMove& move) = 0;
  /// Sorts them by block of cells, the dead last, so that neighbours in memory read the same cells.
  virtual void reorder() = 0;

  /// With trails, each tracer's places from the newest back, and an end; otherwise its place alone.
  virtual void draw(int trail_head, LineVertex* out, Memory where) = 0;
  /// For a crowd, which OpenGL is slow to draw: each adds its colour to its pixel, in these units.
  static constexpr int kSplatUnit = 8;
  virtual void splat(const PixelGrid& pixels, SmokeColor* out, Memory where) = 0;
  /// The living ones' places, in their order in memory.
  [[nodiscard]] virtual std::vector<Point> places() const = 0;
  [[nodiscard]] virtual std::vector<DeviceArray> state() const = 0;

  /// For a baseline: the same order by the vendor's sort of whole tuples. False if there is none.
  virtual bool reorder_as_tuples() = 0;
};

struct SmokeCell {
  Cell cell;
  float hue, cover;
};

class Smoke : public Resident {
public:
  /// Each cell may come only once in a list.
  virtual void set_sources(std::span<const SmokeCell> cells, bool inlets) = 0;
  virtual void add(std::span<const SmokeCell> cells) = 0;
  virtual void move(const Backend& flow, double blend, int steps) = 0;
  virtual void sample(const Backend& flow, const ViewWindow& window, SmokeColor* out, Memory where) = 0;
  [[nodiscard]] virtual std::vector<DeviceArray> state() const = 0;
};

/// Places in even rows and columns. They are counted from the domain's corner, so that they stay
/// put when the view is panned.
struct SeedGrid {
  int first_column, first_row, columns, rows;
  float spacing;
  float speed; ///< The reference speed, at which a mark has its usual length.
  [[nodiscard]] std::size_t count() const { return std::size_t(columns) * rows; }
};

/// Draws the flow of one instant.
class Glyphs : public Resident {
public:
  static constexpr int kStreamlineVertices = 50, kArrowVertices = 7;

  virtual void streamlines(const Backend& flow, double blend, const SeedGrid& seeds,
                           LineVertex* out, Memory where) = 0;
  virtual void arrows(const Backend& flow, double blend, const SeedGrid& seeds, LineVertex* out,
                      Memory where) = 0;
  /// Zero in a solid.
  virtual void velocity(const Backend& flow, const ViewWindow& window, Point* out,
                        Memory where) = 0;
};

/// A bright colour, on a circle that goes once round as `hue` goes from 0 to 1. shaders/common.glsl
/// has the same circle.
EDDY_INLINE float channel_of_hue(float hue, int channel) {
  return 0.6F + (0.4F * std::cos(6.2831853F * (hue - (float(channel) / 3))));
}

} // namespace eddyline
