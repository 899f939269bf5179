// The magnitude and the quotient of complex numbers, scaled as in CUDA so that no square overflows or underflows.
// This header is C too.
#ifndef XLATE_COMMON_COMPLEX_RANGE_H
#define XLATE_COMMON_COMPLEX_RANGE_H

#include <math.h>

// `f` ends the names of the functions of <math.h> for T.
#define XLATE_SCALED_COMPLEX(qualifiers, Complex, T, f, magnitude, quotient)                              \
  qualifiers T magnitude(Complex z) {                                                                     \
    const T x = fabs##f(z.x), y = fabs##f(z.y), larger = x > y ? x : y, ratio = (x > y ? y : x) / larger; \
    return larger == 0 || larger == INFINITY ? x + y : larger * sqrt##f(1 + ratio * ratio);               \
  }                                                                                                       \
  qualifiers Complex quotient(Complex top, Complex bottom) {                                              \
    const T scale = 1 / (fabs##f(bottom.x) + fabs##f(bottom.y));                                          \
    const T a = top.x * scale, b = top.y * scale, c = bottom.x * scale, d = bottom.y * scale;             \
    const T inverse = 1 / (c * c + d * d);                                                                \
    const Complex result = {(a * c + b * d) * inverse, (b * c - a * d) * inverse};                        \
    return result;                                                                                        \
  }

#endif  // XLATE_COMMON_COMPLEX_RANGE_H
