// Operands for casts to and from half and bfloat16.
#ifndef XLATE_HIP_CASTS_H
#define XLATE_HIP_CASTS_H

#if defined(__cplusplus) && \
    (defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIPCC__) || defined(__CUDACC__))
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow_casts.h"
#endif

#endif  // XLATE_HIP_CASTS_H
