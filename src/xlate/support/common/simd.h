// CUDA's intrinsics on the bytes or half-words packed in a 32-bit word.
#ifndef XLATE_COMMON_SIMD_H
#define XLATE_COMMON_SIMD_H

#include "base.h"

namespace xlate {
namespace simd {

template <class Lane>
XLATE_DEVICE int lane(unsigned word, int index) {
  return Lane(word >> (8 * sizeof(Lane) * index));
}

template <class Lane>
XLATE_DEVICE int saturate(int x) {
  const int most = (1 << (8 * sizeof(Lane) - std::is_signed<Lane>::value)) - 1;
  const int least = std::is_signed<Lane>::value ? -most - 1 : 0;
  return x < least ? least : x > most ? most : x;
}

template <class Lane, class Operation>
XLATE_DEVICE unsigned each(unsigned x, unsigned y, Operation operation) {
  const int bits = 8 * sizeof(Lane);
  unsigned packed = 0;
  for (int i = 0; i < 32 / bits; ++i)
    packed |= (unsigned(operation(lane<Lane>(x, i), lane<Lane>(y, i))) & ((1u << bits) - 1)) << (bits * i);
  return packed;
}

template <class LaneX, class LaneY>
XLATE_DEVICE unsigned dot(unsigned x, unsigned y) {
  unsigned sum = 0;
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 610
  if (std::is_same<LaneX, int8_t>::value) asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(x), "r"(y));
  if (std::is_same<LaneX, uint8_t>::value) asm("dp4a.u32.u32 %0, %1, %2, 0;" : "=r"(sum) : "r"(x), "r"(y));
  if (sizeof(LaneX) == 1) return sum;
#elif defined(XLATE_FOR_GPU)
#if __has_builtin(__builtin_amdgcn_sdot4) && __has_builtin(__builtin_amdgcn_udot4)
  if (std::is_same<LaneX, int8_t>::value) return __builtin_amdgcn_sdot4(x, y, 0, false);
  if (std::is_same<LaneX, uint8_t>::value) return __builtin_amdgcn_udot4(x, y, 0, false);
#endif
#endif
  for (int i = 0; i < int(4 / sizeof(LaneX)); ++i) sum += unsigned(lane<LaneX>(x, i) * lane<LaneY>(y, i));
  return sum;
}

// For lanes of 16 or 32 bits.
#define XLATE_SIMD_LANEWISE(name, formula)                                           \
  template <class Lane>                                                              \
  XLATE_ANYWHERE unsigned name(unsigned x, unsigned y) {                             \
    unsigned packed = 0;                                                             \
    for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Lane)) {                \
      const Lane a = Lane(x >> shift), b = Lane(y >> shift);                         \
      packed |= unsigned(typename std::make_unsigned<Lane>::type(formula)) << shift; \
    }                                                                                \
    return packed;                                                                   \
  }
XLATE_SIMD_LANEWISE(maximum, a < b ? b : a)
XLATE_SIMD_LANEWISE(minimum, b < a ? b : a)
XLATE_SIMD_LANEWISE(sum, unsigned(a) + unsigned(b))

}  // namespace simd
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

// In `formula`, a and b are one lane of each operand, and Lane is their type.
#define XLATE_SIMD_FORMULA(Type, x, y, formula)           \
  xlate::simd::each<Type>(x, y, [](int a, int b) -> int { \
    typedef Type Lane;                                    \
    return (void)sizeof(Lane), (void)b, formula;          \
  })
#define XLATE_SIMD1(name, formula)                                                                  \
  XLATE_INTRINSIC(unsigned, name##2, (unsigned x), (x), XLATE_SIMD_FORMULA(int16_t, x, 0, formula)) \
  XLATE_INTRINSIC(unsigned, name##4, (unsigned x), (x), XLATE_SIMD_FORMULA(int8_t, x, 0, formula))
#define XLATE_SIMD2(name, kind, formula)                                                                              \
  XLATE_INTRINSIC(unsigned, name##2, (unsigned x, unsigned y), (x, y), XLATE_SIMD_FORMULA(kind##16_t, x, y, formula)) \
  XLATE_INTRINSIC(unsigned, name##4, (unsigned x, unsigned y), (x, y), XLATE_SIMD_FORMULA(kind##8_t, x, y, formula))
#define XLATE_SIMD_SIGNS(name, formula) XLATE_SIMD2(name##s, int, formula) XLATE_SIMD2(name##u, uint, formula)
#define XLATE_SIMD_ORDER(name, op) XLATE_SIMD_SIGNS(vcmp##name, -int(a op b)) XLATE_SIMD_SIGNS(vset##name, a op b)
#define XLATE_SIMD_SAD(suffix, Lane, ones)                                  \
  XLATE_INTRINSIC(unsigned, vsad##suffix, (unsigned x, unsigned y), (x, y), \
                  xlate::simd::dot<Lane, Lane>(XLATE_NAME(vabsdiff##suffix)(x, y), ones))

XLATE_SIMD1(vabs, a < 0 ? -a : a)
XLATE_SIMD1(vabsss, xlate::simd::saturate<Lane>(a < 0 ? -a : a))
XLATE_SIMD1(vneg, -a)
XLATE_SIMD1(vnegss, xlate::simd::saturate<Lane>(-a))
XLATE_SIMD2(vadd, uint, a + b)
XLATE_SIMD2(vsub, uint, a - b)
XLATE_SIMD2(vaddss, int, xlate::simd::saturate<Lane>(a + b))
XLATE_SIMD2(vaddus, uint, xlate::simd::saturate<Lane>(a + b))
XLATE_SIMD2(vsubss, int, xlate::simd::saturate<Lane>(a - b))
XLATE_SIMD2(vsubus, uint, xlate::simd::saturate<Lane>(a - b))
XLATE_SIMD2(vhaddu, uint, (a + b) >> 1)
XLATE_SIMD2(vcmpeq, uint, -int(a == b))
XLATE_SIMD2(vcmpne, uint, -int(a != b))
XLATE_SIMD2(vseteq, uint, a == b)
XLATE_SIMD2(vsetne, uint, a != b)
XLATE_SIMD_SIGNS(vavg, (a + b + (a + b >= 0)) >> 1)
XLATE_SIMD_SIGNS(vabsdiff, a > b ? a - b : b - a)
XLATE_SIMD_SIGNS(vmax, a > b ? a : b)
XLATE_SIMD_SIGNS(vmin, a < b ? a : b)
XLATE_SIMD_ORDER(ge, >=)
XLATE_SIMD_ORDER(gt, >)
XLATE_SIMD_ORDER(le, <=)
XLATE_SIMD_ORDER(lt, <)
XLATE_SIMD_SAD(s2, uint16_t, 0x00010001u)
XLATE_SIMD_SAD(u2, uint16_t, 0x00010001u)
XLATE_SIMD_SAD(s4, uint8_t, 0x01010101u)
XLATE_SIMD_SAD(u4, uint8_t, 0x01010101u)

#define XLATE_SIMD_DOT(T, X, Y, name, LaneX, LaneY, shift) \
  XLATE_INTRINSIC(                                         \
      T, name, (X x, Y y, T sum), (x, y, sum),             \
      T(sum + xlate::simd::dot<LaneX, LaneY>(xlate::bits_as<unsigned>(x), xlate::bits_as<unsigned>(y) >> shift)))
#define XLATE_SIMD_DOTS(T, Bytes, Halves, kind)                       \
  XLATE_SIMD_DOT(T, Bytes, Bytes, dp4a, kind##8_t, kind##8_t, 0)      \
  XLATE_SIMD_DOT(T, Halves, Bytes, dp2a_lo, kind##16_t, kind##8_t, 0) \
  XLATE_SIMD_DOT(T, Halves, Bytes, dp2a_hi, kind##16_t, kind##8_t, 16)

XLATE_SIMD_DOTS(int, int, int, int)
XLATE_SIMD_DOTS(int, char4, short2, int)
XLATE_SIMD_DOTS(unsigned, unsigned, unsigned, uint)
XLATE_SIMD_DOTS(unsigned, uchar4, ushort2, uint)

// The DPX functions, which host code has too. Each is made of maxima or minima of two operands.
#ifdef XLATE_NVCC
#define XLATE_DPX(T, name, parameters, arguments, ...) \
  XLATE_ANYWHERE T XLATE_NAME(name) parameters { return __##name arguments; }
#else
#define XLATE_DPX(T, name, parameters, arguments, ...) \
  XLATE_ANYWHERE T XLATE_NAME(name) parameters { return __VA_ARGS__; }
#endif
#define XLATE_DPX_OF_THREE(T, kind, Lane, which)                                     \
  XLATE_DPX(T, vi##which##3_##kind, (T a, T b, T c), (a, b, c),                      \
            xlate::simd::which##imum<Lane>(xlate::simd::which##imum<Lane>(a, b), c)) \
  XLATE_DPX(T, viadd##which##_##kind, (T a, T b, T c), (a, b, c),                    \
            xlate::simd::which##imum<Lane>(xlate::simd::sum<Lane>(a, b), c))
#define XLATE_DPX_RELU(T, kind, Lane, which)                                         \
  XLATE_DPX(T, vi##which##_##kind##_relu, (T a, T b), (a, b),                        \
            xlate::simd::maximum<Lane>(xlate::simd::which##imum<Lane>(a, b), 0))     \
  XLATE_DPX(T, vi##which##3_##kind##_relu, (T a, T b, T c), (a, b, c),               \
            xlate::simd::maximum<Lane>(XLATE_NAME(vi##which##3_##kind)(a, b, c), 0)) \
  XLATE_DPX(T, viadd##which##_##kind##_relu, (T a, T b, T c), (a, b, c),             \
            xlate::simd::maximum<Lane>(XLATE_NAME(viadd##which##_##kind)(a, b, c), 0))
// These also tell whether `a` is the result.
#define XLATE_DPX_WORDS(T, kind, which)                                                                          \
  XLATE_DPX_OF_THREE(T, kind, T, which)                                                                          \
  XLATE_DPX(T, vib##which##_##kind, (T a, T b, bool *is_a), (a, b, is_a), b = xlate::simd::which##imum<T>(a, b), \
            *is_a = a == b, b)
#define XLATE_DPX_HALVES(Lane, kind, which)                                                                    \
  XLATE_DPX_OF_THREE(unsigned, kind, Lane, which)                                                              \
  XLATE_DPX(unsigned, vib##which##_##kind, (unsigned a, unsigned b, bool *high, bool *low), (a, b, high, low), \
            b = xlate::simd::which##imum<Lane>(a, b), *high = (a ^ b) >> 16 == 0, *low = (a ^ b) << 16 == 0, b)
#define XLATE_DPX_ALL(which)               \
  XLATE_DPX_WORDS(int, s32, which)         \
  XLATE_DPX_WORDS(unsigned, u32, which)    \
  XLATE_DPX_HALVES(int16_t, s16x2, which)  \
  XLATE_DPX_HALVES(uint16_t, u16x2, which) \
  XLATE_DPX_RELU(int, s32, int, which)     \
  XLATE_DPX_RELU(unsigned, s16x2, int16_t, which)

XLATE_DPX_ALL(max)
XLATE_DPX_ALL(min)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_SIMD_H
