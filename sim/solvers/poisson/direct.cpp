#include "sim/solvers/poisson/direct.hpp"

namespace eddyline {
namespace {

constexpr int kMostNodes = 20000;
/// Limits on the multiplications in the factorisation and in each solve.
constexpr double kMostWork = 2e6, kMostEntries = 6e4;

template <class Visit> void for_links(const MultigridLevel& level, int node, const Visit& visit) {
  level.for_links(node, level.view().row_of(node), visit);
}

/// Breadth first, which keeps linked nodes close together.
std::vector<int> order_of(const MultigridLevel& level) {
  std::vector<int> order;
  std::vector<bool> seen(level.nodes());
  const auto visit = [&](const SideLink& link) {
    if (link.node != kGround && !seen[link.node]) {
      seen[link.node] = true;
      order.push_back(link.node);
    }
  };
  for (int start = 0, next = 0; start < level.nodes(); ++start) {
    for (visit({0, start, 0}); next < std::ssize(order); ++next) {
      for_links(level, order[next], visit);
    }
  }
  return order;
}

} // namespace

std::optional<DirectSolver> DirectSolver::if_cheap(const MultigridLevel& level) {
  if (level.nodes() > kMostNodes) {
    return std::nullopt;
  }
  DirectSolver solver;
  solver.order_ = order_of(level);
  const int count = static_cast<int>(solver.order_.size());
  std::vector<int> places(count);
  for (int i = 0; i < count; ++i) {
    places[solver.order_[i]] = i;
  }
  double work = 0;
  std::size_t entries = 0;
  for (int i = 0; i < count; ++i) {
    int& first = solver.firsts_.emplace_back(i);
    for_links(level, solver.order_[i], [&](const SideLink& link) {
      first = link.node == kGround ? first : std::min(first, places[link.node]);
    });
    solver.row_ends_.push_back(entries += i - first + 1);
    work += double(i - first) * (i - first) / 2;
  }
  if (work > kMostWork || double(entries) > kMostEntries) {
    return std::nullopt;
  }
  // Each link is read only at its later node, so that the matrix is exactly symmetric.
  solver.entries_.resize(entries);
  for (int i = 0; i < count; ++i) {
    for_links(level, solver.order_[i], [&](const SideLink& link) {
      const int j = link.node == kGround ? -1 : places[link.node];
      solver.entries_[solver.row(i) + i] += j < i ? link.weight : 0;
      if (j >= 0 && j < i) {
        solver.entries_[solver.row(i) + j] -= link.weight;
        solver.entries_[solver.row(j) + j] += link.weight;
      }
    });
  }
  solver.factor();
  return solver;
}

void DirectSolver::factor() {
  for (int i = 0; i < std::ssize(order_); ++i) {
    for (int j = firsts_[i]; j <= i; ++j) {
      double& entry = entries_[row(i) + j];
      double rest = entry;
      for (int k = std::max(firsts_[i], firsts_[j]); k < j; ++k) {
        rest -= entries_[row(i) + k] * entries_[row(j) + k];
      }
      if (j < i) {
        entry = rest * entries_[row(j) + j];
      } else { // The last pivot of a sealed component is zero, except for rounding.
        entry = rest > 1e-9 * entry ? 1 / std::sqrt(rest) : 0;
      }
    }
  }
}

void DirectSolver::solve(std::span<float> values) const {
  const int count = static_cast<int>(order_.size());
  std::vector<double> work(count);
  for (int i = 0; i < count; ++i) {
    double rest = values[order_[i]];
    for (int k = firsts_[i]; k < i; ++k) {
      rest -= entries_[row(i) + k] * work[k];
    }
    work[i] = rest * entries_[row(i) + i];
  }
  for (int i = count - 1; i >= 0; --i) {
    const double value = work[i] * entries_[row(i) + i];
    values[order_[i]] = static_cast<float>(value);
    for (int k = firsts_[i]; k < i; ++k) {
      work[k] -= entries_[row(i) + k] * value;
    }
  }
}

} // namespace eddyline
