// CUDA's overloads of math functions for float, where HIP would compute in another precision.
#ifndef XLATE_HIP_FLOAT_MATH_H
#define XLATE_HIP_FLOAT_MATH_H

// The emulator does not tell device functions from host functions, and has these already.
#if defined(__HIP__) && !defined(XLATE_EMU_LOWERING)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"
#include "preferred.h"

#define XLATE_FOR_FLOAT template <class T, xlate::require<std::is_same<T, float>::value> = 0>
#define XLATE_FLOAT_OVERLOAD(name) \
  XLATE_FOR_FLOAT XLATE_DEVICE float name(T x) { return name##f(x); }
XLATE_FLOAT_OVERLOAD(rsqrt)
XLATE_FLOAT_OVERLOAD(rcbrt)
XLATE_FLOAT_OVERLOAD(exp10)
XLATE_FLOAT_OVERLOAD(sinpi)
XLATE_FLOAT_OVERLOAD(cospi)
XLATE_FLOAT_OVERLOAD(erfinv)
XLATE_FLOAT_OVERLOAD(erfcinv)
XLATE_FLOAT_OVERLOAD(erfcx)
XLATE_FLOAT_OVERLOAD(normcdf)
XLATE_FLOAT_OVERLOAD(normcdfinv)
XLATE_FLOAT_OVERLOAD(j0)
XLATE_FLOAT_OVERLOAD(j1)
XLATE_FLOAT_OVERLOAD(y0)
XLATE_FLOAT_OVERLOAD(y1)
XLATE_FLOAT_OVERLOAD(cyl_bessel_i0)
XLATE_FLOAT_OVERLOAD(cyl_bessel_i1)

XLATE_FOR_FLOAT XLATE_ANYWHERE void sincos(typename xlate::identity<T>::type x, T *sine, T *cosine) {
  sincosf(x, sine, cosine);
}
XLATE_FOR_FLOAT XLATE_DEVICE void sincospi(typename xlate::identity<T>::type x, T *sine, T *cosine) {
  sincospif(x, sine, cosine);
}

// C++ takes both arguments for doubles. HIP has an overload that stays in float.
XLATE_DEVICE double XLATE_PREFERRED pow(float x, int power) { return pow(double(x), power); }
namespace std {
using ::pow;
}
#endif

#endif  // XLATE_HIP_FLOAT_MATH_H
