#pragma once

#include "sim/device/each_index.hpp"
#include "sim/fields/path.hpp"
#include "sim/fields/tracer_arrays.hpp"
#include "sim/device/atomic.hpp"
#include "sim/lattice/staging.hpp"
#include "sim/core/random.hpp"

#include <bit>

namespace eddyline {

namespace tracers {

/// Each tracer's last few positions, indexed by identity so that reordering need not move them.
struct Trails {
  Point* places;
  int length, count;
  [[nodiscard]] EDDY_INLINE Point& at(int identity, int slot) const {
    return places[(std::ptrdiff_t{slot} * count) + identity];
  }
};

template <class Real> struct Life {
  Paths<Real> paths;
  TracerArrays all;
  Trails trails;
  const TracerSource* sources;
  int source_count;

  /// Places the tracer at one of the sources. The tracer stays dead if no fluid is found there.
  EDDY_INLINE void be_born(int i, std::uint32_t moment) const {
    constexpr std::uint32_t kTries = 24;
    const int identity = all.identity[i];
    Point place{TracerArrays::kDead, 0};
    all.source[i] = identity % std::max(source_count, 1);
    for (std::uint32_t k = 0; k < kTries && source_count > 0 && !paths.holds(place); ++k) {
      const TracerSource& source = sources[all.source[i]];
      const float along = random_unit(identity, (moment * 2 * kTries) + (2 * k));
      const float across = random_unit(identity, (moment * 2 * kTries) + (2 * k) + 1);
      const Point trial{source.from.x + (along * (source.to.x - source.from.x)),
                        source.from.y +
                            ((source.fills ? across : along) * (source.to.y - source.from.y))};
      if (paths.holds(trial) && !paths.solid(paths.spot_at(trial))) {
        place = paths.walked(paths.spot_at(trial), {0, 0}).place();
      }
    }
    all.x[i] = place.x;
    all.y[i] = place.y;
    for (int slot = 0; slot < trails.length; ++slot) {
      trails.at(identity, slot) = place;
    }
  }
};

template <class Real> struct Scatter {
  Life<Real> life;
  EDDY_INLINE void operator()(int i) const {
    const TracerArrays& all = life.all;
    all.identity[i] = i;
    all.age[i] = (float(i) + 0.5F) / float(life.trails.count);
    life.be_born(i, 0);
    if (life.source_count > 0 && !life.sources[all.source[i]].fills) {
      all.x[i] = TracerArrays::kDead;
    }
  }
};

/// Moves each tracer by the midpoint rule.
template <class Real> struct Move {
  Life<Real> life;
  TracerMove move;

  EDDY_INLINE void operator()(int i) const {
    const Paths<Real>& paths = life.paths;
    const TracerArrays& all = life.all;
    const float age = all.age[i] + move.aging;
    all.age[i] = age - std::floor(age);
    const Point place{all.x[i], all.y[i]};
    const bool alive = place.x != TracerArrays::kDead;
    const Spot start = paths.spot_at(place);
    if (age >= 1 || (alive && paths.solid(start))) { // Its life has ended, or a body covers it.
      life.be_born(i, move.moment);
    } else if (alive) {
      const auto steps = float(move.steps);
      const Spot middle = paths.walked(start, paths.velocity(start) * (steps / 2));
      const Spot end = paths.walked(start, paths.velocity(middle) * steps);
      all.x[i] = end.left_by < 0 ? end.place().x : TracerArrays::kDead;
      all.y[i] = end.place().y;
      if (life.trails.length > 0) {
        life.trails.at(all.identity[i], move.trail_head) = end.place();
      }
    }
  }
};

/// A tracer packed into one memory sector. A random read always costs a whole sector, so when the
/// arrays exceed the cache, gathering from packed tracers is twice as fast as from the arrays.
struct alignas(32) Packed {
  float x, y, age;
  int source, identity;
};

EDDY_INLINE Packed read(const Packed* all, int i) { return all[i]; }
EDDY_INLINE Packed read(const TracerArrays& all, int i) {
  return {all.x[i], all.y[i], all.age[i], all.source[i], all.identity[i]};
}

/// A key numbers a 4x4 block of cells, row by row. That is enough for the cache, and saves 4 bits.
struct MakeKeys {
  TracerArrays all;
  std::uint32_t blocks_x, dead_key;
  std::uint32_t* keys;
  int* indices;   ///< Null if only the keys are wanted.
  Packed* packed; ///< May be null.

  EDDY_INLINE void operator()(int i) const {
    const float x = all.x[i];
    const auto block = [](float at) { return std::uint32_t(std::max(at + 0.5F, 0.0F)) / 4; };
    keys[i] = x == TracerArrays::kDead ? dead_key : (block(all.y[i]) * blocks_x) + block(x);
    if (indices != nullptr) {
      indices[i] = i;
    }
    if (packed != nullptr) {
      packed[i] = read(all, i);
    }
  }
};

template <class From> struct Gather {
  const int* indices;
  From from;
  TracerArrays to;

  EDDY_INLINE void operator()(int i) const {
    const Packed tracer = read(from, indices[i]);
    to.x[i] = tracer.x;
    to.y[i] = tracer.y;
    to.age[i] = tracer.age;
    to.source[i] = tracer.source;
    to.identity[i] = tracer.identity;
  }
};

struct Splat {
  TracerArrays all;
  const TracerSource* sources;
  int source_count;
  PixelGrid pixels;
  long long* out;

  EDDY_INLINE void operator()(int i) const {
    const float x = (all.x[i] - pixels.corner.x) * pixels.per_cell;
    const float y = (all.y[i] - pixels.corner.y) * pixels.per_cell;
    if (all.x[i] == TracerArrays::kDead ||
        !(x >= 0 && y >= 0 && x < float(pixels.width) && y < float(pixels.height))) {
      return;
    }
    const float hue = all.source[i] < source_count ? sources[all.source[i]].hue : -1;
    long long channels = Tracers::kSplatUnit;
    for (int c = 2; c >= 0; --c) {
      channels =
          (channels << 16) + int(Tracers::kSplatUnit * (hue < 0 ? 1 : channel_of_hue(hue, c)));
    }
    long long& pixel = out[(std::ptrdiff_t{int(y)} * pixels.width) + int(x)];
    if (load_atomically(pixel) >> 48 < 4096) { // Stops overflow. Such a pixel is already opaque.
      add_atomically(pixel, channels);
    }
  }
};

struct Draw {
  TracerArrays all;
  Trails trails;
  const TracerSource* sources;
  int source_count, head;
  Point domain;
  LineVertex* out;

  EDDY_INLINE void operator()(int i) const {
    const bool alive = all.x[i] != TracerArrays::kDead;
    const float hue = all.source[i] < source_count ? sources[all.source[i]].hue : -1;
    const float opacity = std::min(20 * (1 - all.age[i]), 1.0F);
    if (trails.length == 0) {
      out[i] = alive ? LineVertex{{all.x[i], all.y[i]}, opacity, hue} : no_vertex();
      return;
    }
    LineVertex* own = out + (std::ptrdiff_t{i} * (trails.length + 1));
    Point last{all.x[i], all.y[i]};
    bool joined = alive;
    for (int k = 0; k <= trails.length; ++k) {
      const Point at = trails.at(all.identity[i], (head + trails.length - k) % trails.length);
      // A trail ends at a periodic edge.
      joined = joined && k < trails.length && 2 * std::abs(at.x - last.x) < domain.x &&
               2 * std::abs(at.y - last.y) < domain.y;
      own[k] = {at, joined ? opacity * (1 - (float(k) / float(trails.length - 1))) : -1, hue};
      last = at;
    }
  }
};

} // namespace tracers

/// The Tracers of either device. The Sorter provides the device's own radix sort.
template <class Device, class Sorter> class DeviceTracers final : public Tracers {
public:
  DeviceTracers(const Grid& grid, int count, int trail_length)
      : grid_(grid), count_(count), trail_length_(trail_length),
        trails_(std::size_t(count) * trail_length), now_(count), spare_(count),
        packed_(count > kMostInCache ? count : 0), sorter_(count) {}

  void set_sources(std::span<const TracerSource> sources) override {
    sources_.assign(sources);
    source_count_ = static_cast<int>(sources.size());
  }

  void scatter(const Backend& flow) override {
    with_paths(flow, 1, [&]<class Real>(const Paths<Real>& paths) {
      for_each_index<Device>(count_, tracers::Scatter<Real>{life(paths)});
    });
  }

  void move(const Backend& flow, const TracerMove& move) override {
    with_paths(flow, move.blend, [&]<class Real>(const Paths<Real>& paths) {
      for_each_index<Device>(count_, tracers::Move<Real>{life(paths), move});
    });
  }

  void reorder() override {
    const int* indices = sorter_.sort(make_keys(sorter_.indices(), packed_.data()));
    const auto gather = [&]<class From>(From from) {
      for_each_index<Device>(count_, tracers::Gather<From>{indices, from, spare_.view()});
    };
    packed_.size() > 0 ? gather(packed_.data()) : gather(arrays());
    std::swap(now_, spare_);
  }

  bool reorder_as_tuples() override {
    make_keys(nullptr, nullptr);
    return sorter_.sort_tuples(arrays());
  }

  void draw(int trail_head, LineVertex* out, Memory where) override {
    staging_.fill(std::size_t(count_) * (trail_length_ + 1), out, where, [&](LineVertex* to) {
      for_each_index<Device>(count_, tracers::Draw{arrays(),
                                                   trails(),
                                                   sources_.data(),
                                                   source_count_,
                                                   trail_head,
                                                   {float(grid_.nx), float(grid_.ny)},
                                                   to});
    });
  }

  void splat(const PixelGrid& pixels, SmokeColor* out, Memory where) override {
    const std::size_t count = std::size_t(pixels.width) * pixels.height;
    staging_.fill(count, out, where, [&](SmokeColor* to) {
      Device::clear(to, count * sizeof(SmokeColor));
      for_each_index<Device>(count_, tracers::Splat{arrays(), sources_.data(), source_count_,
                                                    pixels, reinterpret_cast<long long*>(to)});
    });
  }

  [[nodiscard]] std::vector<Point> places() const override {
    const std::vector<float> x = now_.x.download(count_);
    const std::vector<float> y = now_.y.download(count_);
    std::vector<Point> living;
    for (int i = 0; i < count_; ++i) {
      if (x[i] != TracerArrays::kDead) {
        living.push_back({x[i], y[i]});
      }
    }
    return living;
  }

  [[nodiscard]] std::vector<DeviceArray> state() const override {
    const auto of = [](const auto& buffer) {
      return DeviceArray{reinterpret_cast<std::byte*>(buffer.data()), buffer.bytes()};
    };
    return {of(now_.x), of(now_.y), of(now_.age), of(now_.source), of(now_.identity), of(trails_)};
  }

  [[nodiscard]] std::size_t bytes() const override {
    return (10 * now_.x.bytes()) + packed_.bytes() + trails_.bytes() + sorter_.bytes() +
           staging_.bytes();
  }

private:
  static constexpr int kMostInCache = 1 << 18;

  struct Arrays {
    explicit Arrays(int count) : x(count), y(count), age(count), source(count), identity(count) {}
    [[nodiscard]] TracerArrays view() const {
      return {x.data(), y.data(), age.data(), source.data(), identity.data()};
    }
    Buffer<Device, float> x, y, age;
    Buffer<Device, int> source, identity;
  };

  [[nodiscard]] TracerArrays arrays() const { return now_.view(); }
  [[nodiscard]] tracers::Trails trails() const { return {trails_.data(), trail_length_, count_}; }
  template <class Real> [[nodiscard]] tracers::Life<Real> life(const Paths<Real>& paths) const {
    return {paths, arrays(), trails(), sources_.data(), source_count_};
  }

  /// Returns how many bits the keys use.
  int make_keys(int* indices, tracers::Packed* packed) {
    const std::uint32_t blocks_x = (grid_.nx / 4) + 1;
    const std::uint32_t dead_key = blocks_x * ((grid_.ny / 4) + 1);
    for_each_index<Device>(
        count_, tracers::MakeKeys{arrays(), blocks_x, dead_key, sorter_.keys(), indices, packed});
    return static_cast<int>(std::bit_width(dead_key));
  }

  Grid grid_;
  int count_, trail_length_;
  Buffer<Device, Point> trails_;
  Arrays now_, spare_;
  Buffer<Device, tracers::Packed> packed_;
  Sorter sorter_;
  Buffer<Device, TracerSource> sources_;
  int source_count_ = 0;
  Staging<Device> staging_;
};

} // namespace eddyline
