// Arithmetic and conversions with a named rounding mode. HIP lacks the directed modes, and fuses or approximates the
// others.
#ifndef XLATE_HIP_ROUNDING_H
#define XLATE_HIP_ROUNDING_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow.h"
#include "../common/rounded_math.h"

XLATE_INTRINSIC(float, frsqrt_rn, (float x), (x), float(1 / sqrt(double(x))))

// HIP's do not stop at the ends of 64 bits, and give other values for NaN.
#define XLATE_TO_INTEGER(Real, Integer, name, mode)               \
  XLATE_INTRINSIC(Integer, Real##2##name##_##mode, (Real x), (x), \
                  xlate::rounding::to_integer<Integer>(x, xlate::rounding::mode))
#define XLATE_TO_INTEGERS(mode)                          \
  XLATE_TO_INTEGER(float, long long, ll, mode)           \
  XLATE_TO_INTEGER(float, unsigned long long, ull, mode) \
  XLATE_TO_INTEGER(double, int, int, mode)               \
  XLATE_TO_INTEGER(double, unsigned, uint, mode)         \
  XLATE_TO_INTEGER(double, long long, ll, mode)          \
  XLATE_TO_INTEGER(double, unsigned long long, ull, mode)
XLATE_TO_INTEGERS(rn)
XLATE_TO_INTEGERS(rz)
XLATE_TO_INTEGERS(ru)
XLATE_TO_INTEGERS(rd)
#endif

#endif  // XLATE_HIP_ROUNDING_H
