// The conversions with a rounding mode that CUDA and HIP both have, for targets that have none.
#ifndef XLATE_COMMON_CONVERSIONS_H
#define XLATE_COMMON_CONVERSIONS_H

#include "narrow.h"

namespace xlate {
namespace rounding {

template <class Real, class From>
XLATE_DEVICE Real to_real(From x, Mode mode) {
  const Real nearest = Real(x);
  if (mode == rn) return nearest;
  // An integer may round up to a value that its own type cannot hold.
  const int bits = 8 * sizeof(From) - std::is_signed<From>::value;
  const bool beyond = std::is_integral<From>::value && nearest >= 2 * Real(1ull << (bits - 1));
  return adjust(nearest, beyond ? -1 : (x > From(nearest)) - (x < From(nearest)), mode);
}

}  // namespace rounding
}  // namespace xlate

XLATE_BEGIN_INTRINSICS

#define XLATE_CONVERSIONS_WITH(Real, Integer, name, mode)                  \
  XLATE_DEVICE Integer XLATE_BUILTIN(Real##2##name##_##mode)(Real x) {     \
    XLATE_TRY_LIBDEVICE(Integer, Real##2##name##_##mode, x);               \
    return xlate::rounding::to_integer<Integer>(x, xlate::rounding::mode); \
  }                                                                        \
  XLATE_DEVICE Real XLATE_BUILTIN(name##2##Real##_##mode)(Integer x) {     \
    XLATE_TRY_LIBDEVICE(Real, name##2##Real##_##mode, x);                  \
    return xlate::rounding::to_real<Real>(x, xlate::rounding::mode);       \
  }
#define XLATE_CONVERSIONS_OF(Real, mode)             \
  XLATE_CONVERSIONS_WITH(Real, int, int, mode)       \
  XLATE_CONVERSIONS_WITH(Real, unsigned, uint, mode) \
  XLATE_CONVERSIONS_WITH(Real, long long, ll, mode)  \
  XLATE_CONVERSIONS_WITH(Real, unsigned long long, ull, mode)
#define XLATE_CONVERSIONS(mode)                                       \
  XLATE_CONVERSIONS_OF(float, mode)                                   \
  XLATE_CONVERSIONS_OF(double, mode)                                  \
  XLATE_DEVICE float XLATE_BUILTIN(double2float_##mode)(double x) {   \
    XLATE_TRY_LIBDEVICE(float, double2float_##mode, x);               \
    return xlate::rounding::to_real<float>(x, xlate::rounding::mode); \
  }
XLATE_CONVERSIONS(rn)
XLATE_CONVERSIONS(rz)
XLATE_CONVERSIONS(ru)
XLATE_CONVERSIONS(rd)

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_CONVERSIONS_H
