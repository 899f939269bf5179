// The emulator's bfloat16 for HIP.
#ifndef XLATE_EMU_HIP_HIP_HIP_BF16_H
#define XLATE_EMU_HIP_HIP_HIP_BF16_H

#include "hip_runtime.h"

#include "../../narrow_floats.h"

typedef xlate::emu::NarrowBits<8> __hip_bfloat16_raw;
typedef xlate::emu::NarrowPairBits<8> __hip_bfloat162_raw;
typedef xlate::emu::Narrow<8> __hip_bfloat16;
typedef xlate::emu::NarrowPair<8> __hip_bfloat162;

XLATE_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
inline __hip_bfloat16 __double2bfloat16(double x) { return x; }

// These differ from CUDA's as in AMD's header.
XLATE_NARROW_ARITHMETIC(__hip_bfloat16, __hip_bfloat162, max, , b != b || a > b ? a : b)
XLATE_NARROW_ARITHMETIC(__hip_bfloat16, __hip_bfloat162, min, , b != b || a < b ? a : b)
XLATE_NARROW_TEST(__hip_bfloat16, ne, a != b)
XLATE_NARROW_PAIR_TESTS(__hip_bfloat162, ne)
XLATE_NARROW_PAIR_TEST(__hip_bfloat162, equ, equ)
XLATE_NARROW_PAIR_TEST(__hip_bfloat162, ltu, ltu)
XLATE_NARROW_PAIR_TEST(__hip_bfloat162, leu, leu)
XLATE_NARROW_PAIR_TEST(__hip_bfloat162, gtu, gtu)
XLATE_NARROW_PAIR_TEST(__hip_bfloat162, geu, geu)
inline bool __hbneu2(__hip_bfloat162 a, __hip_bfloat162 b) { return a.x != b.x || a.y != b.y; }
inline __hip_bfloat162 __hgt2(__hip_bfloat162 a, __hip_bfloat162 b) { return {a.x > b.x, 1}; }
inline __hip_bfloat162 __hisnan2(__hip_bfloat162 a) { return {a.x != a.x, 1}; }
inline int __hisinf(__hip_bfloat16 a) { return fabsf(a) == INFINITY; }

#endif  // XLATE_EMU_HIP_HIP_HIP_BF16_H
