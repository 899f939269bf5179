// Complex numbers.
#ifndef XLATE_EMU_COMPLEX_H
#define XLATE_EMU_COMPLEX_H

#include "vectors.h"

#include "../../support/common/complex_range.h"

#ifdef XLATE_EMU_HIP
// AMD's square their operands as they are.
#define XLATE_COMPLEX_RANGE(Vector, T, f)                                    \
  inline T hipCabs##f(Vector z) { return sqrt(z.x * z.x + z.y * z.y); }      \
  inline Vector hipCdiv##f(Vector a, Vector b) {                             \
    const T norm = b.x * b.x + b.y * b.y;                                    \
    return {(a.x * b.x + a.y * b.y) / norm, (a.y * b.x - a.x * b.y) / norm}; \
  }
#else
#define XLATE_COMPLEX_RANGE(Vector, T, f) XLATE_SCALED_COMPLEX(inline, Vector, T, f, cuCabs##f, cuCdiv##f)
#endif

#define XLATE_C(name) XL_OR(cu##name, hip##name)
#define XLATE_COMPLEX(Complex, Vector, T, f)                                                                           \
  typedef Vector XLATE_C(Complex);                                                                                     \
  inline Vector XL_OR(make_cu##Complex, make_hip##Complex)(T real, T imaginary) { return {real, imaginary}; }          \
  inline T XLATE_C(Creal##f)(Vector z) { return z.x; }                                                                 \
  inline T XLATE_C(Cimag##f)(Vector z) { return z.y; }                                                                 \
  inline Vector XLATE_C(Conj##f)(Vector z) { return {z.x, -z.y}; }                                                     \
  inline Vector XLATE_C(Cadd##f)(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }                                \
  inline Vector XLATE_C(Csub##f)(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }                                \
  inline Vector XLATE_C(Cmul##f)(Vector a, Vector b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }        \
  inline Vector XLATE_C(Cfma##f)(Vector a, Vector b, Vector c) { return XLATE_C(Cadd##f)(XLATE_C(Cmul##f)(a, b), c); } \
  XLATE_COMPLEX_RANGE(Vector, T, f)

XLATE_COMPLEX(FloatComplex, float2, float, f)
XLATE_COMPLEX(DoubleComplex, double2, double, )
typedef float2 XLATE_C(Complex);
inline float2 XL_OR(make_cuComplex, make_hipComplex)(float real, float imaginary) { return {real, imaginary}; }
inline double2 XLATE_C(ComplexFloatToDouble)(float2 z) { return {z.x, z.y}; }
inline float2 XLATE_C(ComplexDoubleToFloat)(double2 z) { return {float(z.x), float(z.y)}; }

#endif  // XLATE_EMU_COMPLEX_H
