// Runs a piece of code as compiled for the best instruction set that this processor has. A build
// holds the kernels for every set, or only for the one that EDDYLINE_SIMD names.
#pragma once

#include "sim/core/interface.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace eddyline::cpu {

inline constexpr int kLineBytes = 64;

template <class T, std::size_t Count> struct alignas(kLineBytes) CacheLines {
  std::array<T, Count> values;
};

enum class Simd : std::uint8_t { baseline, avx2, avx512, all };

#ifdef __x86_64__

inline constexpr Simd kBuiltFor = Simd::EDDYLINE_SIMD;

inline Simd processor_simd() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return Simd::baseline;
  }
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") ? Simd::avx512
                                                                                 : Simd::avx2;
}
inline bool processor_suits_build() {
  return kBuiltFor == Simd::all || kBuiltFor <= processor_simd();
}
inline std::string_view instruction_set() {
  const Simd used = kBuiltFor == Simd::all ? processor_simd() : kBuiltFor;
  if (used == Simd::avx512) {
    return "AVX-512";
  }
  return used == Simd::avx2 ? "AVX2" : "SSE2";
}

template <class Work> [[gnu::target("avx2,fma"), gnu::flatten]] void as_avx2(const Work& work) {
  work();
}
template <class Work>
[[gnu::target("avx512f,avx512vl,avx2,fma"), gnu::flatten]] void as_avx512(const Work& work) {
  work();
}

// Non-temporal stores: each writes a cache line without reading it. End with `finish_streaming`.
struct NarrowVectors {
  static void stream_line(void* to, const void* from) {
    for (int i = 0; i < 4; ++i) {
      _mm_stream_si128(static_cast<__m128i*>(to) + i, static_cast<const __m128i*>(from)[i]);
    }
  }
};
struct WideVectors {
  [[gnu::target("avx512f")]] static void stream_line(void* to, const void* from) {
    _mm512_stream_si512(static_cast<__m512i*>(to), _mm512_load_si512(from));
  }
};
inline void finish_streaming() { _mm_sfence(); }

/// Runs scalar code, which needs only the fused multiply-add instruction.
template <class Work> void with_fma(const Work& work) {
  if constexpr (kBuiltFor == Simd::all) {
    processor_simd() >= Simd::avx2 ? as_avx2(work) : work();
  } else if constexpr (kBuiltFor >= Simd::avx2) {
    as_avx2(work);
  } else {
    work();
  }
}
/// Calls `work` with WideVectors if the processor supports them, and otherwise with NarrowVectors.
template <class Work> void with_widest_vectors(const Work& work) {
  if constexpr (kBuiltFor >= Simd::avx512) {
    if (kBuiltFor == Simd::avx512 || processor_simd() == Simd::avx512) {
      as_avx512([&] { work(WideVectors{}); });
      return;
    }
  }
  if constexpr (kBuiltFor != Simd::avx512) {
    with_fma([&] { work(NarrowVectors{}); });
  }
}

/// Treats denormal numbers as zero while this object exists. A wave that enters still fluid has a
/// long front of denormals, and some processors are a hundred times slower on them.
class FlushDenormals : Immovable {
public:
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

private:
  unsigned saved_ = _mm_getcsr();
};

#else

inline bool processor_suits_build() { return true; }
inline std::string_view instruction_set() { return "baseline vectors"; }
template <class Work> void with_fma(const Work& work) { work(); }
struct NarrowVectors {
  static void stream_line(void* to, const void* from) { std::memcpy(to, from, kLineBytes); }
};
inline void finish_streaming() {}
template <class Work> void with_widest_vectors(const Work& work) { work(NarrowVectors{}); }
struct [[maybe_unused]] FlushDenormals {};

#endif

} // namespace eddyline::cpu
