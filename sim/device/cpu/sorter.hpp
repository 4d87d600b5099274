#pragma once

#include "sim/device/device.hpp"

namespace eddyline::cpu {

class RadixSorter {
public:
  RadixSorter(const Device& /*device*/, int count) : keys_(count), indices_(count), spare_(count) {}

  std::uint32_t* keys() { return keys_.data(); }
  int* indices() { return indices_.data(); }

  /// Returns the indices in the order of their keys. Equal keys keep their order.
  const int* sort(int bits) {
    constexpr int kDigitBits = 11;
    for (int shift = 0; shift < bits; shift += kDigitBits) {
      const auto digit = [&](int index) { return (keys_[index] >> shift) % (1U << kDigitBits); };
      std::array<int, (1U << kDigitBits) + 1> starts{};
      for (const int index : indices_) {
        ++starts[digit(index) + 1];
      }
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (const int index : indices_) {
        spare_[starts[digit(index)]++] = index;
      }
      std::swap(indices_, spare_);
    }
    return indices_.data();
  }
  [[nodiscard]] std::size_t bytes() const { return 3 * keys_.size() * sizeof(int); }

private:
  std::vector<std::uint32_t> keys_;
  std::vector<int> indices_, spare_;
};

} // namespace eddyline::cpu
