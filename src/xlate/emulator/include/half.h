// Half precision.
#ifndef XLATE_EMU_HALF_H
#define XLATE_EMU_HALF_H

#include "narrow_floats.h"

typedef xlate::emu::NarrowBits<5> __half_raw;
typedef xlate::emu::NarrowPairBits<5> __half2_raw;
typedef xlate::emu::Narrow<5> __half, half;
typedef xlate::emu::NarrowPair<5> __half2, half2;

XLATE_NARROW_FUNCTIONS(__half, __half2, half)
XLATE_NARROW_MAKERS(__half, __half2, half)

#ifndef XLATE_EMU_HIP
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
XLATE_NARROW_CUDA_FUNCTIONS(__half, __half2, 5, half)
XLATE_NARROW_ATOMICS(__half, __half2)
inline __half __double2half(double x) { return x; }
#endif

#endif  // XLATE_EMU_HALF_H
