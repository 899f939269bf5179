// Operands for casts to and from half and bfloat16, with which the casts give what CUDA's do.
#ifndef XLATE_COMMON_NARROW_CASTS_H
#define XLATE_COMMON_NARROW_CASTS_H

#include "narrow.h"

namespace xlate {
namespace narrow {

struct saturating_value {
  float value;
  template <class Integer, require<std::is_integral<Integer>::value> = 0>
  XLATE_ANYWHERE explicit operator Integer() const {
    return rounding::to_integer<Integer>(value, rounding::rz);
  }
};

template <class T>
using is_short_real =
    std::integral_constant<bool, std::is_class<T>::value && sizeof(T) == 2 && std::is_constructible<float, T>::value>;

}  // namespace narrow
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

// Cast to an integer, a half or a bfloat16 stops at the ends of that type's range. Other types pass unchanged.
template <class T, xlate::require<xlate::narrow::is_short_real<T>::value> = 0>
XLATE_ANYWHERE xlate::narrow::saturating_value XLATE_NAME(saturating)(T x) {
  return {float(x)};
}
template <class T, xlate::require<!xlate::narrow::is_short_real<T>::value> = 0>
XLATE_ANYWHERE T XLATE_NAME(saturating)(T x) {
  return x;
}

// A float that rounds to a half or a bfloat16 just as `x` does. The nearest float may be a tie where `x` is none.
template <class T, xlate::require<std::is_integral<T>::value> = 0>
XLATE_ANYWHERE float XLATE_NAME(rounding_once)(T x) {
  return xlate::rounding::sticky(x);
}
template <class T, xlate::require<!std::is_integral<T>::value> = 0>
XLATE_ANYWHERE float XLATE_NAME(rounding_once)(T x) {
  const float nearest = float(x);
  if (!(nearest < x || nearest > x)) return nearest;
  const bool outward = x > 0 ? nearest > x : nearest < x;
  return xlate::bits_as<float>((xlate::bits_as<uint32_t>(nearest) - outward) | 1);
}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_NARROW_CASTS_H
