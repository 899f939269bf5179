// The functions on half and bfloat16, for targets that have the types alone. The includer defines
// XLATE_NARROW_WIDE, the type in which to compute functions, and XLATE_NARROW_FUSED, a fused multiply-add.
#ifndef XLATE_COMMON_NARROW_FUNCTIONS_H
#define XLATE_COMMON_NARROW_FUNCTIONS_H

#include "narrow_conversions.h"

namespace xlate {
namespace narrow {

inline float saturate(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
inline float larger(float a, float b) { return a != a || a < b || (a == b && signbit(a)) ? b : a; }
inline float smaller(float a, float b) { return -larger(-a, -b); }

}  // namespace narrow
}  // namespace xlate

#define XLATE_NARROW_1(One, Two, name, name2, formula) \
  inline One name(One a) { return formula; }           \
  inline Two name2(Two a) { return {name(a.x), name(a.y)}; }
#define XLATE_NARROW_2(One, Two, name, name2, formula) \
  inline One name(One a, One b) { return formula; }    \
  inline Two name2(Two a, Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define XLATE_NARROW_3(One, Two, name, name2, formula)     \
  inline One name(One a, One b, One c) { return formula; } \
  inline Two name2(Two a, Two b, Two c) { return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)}; }
#define XLATE_NARROW_ARITHMETIC(One, Two, name, op)                                   \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(h##name), XLATE_BUILTIN(h##name##2), a op b) \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(h##name##_sat), XLATE_BUILTIN(h##name##2_sat), xlate::narrow::saturate(a op b))
#define XLATE_NARROW_MATH(One, Two, name, function) \
  XLATE_NARROW_1(One, Two, h##name, h2##name, function(XLATE_NARROW_WIDE(a)))
#define XLATE_NARROW_TEST(One, Two, name, formula)                               \
  inline bool XLATE_BUILTIN(h##name)(One a, One b) { return formula; }           \
  inline Two XLATE_BUILTIN(h##name##2)(Two a, Two b) {                           \
    return {XLATE_BUILTIN(h##name)(a.x, b.x), XLATE_BUILTIN(h##name)(a.y, b.y)}; \
  }                                                                              \
  inline bool XLATE_BUILTIN(hb##name##2)(Two a, Two b) {                         \
    return XLATE_BUILTIN(h##name)(a.x, b.x) && XLATE_BUILTIN(h##name)(a.y, b.y); \
  }
#define XLATE_NARROW_TESTS(One, Two, name, formula) \
  XLATE_NARROW_TEST(One, Two, name, formula) XLATE_NARROW_TEST(One, Two, name##u, (formula) || a != a || b != b)

// The functions that HIP has for both types. `type` is the type as the functions' names spell it.
#define XLATE_NARROW_FUNCTIONS(One, Two, type)                                                                         \
  XLATE_NARROW_ARITHMETIC(One, Two, add, +)                                                                            \
  XLATE_NARROW_ARITHMETIC(One, Two, sub, -)                                                                            \
  XLATE_NARROW_ARITHMETIC(One, Two, mul, *)                                                                            \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hdiv), XLATE_BUILTIN(h2div), a / b)                                           \
  XLATE_NARROW_3(One, Two, XLATE_BUILTIN(hfma), XLATE_BUILTIN(hfma2), XLATE_NARROW_FUSED(a, b, c))                     \
  XLATE_NARROW_3(One, Two, XLATE_BUILTIN(hfma_sat), XLATE_BUILTIN(hfma2_sat),                                          \
                 xlate::narrow::saturate(XLATE_BUILTIN(hfma)(a, b, c)))                                                \
  XLATE_NARROW_1(One, Two, XLATE_BUILTIN(hneg), XLATE_BUILTIN(hneg2), -a)                                              \
  XLATE_NARROW_1(One, Two, XLATE_BUILTIN(habs), XLATE_BUILTIN(habs2), fabsf(a))                                        \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hmax), XLATE_BUILTIN(hmax2), xlate::narrow::larger(a, b))                     \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hmin), XLATE_BUILTIN(hmin2), xlate::narrow::smaller(a, b))                    \
  inline One XLATE_BUILTIN(hmax_nan)(One a, One b) { return a != a || b != b ? One(NAN) : XLATE_BUILTIN(hmax)(a, b); } \
  inline One XLATE_BUILTIN(hmin_nan)(One a, One b) { return a != a || b != b ? One(NAN) : XLATE_BUILTIN(hmin)(a, b); } \
  XLATE_NARROW_MATH(One, Two, sqrt, sqrt)                                                                              \
  XLATE_NARROW_MATH(One, Two, rsqrt, 1 / sqrt)                                                                         \
  XLATE_NARROW_MATH(One, Two, rcp, 1 /)                                                                                \
  XLATE_NARROW_MATH(One, Two, exp, exp)                                                                                \
  XLATE_NARROW_MATH(One, Two, exp2, exp2)                                                                              \
  XLATE_NARROW_MATH(One, Two, exp10, exp10)                                                                            \
  XLATE_NARROW_MATH(One, Two, log, log)                                                                                \
  XLATE_NARROW_MATH(One, Two, log2, log2)                                                                              \
  XLATE_NARROW_MATH(One, Two, log10, log10)                                                                            \
  XLATE_NARROW_MATH(One, Two, sin, sin)                                                                                \
  XLATE_NARROW_MATH(One, Two, cos, cos)                                                                                \
  XLATE_NARROW_MATH(One, Two, floor, floor)                                                                            \
  XLATE_NARROW_MATH(One, Two, ceil, ceil)                                                                              \
  XLATE_NARROW_MATH(One, Two, trunc, trunc)                                                                            \
  XLATE_NARROW_MATH(One, Two, rint, rint)                                                                              \
  XLATE_NARROW_TESTS(One, Two, eq, a == b)                                                                             \
  XLATE_NARROW_TESTS(One, Two, ne, a<b || a> b)                                                                        \
  XLATE_NARROW_TESTS(One, Two, lt, a < b)                                                                              \
  XLATE_NARROW_TESTS(One, Two, le, a <= b)                                                                             \
  XLATE_NARROW_TESTS(One, Two, gt, a > b)                                                                              \
  XLATE_NARROW_TESTS(One, Two, ge, a >= b)                                                                             \
  inline bool XLATE_BUILTIN(hisnan)(One a) { return a != a; }                                                          \
  inline Two XLATE_BUILTIN(hisnan2)(Two a) { return {XLATE_BUILTIN(hisnan)(a.x), XLATE_BUILTIN(hisnan)(a.y)}; }        \
  inline int XLATE_BUILTIN(hisinf)(One a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }                 \
  inline One XLATE_BUILTIN(float2##type)(float x) { return x; }                                                        \
  inline float XLATE_BUILTIN(type##2float)(One x) { return x; }                                                        \
  inline Two XLATE_BUILTIN(float22##type##2_rn)(float2 v) { return {v.x, v.y}; }                                       \
  inline float2 XLATE_BUILTIN(type##22float2)(Two v) { return {float(v.x), float(v.y)}; }                              \
  inline Two XLATE_BUILTIN(halves2##type##2)(One low, One high) { return {low, high}; }                                \
  inline Two XLATE_BUILTIN(type##2##type##2)(One both) { return {both, both}; }                                        \
  inline One XLATE_BUILTIN(low2##type)(Two v) { return v.x; }                                                          \
  inline One XLATE_BUILTIN(high2##type)(Two v) { return v.y; }                                                         \
  inline Two XLATE_BUILTIN(low2##type##2)(Two v) { return {v.x, v.x}; }                                                \
  inline Two XLATE_BUILTIN(high2##type##2)(Two v) { return {v.y, v.y}; }                                               \
  inline Two XLATE_BUILTIN(lows2##type##2)(Two a, Two b) { return {a.x, b.x}; }                                        \
  inline Two XLATE_BUILTIN(highs2##type##2)(Two a, Two b) { return {a.y, b.y}; }                                       \
  inline Two XLATE_BUILTIN(lowhigh2highlow)(Two v) { return {v.y, v.x}; }                                              \
  inline float XLATE_BUILTIN(low2float)(Two v) { return v.x; }                                                         \
  inline float XLATE_BUILTIN(high2float)(Two v) { return v.y; }                                                        \
  inline short XLATE_BUILTIN(type##_as_short)(One x) { return xlate::bits_as<short>(x); }                              \
  inline unsigned short XLATE_BUILTIN(type##_as_ushort)(One x) { return xlate::bits_as<unsigned short>(x); }           \
  inline One XLATE_BUILTIN(short_as_##type)(short x) { return xlate::bits_as<One>(x); }                                \
  inline One XLATE_BUILTIN(ushort_as_##type)(unsigned short x) { return xlate::bits_as<One>(x); }

// Those that HIP has for half alone.
#define XLATE_NARROW_MAKERS(One, Two, exponent_bits, type)                                     \
  XLATE_NARROW_CONVERSIONS(One, exponent_bits, type)                                           \
  inline Two make_##type##2(One low, One high) { return {low, high}; }                         \
  inline Two XLATE_BUILTIN(floats2##type##2_rn)(float low, float high) { return {low, high}; } \
  inline Two XLATE_BUILTIN(float2##type##2_rn)(float both) { return {both, both}; }

// Those that only CUDA has.
#define XLATE_NARROW_CUDA_FUNCTIONS(One, Two)                                      \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hadd_rn), XLATE_BUILTIN(hadd2_rn), a + b) \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hsub_rn), XLATE_BUILTIN(hsub2_rn), a - b) \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hmul_rn), XLATE_BUILTIN(hmul2_rn), a *b)  \
  XLATE_NARROW_3(One, Two, XLATE_BUILTIN(hfma_relu), XLATE_BUILTIN(hfma2_relu),    \
                 XLATE_BUILTIN(hmax_nan)(XLATE_BUILTIN(hfma)(a, b, c), One(0)))    \
  XLATE_NARROW_MATH(One, Two, tanh, tanh)

#endif  // XLATE_COMMON_NARROW_FUNCTIONS_H
