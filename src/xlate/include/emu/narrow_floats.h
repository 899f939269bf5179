// Half and bfloat16. Arithmetic is done in double, where it rounds no differently, and then narrowed.
#ifndef XLATE_EMU_NARROW_FLOATS_H
#define XLATE_EMU_NARROW_FLOATS_H

#include "../common/narrow_conversions.h"
#include "atomics.h"
#include "vectors.h"

namespace xlate {
namespace emu {

template <int E>
struct NarrowBits {
  unsigned short x;
};

template <int E>
struct Narrow {
  Narrow() = default;
  Narrow(NarrowBits<E> raw) : bits_(raw.x) {}
  template <class T, require<std::is_floating_point<T>::value> = 0>
  Narrow(T x) : bits_(rounding::narrow<E>(x, rounding::rn)) {}
  template <class T, require<std::is_integral<T>::value> = 0>
  Narrow(T x) : Narrow(rounding::sticky(x)) {}
  template <int Other>
  explicit Narrow(Narrow<Other> x) : Narrow(float(x)) {}

  operator NarrowBits<E>() const { return {bits_}; }
  operator float() const {
    if (E == 8) return bits_as<float>(unsigned(bits_) << 16);
    const unsigned magnitude = (bits_ & 0x7fffu) << 13;
    const float size =
        magnitude >= 0x0f800000 ? bits_as<float>(magnitude | 0x7f800000) : bits_as<float>(magnitude) * 0x1p112f;
    return bits_ >> 15 ? -size : size;
  }

#define XLATE_NARROW_OPERATOR(op)                                                  \
  friend Narrow operator op(Narrow a, Narrow b) { return double(a) op double(b); } \
  friend Narrow &operator op##=(Narrow & a, Narrow b) { return a = a op b; }
  XLATE_NARROW_OPERATOR(+)
  XLATE_NARROW_OPERATOR(-)
  XLATE_NARROW_OPERATOR(*)
  XLATE_NARROW_OPERATOR(/)
  friend Narrow operator-(Narrow a) { return -float(a); }
  Narrow &operator++() { return *this += 1; }
  Narrow &operator--() { return *this -= 1; }
  Narrow operator++(int) { return std::exchange(*this, *this + Narrow(1)); }
  Narrow operator--(int) { return std::exchange(*this, *this - Narrow(1)); }

 private:
  unsigned short bits_;
};

template <int E>
struct alignas(4) NarrowPair {
  Narrow<E> x, y;
  NarrowPair() = default;
  NarrowPair(Narrow<E> low, Narrow<E> high) : x(low), y(high) {}

#define XLATE_PAIR_OPERATOR(op)                                                                  \
  friend NarrowPair operator op(NarrowPair a, NarrowPair b) { return {a.x op b.x, a.y op b.y}; } \
  friend NarrowPair &operator op##=(NarrowPair & a, NarrowPair b) { return a = a op b; }
  XLATE_PAIR_OPERATOR(+)
  XLATE_PAIR_OPERATOR(-)
  XLATE_PAIR_OPERATOR(*)
  XLATE_PAIR_OPERATOR(/)
  friend NarrowPair operator-(NarrowPair a) { return {-a.x, -a.y}; }
  friend bool operator==(NarrowPair a, NarrowPair b) { return a.x == b.x && a.y == b.y; }
  friend bool operator!=(NarrowPair a, NarrowPair b) { return a.x != b.x && a.y != b.y; }
};

inline float saturate(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
inline float larger(float a, float b) { return a != a || a < b || (a == b && signbit(a)) ? b : a; }
inline float smaller(float a, float b) { return -larger(-a, -b); }
// Rounded to odd, so that narrowing it rounds just once.
inline double fused(double a, double b, double c) {
  const double down = rounding::add(a * b, c, rounding::rd), up = rounding::add(a * b, c, rounding::ru);
  return bits_as<uint64_t>(down) & 1 ? down : up;
}

}  // namespace emu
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
#define XLATE_NARROW_ARITHMETIC(One, Two, name, op)         \
  XLATE_NARROW_2(One, Two, __h##name, __h##name##2, a op b) \
  XLATE_NARROW_2(One, Two, __h##name##_sat, __h##name##2_sat, xlate::emu::saturate(a op b))
#define XLATE_NARROW_MATH(One, Two, name, function) XLATE_NARROW_1(One, Two, h##name, h2##name, function(double(a)))
#define XLATE_NARROW_TEST(One, Two, name, formula)                                             \
  inline bool __h##name(One a, One b) { return formula; }                                      \
  inline Two __h##name##2(Two a, Two b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
  inline bool __hb##name##2(Two a, Two b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define XLATE_NARROW_TESTS(One, Two, name, formula) \
  XLATE_NARROW_TEST(One, Two, name, formula) XLATE_NARROW_TEST(One, Two, name##u, (formula) || a != a || b != b)

// The functions that HIP has for both types. `type` is the type as the functions' names spell it.
#define XLATE_NARROW_FUNCTIONS(One, Two, type)                                                    \
  XLATE_NARROW_ARITHMETIC(One, Two, add, +)                                                       \
  XLATE_NARROW_ARITHMETIC(One, Two, sub, -)                                                       \
  XLATE_NARROW_ARITHMETIC(One, Two, mul, *)                                                       \
  XLATE_NARROW_2(One, Two, __hdiv, __h2div, a / b)                                                \
  XLATE_NARROW_3(One, Two, __hfma, __hfma2, xlate::emu::fused(a, b, c))                           \
  XLATE_NARROW_3(One, Two, __hfma_sat, __hfma2_sat, xlate::emu::saturate(__hfma(a, b, c)))        \
  XLATE_NARROW_1(One, Two, __hneg, __hneg2, -a)                                                   \
  XLATE_NARROW_1(One, Two, __habs, __habs2, fabsf(a))                                             \
  XLATE_NARROW_2(One, Two, __hmax, __hmax2, xlate::emu::larger(a, b))                             \
  XLATE_NARROW_2(One, Two, __hmin, __hmin2, xlate::emu::smaller(a, b))                            \
  inline One __hmax_nan(One a, One b) { return a != a || b != b ? One(NAN) : __hmax(a, b); }      \
  inline One __hmin_nan(One a, One b) { return a != a || b != b ? One(NAN) : __hmin(a, b); }      \
  XLATE_NARROW_MATH(One, Two, sqrt, sqrt)                                                         \
  XLATE_NARROW_MATH(One, Two, rsqrt, 1 / sqrt)                                                    \
  XLATE_NARROW_MATH(One, Two, rcp, 1 /)                                                           \
  XLATE_NARROW_MATH(One, Two, exp, exp)                                                           \
  XLATE_NARROW_MATH(One, Two, exp2, exp2)                                                         \
  XLATE_NARROW_MATH(One, Two, exp10, exp10)                                                       \
  XLATE_NARROW_MATH(One, Two, log, log)                                                           \
  XLATE_NARROW_MATH(One, Two, log2, log2)                                                         \
  XLATE_NARROW_MATH(One, Two, log10, log10)                                                       \
  XLATE_NARROW_MATH(One, Two, sin, sin)                                                           \
  XLATE_NARROW_MATH(One, Two, cos, cos)                                                           \
  XLATE_NARROW_MATH(One, Two, floor, floor)                                                       \
  XLATE_NARROW_MATH(One, Two, ceil, ceil)                                                         \
  XLATE_NARROW_MATH(One, Two, trunc, trunc)                                                       \
  XLATE_NARROW_MATH(One, Two, rint, rint)                                                         \
  XLATE_NARROW_TESTS(One, Two, eq, a == b)                                                        \
  XLATE_NARROW_TESTS(One, Two, ne, a<b || a> b)                                                   \
  XLATE_NARROW_TESTS(One, Two, lt, a < b)                                                         \
  XLATE_NARROW_TESTS(One, Two, le, a <= b)                                                        \
  XLATE_NARROW_TESTS(One, Two, gt, a > b)                                                         \
  XLATE_NARROW_TESTS(One, Two, ge, a >= b)                                                        \
  inline bool __hisnan(One a) { return a != a; }                                                  \
  inline Two __hisnan2(Two a) { return {__hisnan(a.x), __hisnan(a.y)}; }                          \
  inline int __hisinf(One a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }         \
  inline One __float2##type(float x) { return x; }                                                \
  inline float __##type##2float(One x) { return x; }                                              \
  inline Two __float22##type##2_rn(float2 v) { return {v.x, v.y}; }                               \
  inline float2 __##type##22float2(Two v) { return {float(v.x), float(v.y)}; }                    \
  inline Two __halves2##type##2(One low, One high) { return {low, high}; }                        \
  inline Two __##type##2##type##2(One both) { return {both, both}; }                              \
  inline One __low2##type(Two v) { return v.x; }                                                  \
  inline One __high2##type(Two v) { return v.y; }                                                 \
  inline Two __low2##type##2(Two v) { return {v.x, v.x}; }                                        \
  inline Two __high2##type##2(Two v) { return {v.y, v.y}; }                                       \
  inline Two __lows2##type##2(Two a, Two b) { return {a.x, b.x}; }                                \
  inline Two __highs2##type##2(Two a, Two b) { return {a.y, b.y}; }                               \
  inline Two __lowhigh2highlow(Two v) { return {v.y, v.x}; }                                      \
  inline float __low2float(Two v) { return v.x; }                                                 \
  inline float __high2float(Two v) { return v.y; }                                                \
  inline short __##type##_as_short(One x) { return xlate::bits_as<short>(x); }                    \
  inline unsigned short __##type##_as_ushort(One x) { return xlate::bits_as<unsigned short>(x); } \
  inline One __short_as_##type(short x) { return xlate::bits_as<One>(x); }                        \
  inline One __ushort_as_##type(unsigned short x) { return xlate::bits_as<One>(x); }

// Those that HIP has for half alone.
#define XLATE_NARROW_MAKERS(One, Two, exponent_bits, type)                        \
  XLATE_NARROW_CONVERSIONS(One, exponent_bits, type)                              \
  inline Two make_##type##2(One low, One high) { return {low, high}; }            \
  inline Two __floats2##type##2_rn(float low, float high) { return {low, high}; } \
  inline Two __float2##type##2_rn(float both) { return {both, both}; }

// Those that only CUDA has.
#define XLATE_NARROW_CUDA_FUNCTIONS(One, Two)                                              \
  XLATE_NARROW_2(One, Two, __hadd_rn, __hadd2_rn, a + b)                                   \
  XLATE_NARROW_2(One, Two, __hsub_rn, __hsub2_rn, a - b)                                   \
  XLATE_NARROW_2(One, Two, __hmul_rn, __hmul2_rn, a *b)                                    \
  XLATE_NARROW_3(One, Two, __hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), One(0))) \
  XLATE_NARROW_MATH(One, Two, tanh, tanh)                                                  \
  XLATE_ATOMIC_AS(atomicAdd, One, old + value)                                             \
  XLATE_ATOMIC_AS(atomicAdd, Two, old + value)

#endif  // XLATE_EMU_NARROW_FLOATS_H
