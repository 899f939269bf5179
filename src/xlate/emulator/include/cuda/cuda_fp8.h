// The emulator's 8-bit floats for CUDA.
#ifndef XLATE_EMU_CUDA_CUDA_FP8_H
#define XLATE_EMU_CUDA_CUDA_FP8_H

#ifdef __cplusplus
#include "../formats.h"

#define XLATE_FP8(name) __nv_##name
#define XLATE_FP8_CONSTANT(name) __NV_##name
#include "../../../support/common/fp8.h"
#endif

#endif  // XLATE_EMU_CUDA_CUDA_FP8_H
