// A Hierarchy on a device: the System that Iteration solves, with its V-cycle.
#pragma once

#include "sim/poisson/direct.hpp"
#include "sim/poisson/iteration.hpp"

#include <numbers>

namespace eddyline {

/// The finest level, for Iteration.
struct GridRows {
  VectorLayout layout;
  LevelView level;

  [[nodiscard]] EDDY_INLINE float diagonal(int x, int y) const {
    return level.diagonal(level.row_at(x, y));
  }
  template <class Wide, class T>
  [[nodiscard]] EDDY_INLINE Wide product(const T* values, int x, int y) const {
    return level.product<Wide>(values, (y * level.nx) + x, level.row_at(x, y));
  }
};

namespace multigrid {

/// Calls `op(node, row, x, y)` for the regular cells of a rectangle, and then, in further lines of
/// the same launch, for some listed rows. With `parity` at 0 or 1 it takes every other cell.
/// Each call takes a run of kRun, within one tile.
template <class Op, int kRun> struct OverNodes {
  LevelView level;
  int width, lines, parity;
  const int* rows; ///< Null for rows 0, 1, 2 and on.
  int count;
  Op op;

  EDDY_INLINE void operator()(int i, int y) const {
    if (y >= lines) {
      const int first = (((y - lines) * width) + i) * kRun;
      for (int k = first; k < first + kRun && k < count; ++k) {
        const int row = rows != nullptr ? rows[k] : k;
        op(level.rows[row].node, row, 0, 0);
      }
      return;
    }
    const int step = parity < 0 ? 1 : 2;
    const int first = (i * kRun * step) + (parity < 0 ? 0 : (y + parity) & 1);
    const bool all_regular = kRun > 1 && level.page_at(i * kRun * step, y) == 0;
    EDDY_UNROLL
    for (int k = 0; k < kRun; ++k) {
      if (const int x = first + (k * step);
          all_regular || (x < level.nx && level.row_at(x, y) < 0)) {
        op((y * level.nx) + x, -1, x, y);
      }
    }
  }
};

template <class T> struct Relax {
  LevelView level;
  T* solution;
  const T* source;
  T factor;

  EDDY_INLINE void operator()(int node, int row, int /*x*/, int /*y*/) const {
    T sum = source[node];
    T diagonal = 0;
    level.for_links(solution, node, row, [&](T other, float weight) {
      sum += T(weight) * other;
      diagonal += T(weight);
    });
    const T balanced = row < 0 ? T(0.25) * sum : (diagonal > 0 ? sum / diagonal : 0);
    solution[node] =
        factor == 1 ? balanced : solution[node] + (factor * (balanced - solution[node]));
  }
};

/// A coarse node gets the sum of `value(node, row)` over its children.
template <class T, class Value> struct Restrict {
  LevelView fine, coarse;
  Value value;
  T* sums;

  EDDY_INLINE void operator()(int node, int row, int x, int y) const {
    T sum = 0;
    if (row < 0) {
      EDDY_UNROLL
      for (int k = 0; k < 4; ++k) {
        const int child_x = (2 * x) + (k % 2);
        const int child_y = (2 * y) + (k / 2);
        sum += value((child_y * fine.nx) + child_x, fine.row_at(child_x, child_y));
      }
    } else {
      for (int k = coarse.rows[row].first_child; k < coarse.rows[row + 1].first_child; ++k) {
        sum += value(coarse.children[k], fine.row_of(coarse.children[k]));
      }
    }
    sums[node] = sum;
  }
};

struct ResidualOf {
  LevelView level;
  const float *solution, *source;
  EDDY_INLINE float operator()(int node, int row) const {
    return source[node] - level.product<float>(solution, node, row);
  }
};

struct ValueOf {
  const double* values; ///< Null for ones.
  EDDY_INLINE double operator()(int node, int /*row*/) const {
    return values != nullptr ? values[node] : 1;
  }
};

/// Each node gains its parent's value or, without `adds`, takes it.
template <class T> struct Prolong {
  LevelView fine;
  const T* coarse;
  T* values;
  bool adds;

  EDDY_INLINE void operator()(int node, int row, int x, int y) const {
    const int parent = row >= 0 ? fine.rows[row].parent : (y / 2 * divide_up(fine.nx, 2)) + (x / 2);
    values[node] = (adds ? values[node] : 0) + coarse[parent];
  }
};

/// Turns each region's sum into minus its mean, or into zero if it has a link to the ground.
struct NegateMeans {
  double* sums;
  const double* cells;
  LevelView top;
  EDDY_INLINE void operator()(int node, int row, int /*x*/, int /*y*/) const {
    sums[node] = top.diagonal(row) > 0 ? 0 : -sums[node] / cells[node];
  }
};

} // namespace multigrid

template <class Device> class Multigrid {
public:
  void assign(const Hierarchy& hierarchy) {
    // One allocation and one copy for all the tables, since a painter asks for them every frame.
    std::size_t bytes = 0;
    std::size_t coarse_nodes = 0;
    std::vector<std::byte> packed;
    for (const bool counting : {true, false}) {
      const auto put = [&]<class T>(const std::vector<T>& table) {
        const std::span<const std::byte> raw = std::as_bytes(std::span(table));
        if (counting) {
          bytes += raw.size();
          return static_cast<const T*>(nullptr);
        }
        packed.insert(packed.end(), raw.begin(), raw.end());
        return reinterpret_cast<const T*>(tables_.data() + packed.size() - raw.size());
      };
      levels_.clear();
      coarse_nodes = 0;
      for (const Level& level : hierarchy) {
        Placed placed{{level.grid.nx, level.grid.ny, put(level.page_starts), put(level.pages),
                       put(level.rows), put(level.extra_rows), put(level.links),
                       put(level.children)},
                      {},
                      static_cast<int>(level.row_cells.size()),
                      coarse_nodes};
        for (int color = 0; color < kColors; ++color) {
          placed.colors[color] = {put(level.rows_by_color[color]),
                                  static_cast<int>(level.rows_by_color[color].size())};
        }
        coarse_nodes += levels_.empty() ? 0 : level.nodes();
        levels_.push_back(placed);
      }
      packed.reserve(bytes);
      make_room(tables_, bytes);
    }
    tables_.upload(packed);
    make_room(solutions_, coarse_nodes);
    make_room(sources_, coarse_nodes);
    make_room(sums_, coarse_nodes);
    coarse_nodes_ = coarse_nodes;

    direct_.reset();
    for (std::size_t depth = 1; depth < hierarchy.size() && !direct_; ++depth) {
      direct_ = DirectSolver::if_cheap(hierarchy[depth]);
      direct_depth_ = depth;
    }
    on_host_.resize(direct_ ? hierarchy[direct_depth_].nodes() : 0);

    sum_to_top(nullptr);
    make_room(region_cells_, hierarchy.back().nodes());
    Device::copy(region_cells_.data(), sums_.data() + levels_.back().offset,
                 hierarchy.back().nodes() * sizeof(double));
  }

  [[nodiscard]] GridRows rows() const {
    const LevelView& finest = levels_.front().view;
    return {{finest.nx, finest.ny, finest.nx * finest.ny}, finest};
  }

  /// Undamped, Jacobi would never shrink a checkerboard. SOR's factor is the best for a square.
  [[nodiscard]] double relaxation(Method method) const {
    const LevelView& finest = levels_.front().view;
    return method == Method::jacobi
               ? 0.9
               : 2 / (1 + std::sin(std::numbers::pi / std::max({finest.nx, finest.ny, 4}) / 2));
  }

  template <class T>
  void sweep(T* solution, const T* source, Sweep order, int count, T factor,
             std::size_t depth = 0) const {
    const Placed& level = levels_[depth];
    const int colors = level.colors[2].count + level.colors[3].count > 0 ? kColors : 2;
    for_colors_in_order(colors, order, count, [&](int color) {
      launch(level, color < 2, color, level.colors[color],
             multigrid::Relax<T>{level.view, solution, source, factor});
    });
  }

  /// The smoothing is the same before and after, so the cycle is symmetric and CG may use it.
  void cycle(float* solution, const float* source, int sweeps) {
    Device::clear(solutions_.data(), coarse_nodes_ * sizeof(float));
    descend(0, solution, source, sweeps);
  }

  /// Where a region has no open edge, only a source of zero mean has a solution, and only a
  /// solution of zero mean is the one solution.
  void remove_means(double* values) {
    sum_to_top(values);
    const Placed& top = levels_.back();
    for_nodes(top,
              multigrid::NegateMeans{sums_.data() + top.offset, region_cells_.data(), top.view});
    for (std::size_t depth = levels_.size() - 1; depth-- > 0;) {
      const Placed& level = levels_[depth];
      for_nodes(level, multigrid::Prolong<double>{
                           level.view, sums_.data() + levels_[depth + 1].offset,
                           depth == 0 ? values : sums_.data() + level.offset, depth == 0});
    }
  }

  [[nodiscard]] std::size_t bytes() const {
    return tables_.bytes() + solutions_.bytes() + sources_.bytes() + sums_.bytes() +
           region_cells_.bytes();
  }

private:
  struct Rows {
    const int* rows = nullptr;
    int count = 0;
  };
  struct Placed {
    LevelView view;
    std::array<Rows, kColors> colors;
    int listed;
    std::size_t offset; ///< Of its nodes, in the arrays that the coarse levels share.
  };

  /// With a little to spare, so that a growing stroke seldom needs more.
  template <class T> static void make_room(Buffer<Device, T>& buffer, std::size_t count) {
    buffer.reserve(count > buffer.size() ? count + (count / 32) : 0);
  }

  template <class Op>
  static void launch(const Placed& level, bool cells, int parity, Rows rows, const Op& op) {
    const LevelView& view = level.view;
    const int lines = cells && view.nx > 2 ? view.ny : 0;
    constexpr int kRun = Device::kIsHost ? kTileSide / 2 : 1;
    const int width =
        lines > 0 ? divide_up(view.nx, parity < 0 ? kRun : 2 * kRun) : std::min(rows.count, 256);
    if (width > 0) {
      Device::for_each(
          width, lines + divide_up(rows.count, width * kRun),
          multigrid::OverNodes<Op, kRun>{view, width, lines, parity, rows.rows, rows.count, op});
    }
  }
  template <class Op> static void for_nodes(const Placed& level, const Op& op) {
    launch(level, true, -1, {nullptr, level.listed}, op);
  }

  void descend(std::size_t depth, float* solution, const float* source, int sweeps) {
    if (direct_ && depth == direct_depth_) {
      Device::copy(on_host_.data(), source, on_host_.size() * sizeof(float));
      direct_->solve(on_host_);
      Device::copy(solution, on_host_.data(), on_host_.size() * sizeof(float));
      return;
    }
    sweep(solution, source, Sweep::symmetric, sweeps, 1.0F, depth);
    if (depth + 1 == levels_.size()) {
      return; // No node is linked to another here, so the sweep has solved it.
    }
    const LevelView& fine = levels_[depth].view;
    const Placed& coarse = levels_[depth + 1];
    float* correction = solutions_.data() + coarse.offset;
    float* residual = sources_.data() + coarse.offset;
    for_nodes(coarse, multigrid::Restrict<float, multigrid::ResidualOf>{
                          fine, coarse.view, {fine, solution, source}, residual});
    descend(depth + 1, correction, residual, sweeps);
    for_nodes(levels_[depth], multigrid::Prolong<float>{fine, correction, solution, true});
    sweep(solution, source, Sweep::symmetric, sweeps, 1.0F, depth);
  }

  void sum_to_top(const double* values) {
    for (std::size_t depth = 1; depth < levels_.size(); ++depth) {
      double* sums = sums_.data() + levels_[depth].offset;
      for_nodes(levels_[depth], multigrid::Restrict<double, multigrid::ValueOf>{
                                    levels_[depth - 1].view, levels_[depth].view, {values}, sums});
      values = sums;
    }
  }

  std::vector<Placed> levels_;
  Buffer<Device, std::byte> tables_;
  Buffer<Device, float> solutions_, sources_;
  Buffer<Device, double> sums_, region_cells_;
  std::size_t coarse_nodes_ = 0;

  std::optional<DirectSolver> direct_;
  std::size_t direct_depth_ = 0;
  std::vector<float> on_host_;
};

} // namespace eddyline
