// Euclidean norms, which CUDA and HIP add to <math.h>.
#ifndef XLATE_COMMON_NORMS_H
#define XLATE_COMMON_NORMS_H

#include <math.h>

#define XLATE_NORMS(T, suffix)                                                                        \
  inline T norm3d##suffix(T a, T b, T c) { return T(hypot(hypot(double(a), double(b)), double(c))); } \
  inline T norm4d##suffix(T a, T b, T c, T d) {                                                       \
    return T(hypot(hypot(double(a), double(b)), hypot(double(c), double(d))));                        \
  }                                                                                                   \
  inline T rnorm3d##suffix(T a, T b, T c) { return 1 / norm3d##suffix(a, b, c); }                     \
  inline T rnorm4d##suffix(T a, T b, T c, T d) { return 1 / norm4d##suffix(a, b, c, d); }             \
  inline T rhypot##suffix(T a, T b) { return 1 / hypot(a, b); }
XLATE_NORMS(float, f)
XLATE_NORMS(double, )

#endif  // XLATE_COMMON_NORMS_H
