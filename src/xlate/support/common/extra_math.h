// The functions that CUDA adds to <math.h> and offers to host code too, as plain C++.
#ifndef XLATE_COMMON_EXTRA_MATH_H
#define XLATE_COMMON_EXTRA_MATH_H

#include <math.h>

#include "base.h"

namespace xlate {
namespace math {

constexpr double pi = 3.14159265358979323846;

inline double rsqrt(double x) { return 1 / ::sqrt(x); }
inline double rcbrt(double x) { return 1 / ::cbrt(x); }

// The tail is so steep that the rounding of erfc's argument has to be made up for.
inline double normcdf(double x) {
  const double root = ::sqrt(0.5), rest_of_root = -4.8336466567264567e-17, t = -x * root;
  const double lost = ::fabs(x) < 40 ? ::fma(-x, root, -t) - x * rest_of_root : 0;
  return 0.5 * ::erfc(t) - lost * ::exp(-t * t) / ::sqrt(pi);
}

// The argument is reduced exactly, so whole and half turns give exact results.
inline double sinpi(double x) {
  double turn = ::remainder(x, 2);
  if (::fabs(turn) > 0.5) turn = ::copysign(1.0, turn) - turn;
  return turn == 0 ? ::copysign(0.0, x) : ::sin(pi * turn);
}
inline double cospi(double x) { return ::sin(pi * (0.5 - ::fabs(::remainder(x, 2)))); }

inline double erfcx(double x) {
  if (x < -27) return INFINITY;
  const double square = x * x;
  if (!(x > 25)) return ::exp(square) * ::erfc(x) * (1 + ::fma(x, x, -square));
  double sum = 1, term = 1;
  for (int n = 1; n < 9; ++n) sum += term *= -(2 * n - 1) / (2 * square);
  return sum / ::sqrt(pi) / x;
}

inline double small_erfinv(double y) {
  double x = y * ::sqrt(pi) / 2;
  for (int step = 0; step < 5; ++step) x -= (::erf(x) - y) * ::exp(x * x) * ::sqrt(pi) / 2;
  return x;
}

// Newton's method on the logarithm of erfc, which is concave, so any start converges.
inline double erfcinv(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  if (::fabs(1 - y) < 0.5) return small_erfinv(1 - y);
  const double sign = y < 1 ? 1 : -1;
  if (y > 1) y = 2 - y;
  double x = ::sqrt(-::log(y));
  for (int step = 0; step < 8; ++step) x += (::log(erfcx(x)) - x * x - ::log(y)) * erfcx(x) * ::sqrt(pi) / 2;
  return sign * x;
}

inline double erfinv(double y) { return ::fabs(y) < 0.5 ? small_erfinv(y) : ::copysign(erfcinv(1 - ::fabs(y)), y); }

inline double normcdfinv(double y) { return -::sqrt(2.0) * erfcinv(2 * y); }

}  // namespace math
}  // namespace xlate

#define XLATE_EXTRA_MATH(name)                                                              \
  XLATE_ON_HOST inline double name(double x) {                                              \
    XLATE_TRY_LIBDEVICE(double, name, x);                                                   \
    return xlate::math::name(x);                                                            \
  }                                                                                         \
  XLATE_ON_HOST inline float name##f(float x) {                                             \
    XLATE_TRY_LIBDEVICE(float, name##f, x);                                                 \
    return float(xlate::math::name(x));                                                     \
  }                                                                                         \
  template <class T, typename std::enable_if<std::is_same<T, float>::value, int>::type = 0> \
  XLATE_ON_HOST inline float name(T x) {                                                    \
    return name##f(x);                                                                      \
  }

XLATE_EXTRA_MATH(rcbrt)
XLATE_EXTRA_MATH(normcdf)
XLATE_EXTRA_MATH(normcdfinv)
XLATE_EXTRA_MATH(erfcx)
XLATE_EXTRA_MATH(erfinv)
XLATE_EXTRA_MATH(erfcinv)
// glibc has these from the versions that follow C23.
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 41
XLATE_EXTRA_MATH(sinpi)
XLATE_EXTRA_MATH(cospi)
#endif
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 42
XLATE_EXTRA_MATH(rsqrt)
#endif

XLATE_ON_HOST inline void sincospi(double x, double *sine, double *cosine) {
  XLATE_TRY_LIBDEVICE(void, sincospi, x, sine, cosine);
  *sine = sinpi(x), *cosine = cospi(x);
}
XLATE_ON_HOST inline void sincospif(float x, float *sine, float *cosine) {
  XLATE_TRY_LIBDEVICE(void, sincospif, x, sine, cosine);
  *sine = sinpif(x), *cosine = cospif(x);
}

#endif  // XLATE_COMMON_EXTRA_MATH_H
