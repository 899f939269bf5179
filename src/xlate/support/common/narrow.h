// Rounding to the 16-bit floating-point formats: half (5 exponent bits) and bfloat16 (8).
#ifndef XLATE_COMMON_NARROW_H
#define XLATE_COMMON_NARROW_H

#include "rounding.h"

namespace xlate {
namespace rounding {

template <int ExponentBits>
XLATE_ANYWHERE unsigned short narrow(double x, Mode mode) {
  const int fraction_bits = 15 - ExponentBits, bias = (1 << (ExponentBits - 1)) - 1;
  const uint64_t infinity = ((1u << ExponentBits) - 1) << fraction_bits, bits = bits_as<uint64_t>(x);
  const unsigned sign = unsigned(bits >> 63) << 15;
  const int exponent = int(bits >> 52 & 0x7ff) - 1023 + bias;
  if (x != x) return 0x7fff;
  if (x == 0 || (bits << 1) == 0xffeull << 52) return static_cast<unsigned short>(sign | (x == 0 ? 0 : infinity));

  const int dropped = 52 - fraction_bits + (exponent >= 1 ? 0 : exponent > -12 ? 1 - exponent : 13);
  const uint64_t significand = (bits & ((1ull << 52) - 1)) | 1ull << 52;
  const uint64_t rest = significand & ((1ull << dropped) - 1), midpoint = 1ull << (dropped - 1);
  const bool outward = mode == (sign ? rd : ru);
  uint64_t magnitude = (significand >> dropped) + (exponent > 1 ? uint64_t(exponent - 1) << fraction_bits : 0);
  magnitude += mode == rn ? rest > midpoint || (rest == midpoint && (magnitude & 1)) : outward && rest;
  if (magnitude >= infinity) magnitude = mode == rn || outward ? infinity : infinity - 1;
  return static_cast<unsigned short>(sign | magnitude);
}

// A double that rounds to a narrower format just as the integer does.
template <class Integer>
XLATE_ANYWHERE double sticky(Integer x) {
  uint64_t magnitude = x > 0 ? uint64_t(x) : 0 - uint64_t(x);
  if (magnitude >> 53) magnitude = (magnitude & ~0xfffull) | (magnitude & 0xfff ? 0x800 : 0);
  return x > 0 || magnitude == 0 ? double(magnitude) : -double(magnitude);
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
}  // namespace xlate

#endif  // XLATE_COMMON_NARROW_H
