// Floating-point instructions. Where the hardware approximates, these are as accurate as the C library.
#ifndef XLATE_EMU_AMD_DEVICE_REALS_H
#define XLATE_EMU_AMD_DEVICE_REALS_H

#include <cfenv>
#include <cmath>

#include "../runtime/dispatch.h"

namespace xlate::emu::amd {

// The transcendental unit takes a subnormal float for zero, and gives none.
inline float flushed(float x) { return std::fabs(x) < 0x1p-126f ? std::copysign(0.0f, x) : x; }

XLATE_DEFINE(float, rcp, "amdgcn.rcp.f32", (float x)) { return flushed(1 / flushed(x)); }
XLATE_DEFINE(float, rsq, "amdgcn.rsq.f32", (float x)) { return 1 / std::sqrt(double(flushed(x))); }
XLATE_DEFINE(float, sqrt, "amdgcn.sqrt.f32", (float x)) { return std::sqrt(flushed(x)); }
XLATE_DEFINE(float, log, "amdgcn.log.f32", (float x)) { return std::log2(flushed(x)); }
XLATE_DEFINE(float, exp2, "amdgcn.exp2.f32", (float x)) { return flushed(std::exp2(x)); }
XLATE_DEFINE(double, rcp, "amdgcn.rcp.f64", (double x)) { return 1 / x; }
XLATE_DEFINE(double, rsq, "amdgcn.rsq.f64", (double x)) { return 1 / std::sqrt(x); }
XLATE_DEFINE(double, sqrt, "amdgcn.sqrt.f64", (double x)) { return std::sqrt(x); }
XLATE_DEFINE(_Float16, rcp, "amdgcn.rcp.f16", (_Float16 x)) { return 1 / float(x); }
XLATE_DEFINE(_Float16, rsq, "amdgcn.rsq.f16", (_Float16 x)) { return 1 / std::sqrt(float(x)); }

// The instructions take turns, not radians, so a native sine first rounds its argument to those.
inline double radians(float turns) { return 2 * M_PI * (double(turns) - std::trunc(turns)); }
XLATE_DEFINE(float, sine_of_turns, "amdgcn.sin.f32", (float turns)) { return std::sin(radians(turns)); }
XLATE_DEFINE(float, cosine_of_turns, "amdgcn.cos.f32", (float turns)) { return std::cos(radians(turns)); }
XLATE_DEFINE(float, native_sine, "sin.f32", (float x)) { return sine_of_turns(x * float(0.5 / M_PI)); }
XLATE_DEFINE(float, native_cosine, "cos.f32", (float x)) { return cosine_of_turns(x * float(0.5 / M_PI)); }

// x86 would round twice, by way of a float.
XLATE_DEFINE(_Float16, fma, "fma.f16", (_Float16 a, _Float16 b, _Float16 c)) {
  return double(a) * double(b) + double(c);
}

XLATE_DEFINE(float, median, "amdgcn.fmed3.f32", (float a, float b, float c)) {
  if (a != a || b != b || c != c) return std::fmin(std::fmin(a, b), c);
  return std::fmax(std::fmin(a, b), std::fmin(std::fmax(a, b), c));
}

template <class Real>
Real fraction(Real x) {
  const Real rest = x - std::floor(x);
  return rest >= 1 ? std::nextafter(Real(1), Real(0)) : rest;
}
XLATE_DEFINE(float, fract, "amdgcn.fract.f32", (float x)) { return fraction(x); }
XLATE_DEFINE(double, fract, "amdgcn.fract.f64", (double x)) { return fraction(x); }

typedef _Float16 Half2 __attribute__((ext_vector_type(2)));
XLATE_DEFINE(float, dot2, "amdgcn.fdot2", (Half2 a, Half2 b, float sum, bool clamps)) {
  const float result = double(a.x) * double(b.x) + double(a.y) * double(b.y) + sum;
  return clamps ? std::fmin(std::fmax(result, 0.0f), 1.0f) : result;
}

// The 53 bits of 2/pi that matter in one of the steps by which AMD's library reduces a large angle.
XLATE_DEFINE(double, bits_of_two_over_pi, "amdgcn.trig.preop.f64", (double x, unsigned step)) {
  static const uint64_t words[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                   0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                   0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                   0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                   0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab, 0xf0cfbc209af4361d};
  const int exponent = __builtin_bit_cast(uint64_t, x) >> 52 & 2047;
  const int skipped = 53 * (step & 31) + (exponent > 1077 ? exponent - 1077 : 0);
  const auto word = [](unsigned at) { return at < sizeof words / 8 ? words[at] : 0; };
  const __uint128_t both = __uint128_t(word(skipped / 64)) << 64 | word(skipped / 64 + 1);
  return std::ldexp(double(uint64_t(both << skipped % 64 >> 75)), (exponent >= 1968 ? 128 : 0) - 53 - skipped);
}

// AMD's library sets a field of the register MODE around each operation that rounds otherwise than to the nearest.
XLATE_DEFINE(void, set_register, "amdgcn.s.setreg", (unsigned field, unsigned value)) {
  constexpr unsigned rounding_of_floats = 0x801, rounding_of_others = 0x881;
  constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  if (field != rounding_of_floats && field != rounding_of_others) lacks("llvm.amdgcn.s.setreg for this register");
  std::fesetround(modes[value & 3]);
}

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_REALS_H
