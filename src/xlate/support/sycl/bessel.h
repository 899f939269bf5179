// Bessel functions, which SYCL devices lack.
#ifndef XLATE_SYCL_BESSEL_H
#define XLATE_SYCL_BESSEL_H

#include "math.h"

#include "../common/bessel.h"

#ifdef __SYCL_DEVICE_ONLY__
#define XLATE_BESSEL(T, f, kind)                                                    \
  inline T kind##0##f(T x) noexcept { return T(xlate::math::bessel_##kind(0, x)); } \
  inline T kind##1##f(T x) noexcept { return T(xlate::math::bessel_##kind(1, x)); } \
  inline T kind##n##f(int order, T x) noexcept { return T(xlate::math::bessel_##kind(order, x)); }
extern "C" {
XLATE_BESSEL(float, f, j)
XLATE_BESSEL(float, f, y)
XLATE_BESSEL(double, , j)
XLATE_BESSEL(double, , y)
}
#endif

XLATE_FLOAT_OVERLOAD(j0)
XLATE_FLOAT_OVERLOAD(j1)
XLATE_FLOAT_OVERLOAD(y0)
XLATE_FLOAT_OVERLOAD(y1)

#endif  // XLATE_SYCL_BESSEL_H
