// CUDA's reductions over the lanes of a mask, from the ballot and shuffle that the includer has declared.
#ifndef XLATE_COMMON_WARP_REDUCE_H
#define XLATE_COMMON_WARP_REDUCE_H

#include "base.h"

XLATE_BEGIN_INTRINSICS

// NVIDIA's GPUs have an instruction for each, from sm_80 on.
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 800
#define XLATE_REDUCE(name, T, type, formula)                                              \
  XLATE_DEVICE T XLATE_NAME(reduce_##name##_sync)(unsigned mask, T value) {               \
    asm volatile("redux.sync." #name "." #type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
    return value;                                                                         \
  }
#else
#define XLATE_REDUCE(name, T, type, formula)                                \
  XLATE_DEVICE T XLATE_NAME(reduce_##name##_sync)(unsigned mask, T value) { \
    const unsigned present = XLATE_NAME(ballot_sync)(mask, 1);              \
    T a = value;                                                            \
    if (present == ~0u) {                                                   \
      for (int distance = 16; distance > 0; distance /= 2) {                \
        const T b = XLATE_NAME(shfl_xor_sync)(mask, a, distance);           \
        a = formula;                                                        \
      }                                                                     \
      return a;                                                             \
    }                                                                       \
    a = XLATE_NAME(shfl_sync)(mask, value, __builtin_ctz(present));         \
    for (unsigned left = present; left &= left - 1;) {                      \
      const T b = XLATE_NAME(shfl_sync)(mask, value, __builtin_ctz(left));  \
      a = formula;                                                          \
    }                                                                       \
    return a;                                                               \
  }
#endif
XLATE_REDUCE(add, int, s32, int(unsigned(a) + unsigned(b)))
XLATE_REDUCE(add, unsigned, u32, a + b)
XLATE_REDUCE(min, int, s32, a < b ? a : b)
XLATE_REDUCE(min, unsigned, u32, a < b ? a : b)
XLATE_REDUCE(max, int, s32, a > b ? a : b)
XLATE_REDUCE(max, unsigned, u32, a > b ? a : b)
XLATE_REDUCE(and, unsigned, b32, a &b)
XLATE_REDUCE(or, unsigned, b32, a | b)
XLATE_REDUCE(xor, unsigned, b32, a ^ b)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_WARP_REDUCE_H
