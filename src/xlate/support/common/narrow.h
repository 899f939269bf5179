// Rounding to the narrow floating-point formats, such as half (5 exponent bits) and bfloat16 (8).
#ifndef XLATE_COMMON_NARROW_H
#define XLATE_COMMON_NARROW_H

#include "rounding.h"

namespace xlate {
namespace rounding {

// A real in a narrower format, before anything is done about overflow.
struct Narrowed {
  bool is_negative, is_finite, is_nan;
  uint32_t magnitude;  // the exponent and the fraction
};

// A float never becomes a double here, since some devices have none.
template <int ExponentBits, int FractionBits, class Real>
XLATE_ANYWHERE Narrowed narrowed(Real x, Mode mode) {
  const bool single = std::is_same<Real, float>::value;
  typedef typename std::conditional<single, uint32_t, uint64_t>::type Bits;
  const int wide_fraction_bits = single ? 23 : 52, wide_bias = single ? 127 : 1023,
            bias = (1 << (ExponentBits - 1)) - 1;
  const Bits bits = bits_as<Bits>(typename std::conditional<single, float, double>::type(x));
  const Bits leading_one = Bits(1) << wide_fraction_bits, fraction = bits & (leading_one - 1);
  const bool is_negative = bits >> (8 * sizeof(Bits) - 1);
  const int stored = int(bits >> wide_fraction_bits) & (2 * wide_bias + 1);
  if (stored > 2 * wide_bias) return {is_negative, false, fraction != 0, ~0u};

  const int exponent = (stored ? stored : 1) - wide_bias + bias;
  const int lost = exponent >= 1 ? 0 : exponent > -FractionBits - 1 ? 1 - exponent : FractionBits + 2;
  const int dropped = wide_fraction_bits - FractionBits + lost;
  const Bits significand = stored ? fraction | leading_one : fraction;
  const Bits rest = significand & ((Bits(1) << dropped) - 1), midpoint = Bits(1) << (dropped - 1);
  uint32_t magnitude = uint32_t(significand >> dropped) + (exponent > 1 ? (exponent - 1) << FractionBits : 0);
  magnitude +=
      mode == rn ? rest > midpoint || (rest == midpoint && (magnitude & 1)) : mode == (is_negative ? rd : ru) && rest;
  return {is_negative, true, false, magnitude};
}

// The bits of `x` in a 16-bit format.
template <int ExponentBits, class Real>
XLATE_ANYWHERE unsigned short narrow(Real x, Mode mode) {
  if (std::is_same<Real, float>::value && mode == rn) {
    const uint32_t bits = bits_as<uint32_t>(x);
    if (ExponentBits == 8) return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#ifdef XLATE_FOR_GPU
    return bits_as<unsigned short>(_Float16(x));
#endif
  }
  const Narrowed made = narrowed<ExponentBits, 15 - ExponentBits>(x, mode);
  const uint32_t infinity = ((1u << ExponentBits) - 1) << (15 - ExponentBits);
  const bool may_overflow = !made.is_finite || mode == rn || mode == (made.is_negative ? rd : ru);
  const uint32_t magnitude = made.magnitude < infinity ? made.magnitude : infinity - !may_overflow;
  return static_cast<unsigned short>(made.is_nan ? 0x7fff : made.is_negative << 15 | magnitude);
}

// The value of the low bits of a word, in a narrow format. The one with 4 exponent bits has no infinity.
template <int ExponentBits, int FractionBits>
XLATE_ANYWHERE float widened(uint32_t bits) {
  if (ExponentBits == 8) return bits_as<float>(bits << (23 - FractionBits));
  const uint32_t top = (1u << ExponentBits) - 1, bias = top / 2, full = (1u << FractionBits) - 1;
  const uint32_t exponent = bits >> FractionBits & top, fraction = bits & full;
  const bool is_special = exponent == top && (ExponentBits != 4 || fraction == full);
  const float size =
      exponent == 0
          ? float(fraction) * bits_as<float>((128 - bias - FractionBits) << 23)
          : bits_as<float>((is_special ? 255 : exponent + 127 - bias) << 23 | fraction << (23 - FractionBits));
  return bits >> (ExponentBits + FractionBits) & 1 ? -size : size;
}

// The bits of the nearest TensorFloat-32, with ties away from zero.
XLATE_ANYWHERE uint32_t to_tf32(float x) { return (bits_as<uint32_t>(x) + (x == x ? 0x1000 : 0)) & ~0x1fffu; }

// A float that rounds to a 16-bit format just as the integer does: its last bit stands for all that do not fit.
template <class Integer>
XLATE_ANYWHERE float sticky(Integer x) {
  uint64_t magnitude = x > 0 ? uint64_t(x) : 0 - uint64_t(x);
  const uint64_t last = magnitude >> 24 ? 1ull << (40 - __builtin_clzll(magnitude)) : 1;
  if (magnitude & (last - 1)) magnitude = (magnitude & ~(last - 1)) | last;
  return x > 0 || magnitude == 0 ? float(magnitude) : -float(magnitude);
}

// `x` rounded to a whole number and clamped to Integer's range, as a GPU converts. NaN gives `if_nan`.
template <class Integer, class Real>
XLATE_ANYWHERE Integer to_integer(Real x, Mode mode, Integer if_nan) {
  const int bits = 8 * sizeof(Integer) - std::is_signed<Integer>::value;
  const Integer most = Integer(~0ull >> (64 - bits)), least = std::is_signed<Integer>::value ? Integer(-most - 1) : 0;
  x = mode == rn ? rint(x) : mode == rz ? trunc(x) : mode == ru ? ceil(x) : floor(x);
  return x != x ? if_nan : x >= Real(most) ? most : x <= Real(least) ? least : Integer(x);
}

// From any type but double, NaN gives 0, or the top bit alone in a 64-bit integer.
template <class Integer>
XLATE_ANYWHERE Integer to_integer(float x, Mode mode) {
  return to_integer<Integer>(x, mode, Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0));
}

template <class Integer>
XLATE_ANYWHERE Integer to_integer(double x, Mode mode) {
  return to_integer<Integer>(x, mode, Integer(1ull << (8 * sizeof(Integer) - 1)));
}

}  // namespace rounding

namespace narrow {

// Whether `b` is the maximum. A NaN loses to a number, and -0 to +0.
XLATE_ANYWHERE bool yields(float a, float b) { return a != a || a < b || (a == b && bits_as<int>(a) < 0); }

// a * b + c, as a float that rounds to half or bfloat16 just as the exact result does. Only a seeming tie needs care.
XLATE_DEVICE float fused(float a, float b, float c) {
  const float nearest = fmaf(a, b, c);
  if (bits_as<unsigned>(nearest) & 0xfff) return nearest;
  const float down = rounding::fused(a, b, c, rounding::rd), up = rounding::fused(a, b, c, rounding::ru);
  return down == up ? nearest : bits_as<unsigned>(down) & 1 ? down : up;
}

}  // namespace narrow
}  // namespace xlate

#endif  // XLATE_COMMON_NARROW_H
