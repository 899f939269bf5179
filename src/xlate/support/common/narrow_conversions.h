// Conversions to and from the 16-bit floating-point types that name a rounding mode.
#ifndef XLATE_COMMON_NARROW_CONVERSIONS_H
#define XLATE_COMMON_NARROW_CONVERSIONS_H

#include "narrow.h"

#define XLATE_NARROW_MODE(Type, exponent_bits, type, Source, source, as_float, mode)                         \
  XLATE_ANYWHERE Type XLATE_NAME(source##2##type##_##mode)(Source x) {                                       \
    return xlate::bits_as<Type>(xlate::rounding::narrow<exponent_bits>(as_float(x), xlate::rounding::mode)); \
  }
#define XLATE_NARROW_TO(Type, type, Integer, integer, mode)                       \
  XLATE_ANYWHERE Integer XLATE_NAME(type##2##integer##_##mode)(Type x) {          \
    return xlate::rounding::to_integer<Integer>(float(x), xlate::rounding::mode); \
  }
#define XLATE_NARROW_INTEGER(Type, exponent_bits, type, Integer, integer, mode)                 \
  XLATE_NARROW_MODE(Type, exponent_bits, type, Integer, integer, xlate::rounding::sticky, mode) \
  XLATE_NARROW_TO(Type, type, Integer, integer, mode)
#define XLATE_NARROW_CONVERSIONS_IN(Type, exponent_bits, type, mode)            \
  XLATE_NARROW_MODE(Type, exponent_bits, type, float, float, float, mode)       \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, short, short, mode)           \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, unsigned short, ushort, mode) \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, int, int, mode)               \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, unsigned, uint, mode)         \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, long long, ll, mode)          \
  XLATE_NARROW_INTEGER(Type, exponent_bits, type, unsigned long long, ull, mode)

// Conversions between `Type` and float and the integers, in each rounding mode.
#define XLATE_NARROW_CONVERSIONS(Type, exponent_bits, type)  \
  XLATE_NARROW_TO(Type, type, signed char, char, rz)         \
  XLATE_NARROW_TO(Type, type, unsigned char, uchar, rz)      \
  XLATE_NARROW_CONVERSIONS_IN(Type, exponent_bits, type, rn) \
  XLATE_NARROW_CONVERSIONS_IN(Type, exponent_bits, type, rz) \
  XLATE_NARROW_CONVERSIONS_IN(Type, exponent_bits, type, ru) \
  XLATE_NARROW_CONVERSIONS_IN(Type, exponent_bits, type, rd)

#endif  // XLATE_COMMON_NARROW_CONVERSIONS_H
