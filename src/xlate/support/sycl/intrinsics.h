// Integer intrinsics, conversions with a rounding mode, and the fast approximations.
#ifndef XLATE_SYCL_INTRINSICS_H
#define XLATE_SYCL_INTRINSICS_H

#include "extensions.h"
#include "float_math.h"

#include "../common/bits.h"
#include "../common/conversions.h"
#include "../common/memory.h"

// NVIDIA's libdevice has all of these.
#pragma push_macro("XLATE_INTRINSIC")
#undef XLATE_INTRINSIC
#define XLATE_LIST(...) __VA_ARGS__
#define XLATE_INTRINSIC(Result, name, parameters, arguments, ...) \
  XLATE_DEVICE Result name parameters {                           \
    XLATE_TRY_LIBDEVICE(Result, name, XLATE_LIST arguments);      \
    return __VA_ARGS__;                                           \
  }
#include "../common/integer.h"
#include "../common/rounded_math.h"
#pragma pop_macro("XLATE_INTRINSIC")

// Elsewhere SYCL's native functions may be far less accurate than CUDA's fast ones.
#ifdef XLATE_NATIVE_WORK_GROUPS
#define XLATE_FAST sycl::native
#else
#define XLATE_FAST sycl
#endif

namespace xlate {

XLATE_DEVICE long long mul64hi(long long x, long long y) { return sycl::mul_hi(x, y); }
XLATE_DEVICE unsigned long long umul64hi(unsigned long long x, unsigned long long y) { return sycl::mul_hi(x, y); }
XLATE_DEVICE float frsqrt_rn(float x) {
  XLATE_TRY_LIBDEVICE(float, frsqrt_rn, x);
  return single::rounded_rsqrt(x);
}
XLATE_DEVICE void nanosleep(unsigned) {}

namespace fast {

XLATE_DEVICE float expf(float x) { return XLATE_FAST::exp(x); }
XLATE_DEVICE float exp10f(float x) { return XLATE_FAST::exp10(x); }
XLATE_DEVICE float logf(float x) { return XLATE_FAST::log(x); }
XLATE_DEVICE float log2f(float x) { return XLATE_FAST::log2(x); }
XLATE_DEVICE float log10f(float x) { return XLATE_FAST::log10(x); }
XLATE_DEVICE float sinf(float x) { return XLATE_FAST::sin(x); }
XLATE_DEVICE float cosf(float x) { return XLATE_FAST::cos(x); }
XLATE_DEVICE float tanf(float x) { return XLATE_FAST::tan(x); }
XLATE_DEVICE float tanhf(float x) {
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#endif
  return sycl::tanh(x);
}
XLATE_DEVICE float powf(float x, float y) { return XLATE_FAST::powr(x, y); }
XLATE_DEVICE void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
XLATE_DEVICE float fdividef(float x, float y) {
#ifdef XLATE_NATIVE_WORK_GROUPS
  return sycl::native::divide(x, y);
#else
  return x / y;
#endif
}

}  // namespace fast
}  // namespace xlate

#endif  // XLATE_SYCL_INTRINSICS_H
