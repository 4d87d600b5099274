#pragma once

namespace eddyline {

constexpr int wrap(int i, int n) { return ((i % n) + n) % n; }
/// A faster `wrap`, for an i that is less than n outside the range.
constexpr int wrap_once(int i, int n) { return i < 0 ? i + n : (i >= n ? i - n : i); }
constexpr int divide_up(int n, int by) { return (n + by - 1) / by; }

} // namespace eddyline
