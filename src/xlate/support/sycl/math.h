// What CUDA adds to <math.h>, under its usual names, and the parts of <math.h> that SYCL devices lack.
#ifndef XLATE_SYCL_MATH_H
#define XLATE_SYCL_MATH_H

#include <math.h>

#include "extensions.h"
#include "float_math.h"

namespace xlate::math {

inline float rsqrt(float x) { return sycl::rsqrt(x); }
inline float sinpi(float x) { return sycl::sinpi(x); }
inline float cospi(float x) { return sycl::cospi(x); }
#ifdef __SYCL_DEVICE_ONLY__
using single::erfcinv, single::erfcx, single::erfinv, single::normcdf, single::normcdfinv;
using single::norm, single::rcbrt, single::rnorm;
#endif

}  // namespace xlate::math

#include "../common/extra_math.h"
#include "../common/minmax.h"
#include "../common/norms.h"

inline float fdividef(float x, float y) { return x / y; }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

// The C library has these for double, to which a float would be converted. CUDA has overloads.
#define XLATE_FLOAT_OVERLOAD(name)                                 \
  template <class T, xlate::require<std::is_same_v<T, float>> = 0> \
  auto name(T x) {                                                 \
    return name##f(x);                                             \
  }
XLATE_FLOAT_OVERLOAD(exp10)
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 41
XLATE_FLOAT_OVERLOAD(sinpi)
XLATE_FLOAT_OVERLOAD(cospi)
#endif
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 42
XLATE_FLOAT_OVERLOAD(rsqrt)
#endif

#ifdef __SYCL_DEVICE_ONLY__
// The compiler takes these for built-ins that not every device has, so they need other names.
#define XLATE_TO_INTEGER(Integer, name, round)                                     \
  inline Integer name(double x) { return static_cast<Integer>(sycl::round(x)); }   \
  inline Integer name##f(float x) { return static_cast<Integer>(sycl::round(x)); } \
  XLATE_FLOAT_OVERLOAD(name)                                                       \
  namespace std {                                                                  \
  using ::name, ::name##f;                                                         \
  }
XLATE_TO_INTEGER(long, xlate_lround, round)
XLATE_TO_INTEGER(long long, xlate_llround, round)
XLATE_TO_INTEGER(long, xlate_lrint, rint)
XLATE_TO_INTEGER(long long, xlate_llrint, rint)
#define lround xlate_lround
#define lroundf xlate_lroundf
#define llround xlate_llround
#define llroundf xlate_llroundf
#define lrint xlate_lrint
#define lrintf xlate_lrintf
#define llrint xlate_llrint
#define llrintf xlate_llrintf

#ifdef XLATE_FOR_GPU
// There, DPC++ 2025.3 has a nearbyint that computes in float, and a fabs that keeps -0. The attribute makes these win.
#define XLATE_MENDED(T, name, builtin)                                                     \
  inline constexpr T name(T x) __attribute__((enable_if(true, ""))) { return builtin(x); } \
  namespace std {                                                                          \
  using ::name;                                                                            \
  }
XLATE_MENDED(float, fabsf, __builtin_fabsf)
XLATE_MENDED(float, fabs, __builtin_fabsf)
XLATE_MENDED(double, fabs, __builtin_fabs)
XLATE_MENDED(float, abs, __builtin_fabsf)
XLATE_MENDED(double, abs, __builtin_fabs)
inline double nearbyint(double x) __attribute__((enable_if(true, ""))) { return sycl::rint(x); }
namespace std {
using ::nearbyint;
}
#endif

#define XLATE_DEVICE_MATH(T, f)                                 \
  inline T exp10##f(T x) noexcept { return sycl::exp10(x); }    \
  inline T nearbyint##f(T x) noexcept { return sycl::rint(x); } \
  inline T nan##f(const char *) noexcept { return T(NAN); }     \
  inline void sincos##f(T x, T *sine, T *cosine) noexcept {     \
    XLATE_TRY_LIBDEVICE(void, sincos##f, x, sine, cosine);      \
    *sine = sycl::sin(x), *cosine = sycl::cos(x);               \
  }
extern "C" {
XLATE_DEVICE_MATH(float, f)
XLATE_DEVICE_MATH(double, )
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 41
inline float sinpif(float x) noexcept { return sycl::sinpi(x); }
inline float cospif(float x) noexcept { return sycl::cospi(x); }
inline double sinpi(double x) noexcept { return sycl::sinpi(x); }
inline double cospi(double x) noexcept { return sycl::cospi(x); }
#endif
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 42
inline float rsqrtf(float x) noexcept { return sycl::rsqrt(x); }
inline double rsqrt(double x) noexcept { return sycl::rsqrt(x); }
#endif
// What nvcc's --use_fast_math approximates. For NVIDIA, <cmath> ends in libdevice, whose functions yield to these.
#if defined(XLATE_FAST_MATH) && defined(XLATE_NVIDIA_ARCH)
#define XLATE_APPROXIMATE(name, parameters, arguments) \
  SYCL_EXTERNAL float __nv_fast_##name parameters;     \
  SYCL_EXTERNAL __attribute__((weak, always_inline)) float __nv_##name parameters { return __nv_fast_##name arguments; }
XLATE_APPROXIMATE(sinf, (float x), (x))
XLATE_APPROXIMATE(cosf, (float x), (x))
XLATE_APPROXIMATE(tanf, (float x), (x))
XLATE_APPROXIMATE(expf, (float x), (x))
XLATE_APPROXIMATE(exp10f, (float x), (x))
XLATE_APPROXIMATE(logf, (float x), (x))
XLATE_APPROXIMATE(log2f, (float x), (x))
XLATE_APPROXIMATE(log10f, (float x), (x))
XLATE_APPROXIMATE(powf, (float x, float y), (x, y))
SYCL_EXTERNAL __attribute__((weak, always_inline)) float __nv_sqrtf(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
#endif
}
#endif

#endif  // XLATE_SYCL_MATH_H
