// Rounding to the 16-bit floating-point formats: half (5 exponent bits) and bfloat16 (8).
#ifndef XLATE_COMMON_NARROW_H
#define XLATE_COMMON_NARROW_H

#include "rounding.h"

namespace xlate {
namespace rounding {

// A float never becomes a double here, since some devices have none.
template <int ExponentBits, class Real>
XLATE_ANYWHERE unsigned short narrow(Real x, Mode mode) {
  const bool single = std::is_same<Real, float>::value;
  typedef typename std::conditional<single, uint32_t, uint64_t>::type Bits;
  const int wide_fraction_bits = single ? 23 : 52, wide_bias = single ? 127 : 1023;
  const int fraction_bits = 15 - ExponentBits, bias = (1 << (ExponentBits - 1)) - 1;
  const Bits bits = bits_as<Bits>(typename std::conditional<single, float, double>::type(x));
  const Bits infinity = ((1u << ExponentBits) - 1) << fraction_bits, leading_one = Bits(1) << wide_fraction_bits;
  const Bits fraction = bits & (leading_one - 1);
  const unsigned sign = unsigned(bits >> (8 * sizeof(Bits) - 1)) << 15;
  const int stored = int(bits >> wide_fraction_bits) & (2 * wide_bias + 1);
  if (stored > 2 * wide_bias) return static_cast<unsigned short>(fraction ? 0x7fff : sign | infinity);

  const int exponent = (stored ? stored : 1) - wide_bias + bias;
  const int dropped = wide_fraction_bits - fraction_bits + (exponent >= 1 ? 0 : exponent > -12 ? 1 - exponent : 13);
  const Bits significand = stored ? fraction | leading_one : fraction;
  const Bits rest = significand & ((Bits(1) << dropped) - 1), midpoint = Bits(1) << (dropped - 1);
  const bool outward = mode == (sign ? rd : ru);
  Bits magnitude = (significand >> dropped) + (exponent > 1 ? Bits(exponent - 1) << fraction_bits : 0);
  magnitude += mode == rn ? rest > midpoint || (rest == midpoint && (magnitude & 1)) : outward && rest;
  if (magnitude >= infinity) magnitude = mode == rn || outward ? infinity : infinity - 1;
  return static_cast<unsigned short>(sign | magnitude);
}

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
