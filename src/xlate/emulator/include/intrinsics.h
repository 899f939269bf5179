// The integer, conversion and math functions that both CUDA and HIP have.
#ifndef XLATE_EMU_INTRINSICS_H
#define XLATE_EMU_INTRINSICS_H

#include "language.h"

#include "../../support/common/bessel.h"
#include "../../support/common/bits.h"
#include "../../support/common/conversions.h"
#include "../../support/common/extra_math.h"
#include "../../support/common/norms.h"

inline long long __mul64hi(long long x, long long y) { return __int128_t(x) * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t(x) * y >> 64; }

// The fast approximations are the accurate functions here. glibc declares these names but does not export them.
#define __expf(x) ::expf(x)
#define __exp10f(x) ::exp10f(x)
#define __logf(x) ::logf(x)
#define __log2f(x) ::log2f(x)
#define __log10f(x) ::log10f(x)
#define __sinf(x) ::sinf(x)
#define __cosf(x) ::cosf(x)
#define __tanf(x) ::tanf(x)
#define __powf(x, y) ::powf(x, y)
#define __sincosf(x, sine, cosine) ::sincosf(x, sine, cosine)
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }

inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
template <class T, xlate::require<std::is_same<T, float>::value> = 0>
float exp10(T x) {
  return exp10f(x);
}

inline long long clock64() { return xlate::emu::nanoseconds(); }

#endif  // XLATE_EMU_INTRINSICS_H
