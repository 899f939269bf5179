// The emulator's CUDA driver API.
#ifndef XLATE_EMU_CUDA_CUDA_H
#define XLATE_EMU_CUDA_CUDA_H

#include "cuda_runtime.h"

#define CUDA_VERSION 13000
#ifdef __cplusplus
extern "C++" {
#include "../api_modules.h"
}
#endif

#endif  // XLATE_EMU_CUDA_CUDA_H
