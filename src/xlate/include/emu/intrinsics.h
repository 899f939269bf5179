// The integer, conversion and math functions that both CUDA and HIP have.
#ifndef XLATE_EMU_INTRINSICS_H
#define XLATE_EMU_INTRINSICS_H

#include "../common/extra_math.h"
#include "../common/narrow.h"
#include "language.h"

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned long long __brevll(unsigned long long x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  return __builtin_bswap64((x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= unsigned(uint8_t((uint64_t(y) << 32 | x) >> 8 * (selector >> 4 * i & 7))) << 8 * i;
  return result;
}
inline int __mul24(int x, int y) { return int(int64_t(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8)); }
inline int __mulhi(int x, int y) { return int64_t(x) * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return uint64_t(x) * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return __int128_t(x) * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t(x) * y >> 64; }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? unsigned(x) - y : unsigned(y) - x); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n) {
  return (uint64_t(high) << 32 | low) << (n < 32 ? n : 32) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) {
  return (uint64_t(high) << 32 | low) >> (n < 32 ? n : 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return __funnelshift_lc(low, high, n & 31); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return __funnelshift_rc(low, high, n & 31); }
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  for (int left = abs(offset); base < 32; base += offset > 0 ? 1 : -1)
    if ((mask >> base & 1) && --left == 0) return base;
  return ~0u;
}

inline int __float_as_int(float x) { return xlate::bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return xlate::bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return xlate::bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return xlate::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return xlate::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return xlate::bits_as<double>(x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double(uint64_t(high) << 32 | unsigned(low)); }

namespace xlate {
namespace emu {

// long double holds every 64-bit integer and every double exactly.
template <class To, class From>
To convert(From x, rounding::Mode mode) {
  const To nearest = To(x);
  return rounding::adjust(nearest, (static_cast<long double>(x) > nearest) - (static_cast<long double>(x) < nearest),
                          mode);
}

}  // namespace emu
}  // namespace xlate

#define XLATE_CONVERSIONS_WITH(Real, Integer, name, mode)                  \
  inline Integer __##Real##2##name##_##mode(Real x) {                      \
    return xlate::rounding::to_integer<Integer>(x, xlate::rounding::mode); \
  }                                                                        \
  inline Real __##name##2##Real##_##mode(Integer x) { return xlate::emu::convert<Real>(x, xlate::rounding::mode); }
#define XLATE_CONVERSIONS_OF(Real, mode)             \
  XLATE_CONVERSIONS_WITH(Real, int, int, mode)       \
  XLATE_CONVERSIONS_WITH(Real, unsigned, uint, mode) \
  XLATE_CONVERSIONS_WITH(Real, long long, ll, mode)  \
  XLATE_CONVERSIONS_WITH(Real, unsigned long long, ull, mode)
#define XLATE_CONVERSIONS(mode)      \
  XLATE_CONVERSIONS_OF(float, mode)  \
  XLATE_CONVERSIONS_OF(double, mode) \
  inline float __double2float_##mode(double x) { return xlate::emu::convert<float>(x, xlate::rounding::mode); }
XLATE_CONVERSIONS(rn)
XLATE_CONVERSIONS(rz)
XLATE_CONVERSIONS(ru)
XLATE_CONVERSIONS(rd)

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
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

inline long long clock64() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ll + now.tv_nsec;
}

#endif  // XLATE_EMU_INTRINSICS_H
