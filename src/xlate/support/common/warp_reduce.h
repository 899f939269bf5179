// CUDA's reductions over the lanes of a mask, from the ballot and shuffle that the includer has declared.
#ifndef XLATE_COMMON_WARP_REDUCE_H
#define XLATE_COMMON_WARP_REDUCE_H

#include "base.h"

XLATE_BEGIN_INTRINSICS

#define XLATE_REDUCE(name, T, formula)                                      \
  XLATE_DEVICE T XLATE_NAME(reduce_##name##_sync)(unsigned mask, T value) { \
    unsigned left = XLATE_NAME(ballot_sync)(mask, 1);                       \
    T a = XLATE_NAME(shfl_sync)(mask, value, __builtin_ctz(left));          \
    while (left &= left - 1) {                                              \
      const T b = XLATE_NAME(shfl_sync)(mask, value, __builtin_ctz(left));  \
      a = formula;                                                          \
    }                                                                       \
    return a;                                                               \
  }
XLATE_REDUCE(add, int, int(unsigned(a) + unsigned(b)))
XLATE_REDUCE(add, unsigned, a + b)
XLATE_REDUCE(min, int, a < b ? a : b)
XLATE_REDUCE(min, unsigned, a < b ? a : b)
XLATE_REDUCE(max, int, a > b ? a : b)
XLATE_REDUCE(max, unsigned, a > b ? a : b)
XLATE_REDUCE(and, unsigned, a &b)
XLATE_REDUCE(or, unsigned, a | b)
XLATE_REDUCE(xor, unsigned, a ^ b)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_WARP_REDUCE_H
