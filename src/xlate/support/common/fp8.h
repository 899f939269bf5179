// The 8-bit floats of the Open Compute Project, with NVIDIA's conversions. E4M3 has no infinity.
// The includer declares the 16-bit types in xlate::formats, and defines XLATE_FP8(name) and XLATE_FP8_CONSTANT(name).
#ifndef XLATE_COMMON_FP8_H
#define XLATE_COMMON_FP8_H

#include "narrow.h"

XLATE_BEGIN_INTRINSICS

enum XLATE_FP8(saturation_t) { XLATE_FP8_CONSTANT(NOSAT), XLATE_FP8_CONSTANT(SATFINITE) };
enum XLATE_FP8(fp8_interpretation_t) { XLATE_FP8_CONSTANT(E4M3), XLATE_FP8_CONSTANT(E5M2) };
typedef unsigned char XLATE_FP8(fp8_storage_t);
typedef unsigned short XLATE_FP8(fp8x2_storage_t);
typedef unsigned XLATE_FP8(fp8x4_storage_t);

XLATE_END_INTRINSICS

namespace xlate {
namespace fp8 {

typedef XLATE_FP8(fp8_interpretation_t) Layout;
typedef XLATE_FP8(saturation_t) Saturation;

// A double is rounded once. All else fits a float well enough.
XLATE_ANYWHERE double real(double x) { return x; }
template <class T>
XLATE_ANYWHERE float real(T x) {
  return float(x);
}
XLATE_ANYWHERE float real(formats::half_raw x) { return rounding::widened<5, 10>(bits_as<uint16_t>(x)); }
XLATE_ANYWHERE float real(formats::bfloat16_raw x) { return rounding::widened<8, 7>(bits_as<uint16_t>(x)); }

template <class T>
XLATE_ANYWHERE unsigned encoded(T value, Saturation saturation, Layout layout) {
  const bool is_e4m3 = layout == XLATE_FP8_CONSTANT(E4M3);
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 890
  if (sizeof(real(value)) == sizeof(float) && saturation == XLATE_FP8_CONSTANT(SATFINITE)) {
    unsigned short pair;
    if (is_e4m3)
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, 0f00000000, %1;" : "=h"(pair) : "f"(float(real(value))));
    else
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, 0f00000000, %1;" : "=h"(pair) : "f"(float(real(value))));
    return pair;
  }
#endif
  const rounding::Narrowed made = is_e4m3 ? rounding::narrowed<4, 3>(real(value), rounding::rn)
                                          : rounding::narrowed<5, 2>(real(value), rounding::rn);
  if (made.is_nan) return 0x7f;
  const unsigned most = (is_e4m3 ? 0x7e : 0x7b) + (saturation == XLATE_FP8_CONSTANT(NOSAT));
  return made.is_negative << 7 | (made.magnitude < most ? made.magnitude : most);
}

XLATE_ANYWHERE float decoded(unsigned bits, Layout layout) {
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 890
  unsigned halves = bits << 8;
  if (layout == XLATE_FP8_CONSTANT(E4M3)) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(uint16_t(bits)));
  return float(bits_as<formats::half>(halves));
#endif
  return layout == XLATE_FP8_CONSTANT(E4M3) ? rounding::widened<4, 3>(bits) : rounding::widened<5, 2>(bits);
}

XLATE_ANYWHERE unsigned as_half(unsigned bits, Layout layout) {
  return rounding::narrow<5>(decoded(bits, layout), rounding::rn);
}

// The lanes of a pair, the first in the low byte.
template <class Pair>
XLATE_ANYWHERE unsigned encoded_pair(Pair pair, Saturation saturation, Layout layout) {
  return encoded(pair.x, saturation, layout) | encoded(pair.y, saturation, layout) << 8;
}
template <class Raw>
struct RawPair {
  Raw x, y;
};

template <Layout Format>
struct One {
  unsigned char __x;
  One() = default;
  template <class T>
  explicit XLATE_ANYWHERE One(T value) : __x(encoded(value, XLATE_FP8_CONSTANT(SATFINITE), Format)) {}

  explicit XLATE_ANYWHERE operator float() const { return decoded(__x, Format); }
  explicit XLATE_ANYWHERE operator double() const { return decoded(__x, Format); }
  explicit XLATE_ANYWHERE operator formats::half() const { return bits_as<formats::half>(as_half(__x, Format)); }
  explicit XLATE_ANYWHERE operator formats::bfloat16() const { return formats::bfloat16(decoded(__x, Format)); }
  explicit XLATE_ANYWHERE operator bool() const { return __x & 0x7f; }
  template <class T, require<std::is_integral<T>::value> = 0>
  explicit XLATE_ANYWHERE operator T() const {
    return rounding::to_integer<T>(decoded(__x, Format), rounding::rz);
  }
};

template <Layout Format>
struct Two {
  unsigned short __x;
  Two() = default;
  template <class Pair, class = decltype(Pair::y)>
  explicit XLATE_ANYWHERE Two(Pair pair) : __x(encoded_pair(pair, XLATE_FP8_CONSTANT(SATFINITE), Format)) {}

  explicit XLATE_ANYWHERE operator float2() const { return {decoded(__x, Format), decoded(__x >> 8, Format)}; }
  explicit XLATE_ANYWHERE operator formats::half2() const {
    return bits_as<formats::half2>(as_half(__x, Format) | as_half(__x >> 8, Format) << 16);
  }
};

template <Layout Format>
struct Four {
  unsigned __x;
  Four() = default;
  template <class Pair>
  explicit XLATE_ANYWHERE Four(Pair low, Pair high)
      : __x(Two<Format>(low).__x | unsigned(Two<Format>(high).__x) << 16) {}
  template <class Vector, class Pair = RawPair<decltype(Vector::w)>>
  explicit XLATE_ANYWHERE Four(Vector all) : Four(Pair{all.x, all.y}, Pair{all.z, all.w}) {}

  explicit XLATE_ANYWHERE operator float4() const {
    return {decoded(__x, Format), decoded(__x >> 8, Format), decoded(__x >> 16, Format), decoded(__x >> 24, Format)};
  }
};

}  // namespace fp8
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

#define XLATE_FP8_TYPES(suffix, layout)                                          \
  typedef xlate::fp8::One<XLATE_FP8_CONSTANT(layout)> XLATE_FP8(fp8_##suffix);   \
  typedef xlate::fp8::Two<XLATE_FP8_CONSTANT(layout)> XLATE_FP8(fp8x2_##suffix); \
  typedef xlate::fp8::Four<XLATE_FP8_CONSTANT(layout)> XLATE_FP8(fp8x4_##suffix);
XLATE_FP8_TYPES(e4m3, E4M3)
XLATE_FP8_TYPES(e5m2, E5M2)

#define XLATE_FP8_FROM(word, T, Pair)                                                                        \
  XLATE_ANYWHERE unsigned char XLATE_FP8(cvt_##word##_to_fp8)(T x, xlate::fp8::Saturation saturation,        \
                                                              xlate::fp8::Layout layout) {                   \
    return xlate::fp8::encoded(x, saturation, layout);                                                       \
  }                                                                                                          \
  XLATE_ANYWHERE unsigned short XLATE_FP8(cvt_##word##2_to_fp8x2)(Pair x, xlate::fp8::Saturation saturation, \
                                                                  xlate::fp8::Layout layout) {               \
    return xlate::fp8::encoded_pair(xlate::bits_as<xlate::fp8::RawPair<T>>(x), saturation, layout);          \
  }
XLATE_FP8_FROM(float, float, float2)
XLATE_FP8_FROM(double, double, double2)
XLATE_FP8_FROM(halfraw, xlate::formats::half_raw, xlate::formats::half2_raw)
XLATE_FP8_FROM(bfloat16raw, xlate::formats::bfloat16_raw, xlate::formats::bfloat162_raw)

XLATE_ANYWHERE xlate::formats::half_raw XLATE_FP8(cvt_fp8_to_halfraw)(unsigned char x, xlate::fp8::Layout layout) {
  return xlate::bits_as<xlate::formats::half_raw>(xlate::fp8::as_half(x, layout));
}
XLATE_ANYWHERE xlate::formats::half2_raw XLATE_FP8(cvt_fp8x2_to_halfraw2)(unsigned short x, xlate::fp8::Layout layout) {
  return xlate::bits_as<xlate::formats::half2_raw>(xlate::fp8::as_half(x, layout) | xlate::fp8::as_half(x >> 8, layout)
                                                                                        << 16);
}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_FP8_H
