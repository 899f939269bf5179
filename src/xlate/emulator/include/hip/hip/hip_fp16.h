// The emulator's half precision for HIP. What stands here differs from CUDA as AMD's header does.
#ifndef XLATE_EMU_HIP_HIP_HIP_FP16_H
#define XLATE_EMU_HIP_HIP_HIP_FP16_H

#include "hip_runtime.h"

#ifdef __cplusplus
#include "../../half.h"

namespace xlate {
namespace emu {

inline float clamp_keeping_nan(float x) { return x < 0 ? 0 : x > 1 ? 1 : x; }

}  // namespace emu
}  // namespace xlate

XLATE_NARROW_SATURATED(__half, __half2, xlate::emu::clamp_keeping_nan)
inline __half __hmax(__half a, __half b) { return b != b || a > b ? a : b; }
inline __half __hmin(__half a, __half b) { return a != a || a > b ? b : a; }
XLATE_NARROW_NAN_EXTREMES(__half)
inline bool __hisinf(__half a) { return fabsf(a) == INFINITY; }
inline __half2 __hisnan2(__half2 a) { return {a.x != a.x, a.y != a.y}; }

XLATE_NARROW_TEST(__half, ne, a != b)
XLATE_NARROW_PAIR_TESTS(__half2, ne)
XLATE_NARROW_LANE_TEST(__half2, gt)
// The unordered tests of both lanes are the ordered ones.
#define XLATE_AMD_UNORDERED(name) \
  XLATE_NARROW_LANE_TEST(__half2, name##u) XLATE_NARROW_PAIR_TEST(__half2, name##u, name)
XLATE_AMD_UNORDERED(eq)
XLATE_AMD_UNORDERED(ne)
XLATE_AMD_UNORDERED(lt)
XLATE_AMD_UNORDERED(le)
XLATE_AMD_UNORDERED(gt)
XLATE_AMD_UNORDERED(ge)

// Conversions to and from integers are casts, whatever mode they name.
#define XLATE_AMD_CONVERSION(Integer, integer, mode)                                     \
  inline Integer __half2##integer##_##mode(__half x) { return static_cast<Integer>(x); } \
  inline __half __##integer##2half_##mode(Integer x) { return x; }
#define XLATE_AMD_CONVERSIONS(mode)                                                      \
  XLATE_AMD_CONVERSION(short, short, mode)                                               \
  XLATE_AMD_CONVERSION(unsigned short, ushort, mode)                                     \
  XLATE_AMD_CONVERSION(int, int, mode)                                                   \
  XLATE_AMD_CONVERSION(unsigned, uint, mode)                                             \
  XLATE_AMD_CONVERSION(long long, ll, mode)                                              \
  XLATE_AMD_CONVERSION(unsigned long long, ull, mode)                                    \
  inline __half __float2half_##mode(float x) {                                           \
    return xlate::bits_as<__half>(xlate::rounding::narrow<5>(x, xlate::rounding::mode)); \
  }
XLATE_AMD_CONVERSIONS(rn)
XLATE_AMD_CONVERSIONS(rz)
XLATE_AMD_CONVERSIONS(ru)
XLATE_AMD_CONVERSIONS(rd)
#endif

#endif  // XLATE_EMU_HIP_HIP_HIP_FP16_H
