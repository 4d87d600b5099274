// Macros for code that is compiled for both the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define EDDY_INLINE __host__ __device__ __forceinline__
#else
#define EDDY_INLINE [[gnu::always_inline]] inline
#endif

// Arrays of populations stay in registers only if every index is a compile-time constant.
#if defined(__CUDA_ARCH__)
#define EDDY_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define EDDY_UNROLL
#else
#define EDDY_UNROLL _Pragma("GCC unroll 17")
#endif

// Tells a CPU's compiler that the rounds of a loop are independent, so that it uses vectors.
#ifdef __clang__
#define EDDY_VECTORS _Pragma("clang loop vectorize(assume_safety)")
#else
#define EDDY_VECTORS _Pragma("GCC ivdep")
#endif

// Keeps a loop rolled: a kernel that runs once on few cells spends its time fetching code.
#ifdef __CUDA_ARCH__
#define EDDY_KEEP_LOOP _Pragma("unroll 1")
#else
#define EDDY_KEEP_LOOP
#endif
