// Euclidean norms, which CUDA and HIP add to <math.h>.
#ifndef XLATE_COMMON_NORMS_H
#define XLATE_COMMON_NORMS_H

#include <math.h>

namespace xlate {
namespace math {

inline double norm(double a, double b, double c, double d) { return ::hypot(::hypot(a, b), ::hypot(c, d)); }
inline double rnorm(double a, double b, double c, double d) { return 1 / norm(a, b, c, d); }

}  // namespace math
}  // namespace xlate

#define XLATE_NORMS(T, suffix)                                                               \
  inline T norm3d##suffix(T a, T b, T c) { return T(xlate::math::norm(a, b, c, T(0))); }     \
  inline T norm4d##suffix(T a, T b, T c, T d) { return T(xlate::math::norm(a, b, c, d)); }   \
  inline T rnorm3d##suffix(T a, T b, T c) { return T(xlate::math::rnorm(a, b, c, T(0))); }   \
  inline T rnorm4d##suffix(T a, T b, T c, T d) { return T(xlate::math::rnorm(a, b, c, d)); } \
  inline T rhypot##suffix(T a, T b) { return T(xlate::math::rnorm(a, b, T(0), T(0))); }
XLATE_NORMS(float, f)
XLATE_NORMS(double, )

#endif  // XLATE_COMMON_NORMS_H
