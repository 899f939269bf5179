// The emulator's bfloat16 for CUDA.
#ifndef XLATE_EMU_CUDA_CUDA_BF16_H
#define XLATE_EMU_CUDA_CUDA_BF16_H

#include "cuda_fp16.h"

#ifdef __cplusplus
typedef xlate::emu::NarrowBits<8> __nv_bfloat16_raw;
typedef xlate::emu::NarrowPairBits<8> __nv_bfloat162_raw;
typedef xlate::emu::Narrow<8> __nv_bfloat16, nv_bfloat16;
typedef xlate::emu::NarrowPair<8> __nv_bfloat162, nv_bfloat162;

XLATE_NARROW_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
XLATE_NARROW_MAKERS(__nv_bfloat16, __nv_bfloat162, bfloat16)
XLATE_NARROW_CUDA_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, 8, bfloat16)
XLATE_NARROW_ATOMICS(__nv_bfloat16, __nv_bfloat162)
inline __nv_bfloat16 __double2bfloat16(double x) { return x; }
#endif

#endif  // XLATE_EMU_CUDA_CUDA_BF16_H
