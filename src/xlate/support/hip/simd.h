// CUDA's SIMD and dot-product intrinsics, which HIP lacks.
#ifndef XLATE_HIP_SIMD_H
#define XLATE_HIP_SIMD_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/simd.h"
#endif

#endif  // XLATE_HIP_SIMD_H
