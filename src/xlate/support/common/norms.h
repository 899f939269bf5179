// Euclidean norms, which CUDA and HIP add to <math.h>.
#ifndef XLATE_COMMON_NORMS_H
#define XLATE_COMMON_NORMS_H

#include <math.h>

#include "base.h"

namespace xlate {
namespace math {

// A power of two that keeps the partial norms from overflowing and from being subnormal.
inline double norm_scale(double a, double b, double c, double d) {
  return ::fmax(::fmax(::fabs(a), ::fabs(b)), ::fmax(::fabs(c), ::fabs(d))) > 1 ? 0.25 : 1099511627776.0;
}
inline double scaled_norm(double a, double b, double c, double d, double scale) {
  return ::hypot(::hypot(a * scale, b * scale), ::hypot(c * scale, d * scale));
}
inline double norm(double a, double b, double c, double d) {
  const double scale = norm_scale(a, b, c, d);
  return scaled_norm(a, b, c, d, scale) / scale;
}
inline double rnorm(double a, double b, double c, double d) {
  const double scale = norm_scale(a, b, c, d);
  return scale / scaled_norm(a, b, c, d, scale);
}

template <class T>
T array_norm(int count, const T *values) {
  T found = 0;
  for (int i = 0; i < count; ++i) found = hypot(found, values[i]);
  return found;
}

}  // namespace math
}  // namespace xlate

#define XLATE_NORMS(T, suffix)                               \
  inline T norm3d##suffix(T a, T b, T c) {                   \
    XLATE_TRY_LIBDEVICE(T, norm3d##suffix, a, b, c);         \
    return T(xlate::math::norm(a, b, c, T(0)));              \
  }                                                          \
  inline T norm4d##suffix(T a, T b, T c, T d) {              \
    XLATE_TRY_LIBDEVICE(T, norm4d##suffix, a, b, c, d);      \
    return T(xlate::math::norm(a, b, c, d));                 \
  }                                                          \
  inline T rnorm3d##suffix(T a, T b, T c) {                  \
    XLATE_TRY_LIBDEVICE(T, rnorm3d##suffix, a, b, c);        \
    return T(xlate::math::rnorm(a, b, c, T(0)));             \
  }                                                          \
  inline T rnorm4d##suffix(T a, T b, T c, T d) {             \
    XLATE_TRY_LIBDEVICE(T, rnorm4d##suffix, a, b, c, d);     \
    return T(xlate::math::rnorm(a, b, c, d));                \
  }                                                          \
  inline T rhypot##suffix(T a, T b) {                        \
    XLATE_TRY_LIBDEVICE(T, rhypot##suffix, a, b);            \
    return T(xlate::math::rnorm(a, b, T(0), T(0)));          \
  }                                                          \
  template <class = void> /* so that a program's own wins */ \
  T norm##suffix(int count, const T *values) {               \
    return xlate::math::array_norm(count, values);           \
  }                                                          \
  template <class = void>                                    \
  T rnorm##suffix(int count, const T *values) {              \
    return 1 / xlate::math::array_norm(count, values);       \
  }
XLATE_NORMS(float, f)
XLATE_NORMS(double, )

#endif  // XLATE_COMMON_NORMS_H
