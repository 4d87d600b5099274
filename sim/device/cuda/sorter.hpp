#pragma once

#include "sim/fields/tracer_arrays.hpp"

#include <cstdint>
#include <memory>

namespace eddyline::cuda {

/// CUB's radix sort, with all its memory taken once.
class RadixSorter {
public:
  explicit RadixSorter(int count);

  [[nodiscard]] std::uint32_t* keys() const;
  [[nodiscard]] int* indices() const;
  /// Returns the indices in the order of their keys. Equal keys keep their order.
  const int* sort(int bits);
  /// The baseline: Thrust's sort of whole tuples by the same keys.
  bool sort_tuples(const TracerArrays& arrays);
  [[nodiscard]] std::size_t bytes() const;

private:
  struct Arrays;
  std::shared_ptr<Arrays> arrays_;
};

} // namespace eddyline::cuda
