// Complex numbers, as a float2 or double2.
#ifndef XLATE_SYCL_COMPLEX_H
#define XLATE_SYCL_COMPLEX_H

#include "vectors.h"

#include "../common/complex_range.h"

#define XLATE_COMPLEX(Complex, T, f)                                                                     \
  inline T real##f(Complex z) { return z.x; }                                                            \
  inline T imag##f(Complex z) { return z.y; }                                                            \
  inline Complex conj##f(Complex z) { return {z.x, -z.y}; }                                              \
  inline Complex add##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
  inline Complex sub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
  inline Complex mul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  inline Complex fma##f(Complex a, Complex b, Complex c) { return add##f(mul##f(a, b), c); }             \
  XLATE_SCALED_COMPLEX(inline, Complex, T, f, abs##f, div##f)

namespace xlate::complex {

XLATE_COMPLEX(::float2, float, f)
XLATE_COMPLEX(::double2, double, )
inline ::double2 to_double(::float2 z) { return {z.x, z.y}; }
inline ::float2 to_float(::double2 z) { return {float(z.x), float(z.y)}; }

}  // namespace xlate::complex

#endif  // XLATE_SYCL_COMPLEX_H
