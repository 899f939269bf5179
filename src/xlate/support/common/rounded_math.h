// CUDA's arithmetic intrinsics that name a rounding mode.
#ifndef XLATE_COMMON_ROUNDED_MATH_H
#define XLATE_COMMON_ROUNDED_MATH_H

#include "rounding.h"

XLATE_BEGIN_INTRINSICS

#define XLATE_ROUNDED(T, prefix, fma_name, mode)                                                                     \
  XLATE_INTRINSIC(T, prefix##add_##mode, (T a, T b), (a, b), xlate::rounding::add(a, b, xlate::rounding::mode))      \
  XLATE_INTRINSIC(T, prefix##sub_##mode, (T a, T b), (a, b), xlate::rounding::add(a, -b, xlate::rounding::mode))     \
  XLATE_INTRINSIC(T, prefix##mul_##mode, (T a, T b), (a, b), xlate::rounding::multiply(a, b, xlate::rounding::mode)) \
  XLATE_INTRINSIC(T, prefix##div_##mode, (T a, T b), (a, b), xlate::rounding::divide(a, b, xlate::rounding::mode))   \
  XLATE_INTRINSIC(T, prefix##rcp_##mode, (T a), (a), xlate::rounding::divide(T(1), a, xlate::rounding::mode))        \
  XLATE_INTRINSIC(T, prefix##sqrt_##mode, (T a), (a), xlate::rounding::square_root(a, xlate::rounding::mode))        \
  XLATE_INTRINSIC(T, fma_name##_##mode, (T a, T b, T c), (a, b, c),                                                  \
                  xlate::rounding::fused(a, b, c, xlate::rounding::mode))
#define XLATE_ROUNDED_BOTH(mode) XLATE_ROUNDED(float, f, fmaf, mode) XLATE_ROUNDED(double, d, fma, mode)

XLATE_ROUNDED_BOTH(rn)
XLATE_ROUNDED_BOTH(rz)
XLATE_ROUNDED_BOTH(ru)
XLATE_ROUNDED_BOTH(rd)

#undef XLATE_ROUNDED_BOTH
#undef XLATE_ROUNDED

// NaN becomes 0.
XLATE_INTRINSIC(float, saturatef, (float x), (x), x >= 1 ? 1.0f : x > 0 ? x : 0.0f)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_ROUNDED_MATH_H
