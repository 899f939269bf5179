// CUDA's overloads of min and max.
#ifndef XLATE_HIP_MINMAX_H
#define XLATE_HIP_MINMAX_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/minmax.h"
#endif

#endif  // XLATE_HIP_MINMAX_H
