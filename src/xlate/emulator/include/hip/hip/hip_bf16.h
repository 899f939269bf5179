// The emulator's bfloat16 for HIP.
#ifndef XLATE_EMU_HIP_HIP_HIP_BF16_H
#define XLATE_EMU_HIP_HIP_HIP_BF16_H

#include "hip_runtime.h"

#include "../../narrow_floats.h"

typedef xlate::emu::NarrowBits<8> __hip_bfloat16_raw;
typedef xlate::emu::Narrow<8> __hip_bfloat16;
typedef xlate::emu::NarrowPair<8> __hip_bfloat162;

XLATE_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
inline __hip_bfloat16 __double2bfloat16(double x) { return x; }

#endif  // XLATE_EMU_HIP_HIP_HIP_BF16_H
