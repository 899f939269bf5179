// The functions on half and bfloat16, for targets that have the types alone. The includer defines
// XLATE_NARROW_WIDE, the type in which to compute functions, and fused multiply-adds: XLATE_NARROW_FUSED for
// numbers, and XLATE_NARROW_FUSED_PAIRS.
#ifndef XLATE_COMMON_NARROW_FUNCTIONS_H
#define XLATE_COMMON_NARROW_FUNCTIONS_H

#include "narrow_conversions.h"

namespace xlate {
namespace narrow {

inline float saturate(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }

// The result of a comparison of pairs, with all bits set in each lane that is not zero.
template <class Pair>
XLATE_ANYWHERE unsigned mask(Pair results) {
  const unsigned bits = bits_as<unsigned>(results);
  return (bits & 0xffff ? 0xffffu : 0) | (bits >> 16 ? 0xffff0000u : 0);
}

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
#define XLATE_NARROW_MATH(One, Two, name, function) \
  XLATE_NARROW_1(One, Two, h##name, h2##name, function(XLATE_NARROW_WIDE(a)))
#define XLATE_NARROW_ARITHMETIC(One, Two, name, suffix, formula) \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(h##name##suffix), XLATE_BUILTIN(h##name##2##suffix), formula)
#define XLATE_NARROW_BY_OPERATOR(One, Two, name, op)                 \
  inline One XLATE_BUILTIN(h##name)(One a, One b) { return a op b; } \
  inline Two XLATE_BUILTIN(h##name##2)(Two a, Two b) { return a op b; }
#define XLATE_NARROW_SATURATED(One, Two, saturate)              \
  XLATE_NARROW_ARITHMETIC(One, Two, add, _sat, saturate(a + b)) \
  XLATE_NARROW_ARITHMETIC(One, Two, sub, _sat, saturate(a - b)) \
  XLATE_NARROW_ARITHMETIC(One, Two, mul, _sat, saturate(a *b))  \
  XLATE_NARROW_3(One, Two, XLATE_BUILTIN(hfma_sat), XLATE_BUILTIN(hfma2_sat), saturate(XLATE_BUILTIN(hfma)(a, b, c)))
#define XLATE_NARROW_NAN_EXTREMES(One)                                                                                 \
  inline One XLATE_BUILTIN(hmax_nan)(One a, One b) { return a != a || b != b ? One(NAN) : XLATE_BUILTIN(hmax)(a, b); } \
  inline One XLATE_BUILTIN(hmin_nan)(One a, One b) { return a != a || b != b ? One(NAN) : XLATE_BUILTIN(hmin)(a, b); }

#define XLATE_NARROW_BY_LANES(Two, name2, name)                            \
  inline Two XLATE_BUILTIN(name2)(Two a, Two b) {                          \
    return {XLATE_BUILTIN(name)(a.x, b.x), XLATE_BUILTIN(name)(a.y, b.y)}; \
  }
#define XLATE_NARROW_EACH_TEST(define, with)                                                            \
  define(with, eq) define(with, ne) define(with, lt) define(with, le) define(with, gt) define(with, ge) \
      define(with, equ) define(with, neu) define(with, ltu) define(with, leu) define(with, gtu) define(with, geu)
#define XLATE_NARROW_MASK(Two, name)                             \
  inline unsigned XLATE_BUILTIN(h##name##2_mask)(Two a, Two b) { \
    return xlate::narrow::mask(XLATE_BUILTIN(h##name##2)(a, b)); \
  }

// A comparison of two numbers, the same for each lane of two pairs, and whether `test` holds for both lanes.
#define XLATE_NARROW_TEST(One, name, formula)               \
  inline bool XLATE_BUILTIN(h##name)(One left, One right) { \
    const float a = left, b = right;                        \
    return formula;                                         \
  }
#define XLATE_NARROW_LANE_TEST(Two, name)                                                      \
  inline Two XLATE_BUILTIN(h##name##2)(Two a, Two b) {                                         \
    return {float(XLATE_BUILTIN(h##name)(a.x, b.x)), float(XLATE_BUILTIN(h##name)(a.y, b.y))}; \
  }
#define XLATE_NARROW_PAIR_TEST(Two, name, test)                                  \
  inline bool XLATE_BUILTIN(hb##name##2)(Two a, Two b) {                         \
    return XLATE_BUILTIN(h##test)(a.x, b.x) && XLATE_BUILTIN(h##test)(a.y, b.y); \
  }
#define XLATE_NARROW_PAIR_TESTS(Two, name) XLATE_NARROW_LANE_TEST(Two, name) XLATE_NARROW_PAIR_TEST(Two, name, name)
#define XLATE_NARROW_TESTS(One, name, formula) \
  XLATE_NARROW_TEST(One, name, formula) XLATE_NARROW_TEST(One, name##u, (formula) || a != a || b != b)

// The functions that mean the same in CUDA and in HIP. `type` is the type as the functions' names spell it.
#define XLATE_NARROW_FUNCTIONS(One, Two, type)                                                               \
  XLATE_NARROW_BY_OPERATOR(One, Two, add, +)                                                                 \
  XLATE_NARROW_BY_OPERATOR(One, Two, sub, -)                                                                 \
  XLATE_NARROW_BY_OPERATOR(One, Two, mul, *)                                                                 \
  XLATE_NARROW_2(One, Two, XLATE_BUILTIN(hdiv), XLATE_BUILTIN(h2div), a / b)                                 \
  inline One XLATE_BUILTIN(hfma)(One a, One b, One c) { return XLATE_NARROW_FUSED(a, b, c); }                \
  inline Two XLATE_BUILTIN(hfma2)(Two a, Two b, Two c) { return XLATE_NARROW_FUSED_PAIRS(a, b, c); }         \
  XLATE_NARROW_1(One, Two, XLATE_BUILTIN(hneg), XLATE_BUILTIN(hneg2), -a)                                    \
  XLATE_NARROW_1(One, Two, XLATE_BUILTIN(habs), XLATE_BUILTIN(habs2), fabsf(a))                              \
  XLATE_NARROW_MATH(One, Two, sqrt, sqrt)                                                                    \
  XLATE_NARROW_MATH(One, Two, rsqrt, 1 / sqrt)                                                               \
  XLATE_NARROW_MATH(One, Two, rcp, 1 /)                                                                      \
  XLATE_NARROW_MATH(One, Two, exp, exp)                                                                      \
  XLATE_NARROW_MATH(One, Two, exp2, exp2)                                                                    \
  XLATE_NARROW_MATH(One, Two, exp10, exp10)                                                                  \
  XLATE_NARROW_MATH(One, Two, log, log)                                                                      \
  XLATE_NARROW_MATH(One, Two, log2, log2)                                                                    \
  XLATE_NARROW_MATH(One, Two, log10, log10)                                                                  \
  XLATE_NARROW_MATH(One, Two, sin, sin)                                                                      \
  XLATE_NARROW_MATH(One, Two, cos, cos)                                                                      \
  XLATE_NARROW_MATH(One, Two, floor, floor)                                                                  \
  XLATE_NARROW_MATH(One, Two, ceil, ceil)                                                                    \
  XLATE_NARROW_MATH(One, Two, trunc, trunc)                                                                  \
  XLATE_NARROW_MATH(One, Two, rint, rint)                                                                    \
  XLATE_NARROW_TESTS(One, eq, a == b)                                                                        \
  XLATE_NARROW_TESTS(One, lt, a < b)                                                                         \
  XLATE_NARROW_TESTS(One, le, a <= b)                                                                        \
  XLATE_NARROW_TESTS(One, gt, a > b)                                                                         \
  XLATE_NARROW_TESTS(One, ge, a >= b)                                                                        \
  XLATE_NARROW_TEST(One, neu, a != b)                                                                        \
  XLATE_NARROW_PAIR_TESTS(Two, eq)                                                                           \
  XLATE_NARROW_PAIR_TESTS(Two, lt)                                                                           \
  XLATE_NARROW_PAIR_TESTS(Two, le)                                                                           \
  XLATE_NARROW_PAIR_TESTS(Two, ge)                                                                           \
  XLATE_NARROW_PAIR_TEST(Two, gt, gt)                                                                        \
  inline bool XLATE_BUILTIN(hisnan)(One a) { return a != a; }                                                \
  inline One XLATE_BUILTIN(float2##type)(float x) { return x; }                                              \
  inline float XLATE_BUILTIN(type##2float)(One x) { return x; }                                              \
  inline Two XLATE_BUILTIN(float22##type##2_rn)(float2 v) { return {v.x, v.y}; }                             \
  inline float2 XLATE_BUILTIN(type##22float2)(Two v) { return {float(v.x), float(v.y)}; }                    \
  inline Two XLATE_BUILTIN(halves2##type##2)(One low, One high) { return {low, high}; }                      \
  inline Two XLATE_BUILTIN(type##2##type##2)(One both) { return {both, both}; }                              \
  inline One XLATE_BUILTIN(low2##type)(Two v) { return v.x; }                                                \
  inline One XLATE_BUILTIN(high2##type)(Two v) { return v.y; }                                               \
  inline Two XLATE_BUILTIN(low2##type##2)(Two v) { return {v.x, v.x}; }                                      \
  inline Two XLATE_BUILTIN(high2##type##2)(Two v) { return {v.y, v.y}; }                                     \
  inline Two XLATE_BUILTIN(lows2##type##2)(Two a, Two b) { return {a.x, b.x}; }                              \
  inline Two XLATE_BUILTIN(highs2##type##2)(Two a, Two b) { return {a.y, b.y}; }                             \
  inline Two XLATE_BUILTIN(lowhigh2highlow)(Two v) { return {v.y, v.x}; }                                    \
  inline float XLATE_BUILTIN(low2float)(Two v) { return v.x; }                                               \
  inline float XLATE_BUILTIN(high2float)(Two v) { return v.y; }                                              \
  inline short XLATE_BUILTIN(type##_as_short)(One x) { return xlate::bits_as<short>(x); }                    \
  inline unsigned short XLATE_BUILTIN(type##_as_ushort)(One x) { return xlate::bits_as<unsigned short>(x); } \
  inline One XLATE_BUILTIN(short_as_##type)(short x) { return xlate::bits_as<One>(x); }                      \
  inline One XLATE_BUILTIN(ushort_as_##type)(unsigned short x) { return xlate::bits_as<One>(x); }

// Those that HIP has for half alone.
#define XLATE_NARROW_MAKERS(One, Two, type)                                                    \
  inline Two make_##type##2(One low, One high) { return {low, high}; }                         \
  inline Two XLATE_BUILTIN(floats2##type##2_rn)(float low, float high) { return {low, high}; } \
  inline Two XLATE_BUILTIN(float2##type##2_rn)(float both) { return {both, both}; }

// Those that HIP lacks, or has with another meaning for one of the types.
#define XLATE_NARROW_CUDA_FUNCTIONS(One, Two, exponent_bits, type)                                                \
  XLATE_NARROW_CONVERSIONS(One, exponent_bits, type)                                                              \
  XLATE_NARROW_ARITHMETIC(One, Two, add, _rn, xlate::rounding::add(float(a), float(b), xlate::rounding::rn))      \
  XLATE_NARROW_ARITHMETIC(One, Two, sub, _rn, xlate::rounding::add(float(a), -float(b), xlate::rounding::rn))     \
  XLATE_NARROW_ARITHMETIC(One, Two, mul, _rn, xlate::rounding::multiply(float(a), float(b), xlate::rounding::rn)) \
  XLATE_NARROW_SATURATED(One, Two, xlate::narrow::saturate)                                                       \
  XLATE_NARROW_ARITHMETIC(One, Two, max, , xlate::narrow::yields(a, b) ? b : a)                                   \
  XLATE_NARROW_ARITHMETIC(One, Two, min, , xlate::narrow::yields(-float(a), -float(b)) ? b : a)                   \
  XLATE_NARROW_NAN_EXTREMES(One)                                                                                  \
  XLATE_NARROW_BY_LANES(Two, hmax2_nan, hmax_nan)                                                                 \
  XLATE_NARROW_BY_LANES(Two, hmin2_nan, hmin_nan)                                                                 \
  XLATE_NARROW_TEST(One, ne, (a < b) || (a > b))                                                                  \
  XLATE_NARROW_LANE_TEST(Two, gt)                                                                                 \
  XLATE_NARROW_PAIR_TESTS(Two, ne)                                                                                \
  XLATE_NARROW_PAIR_TESTS(Two, equ)                                                                               \
  XLATE_NARROW_PAIR_TESTS(Two, neu)                                                                               \
  XLATE_NARROW_PAIR_TESTS(Two, ltu)                                                                               \
  XLATE_NARROW_PAIR_TESTS(Two, leu)                                                                               \
  XLATE_NARROW_PAIR_TESTS(Two, gtu)                                                                               \
  XLATE_NARROW_PAIR_TESTS(Two, geu)                                                                               \
  inline Two XLATE_BUILTIN(hisnan2)(Two a) { return {float(a.x != a.x), float(a.y != a.y)}; }                     \
  inline int XLATE_BUILTIN(hisinf)(One a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }            \
  XLATE_NARROW_3(One, Two, XLATE_BUILTIN(hfma_relu), XLATE_BUILTIN(hfma2_relu),                                   \
                 XLATE_BUILTIN(hmax_nan)(XLATE_BUILTIN(hfma)(a, b, c), One(0)))                                   \
  XLATE_NARROW_MATH(One, Two, tanh, tanh)                                                                         \
  XLATE_NARROW_EACH_TEST(XLATE_NARROW_MASK, Two)                                                                  \
  inline Two XLATE_BUILTIN(hcmadd)(Two a, Two b, Two c) {                                                         \
    return {XLATE_BUILTIN(hfma)(-a.y, b.y, XLATE_BUILTIN(hfma)(a.x, b.x, c.x)),                                   \
            XLATE_BUILTIN(hfma)(a.y, b.x, XLATE_BUILTIN(hfma)(a.x, b.y, c.y))};                                   \
  }

#endif  // XLATE_COMMON_NARROW_FUNCTIONS_H
