// From reals to 64-bit integers. AMD's compiler converts each half of 32 bits by itself, and each half saturates.
#ifndef XLATE_EMU_AMD_DEVICE_CONVERSIONS_H
#define XLATE_EMU_AMD_DEVICE_CONVERSIONS_H

#include <limits>

namespace xlate::emu::amd {

template <class Integer>
Integer saturated(double x) {
  using Limits = std::numeric_limits<Integer>;
  return x != x ? 0 : x <= Limits::min() ? Limits::min() : x >= Limits::max() ? Limits::max() : Integer(x);
}

template <class High, class Real>
uint64_t by_halves(Real x) {
  const Real whole = __builtin_elementwise_trunc(x), high = __builtin_elementwise_floor(whole * Real(0x1p-32));
  const Real low = __builtin_elementwise_fma(high, Real(-0x1p32), whole);
  return uint64_t(saturated<High>(high)) << 32 | saturated<uint32_t>(low);
}

XLATE_DEFINE(uint64_t, unsigned_of_float, "fptoui.float", (float x)) { return by_halves<uint32_t>(x); }
XLATE_DEFINE(uint64_t, unsigned_of_double, "fptoui.double", (double x)) { return by_halves<uint32_t>(x); }
XLATE_DEFINE(uint64_t, signed_of_double, "fptosi.double", (double x)) { return by_halves<int32_t>(x); }
XLATE_DEFINE(uint64_t, signed_of_float, "fptosi.float", (float x)) {
  const uint64_t magnitude = by_halves<uint32_t>(__builtin_fabsf(x));
  return __builtin_signbit(x) ? -magnitude : magnitude;
}

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_CONVERSIONS_H
