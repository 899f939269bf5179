// The emulator's warp matrix functions for CUDA.
#ifndef XLATE_EMU_CUDA_MMA_H
#define XLATE_EMU_CUDA_MMA_H

#include "../formats.h"

#ifdef XLATE_EMU_LOWERING
#define XLATE_NVCUDA nvcuda
#include "../../../support/common/wmma.h"
#endif

#endif  // XLATE_EMU_CUDA_MMA_H
