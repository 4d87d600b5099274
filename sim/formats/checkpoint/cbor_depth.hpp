#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace eddyline {

/// Whether the bytes start with a CBOR item of known length that nests at most this deep. The JSON
/// library's reader recurses, and has no limit of its own.
inline bool is_shallow_cbor(std::span<const std::uint8_t> bytes, std::size_t deepest) {
  constexpr unsigned kBytes = 2, kText = 3, kArray = 4, kMap = 5, kTag = 6;
  std::vector<std::uint64_t> items_left{1}; // The items left in each open container.
  for (std::size_t at = 0; !items_left.empty();) {
    if (items_left.back()-- == 0) {
      items_left.pop_back();
      continue;
    }
    if (at >= bytes.size() || items_left.size() > deepest) {
      return false;
    }
    const unsigned kind = bytes[at] >> 5U;
    const unsigned info = bytes[at++] & 31U;
    const std::size_t digits = info < 24 ? 0 : std::size_t{1} << (info - 24);
    if (info > 27 || kind == kTag || digits > bytes.size() - at) {
      return false;
    }
    std::uint64_t count = digits == 0 ? info : 0;
    for (const std::uint8_t digit : bytes.subspan(at, digits)) {
      count = (count << 8U) | digit;
    }
    at += digits;
    if (kind >= kBytes && kind <= kMap && count > bytes.size() - at) {
      return false;
    }
    if (kind == kBytes || kind == kText) {
      at += count;
    } else if (kind == kArray || kind == kMap) {
      items_left.push_back(kind == kMap ? 2 * count : count);
    }
  }
  return true;
}

} // namespace eddyline
