// Integer intrinsics with CUDA's types.
#ifndef XLATE_HIP_INTEGER_H
#define XLATE_HIP_INTEGER_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/integer.h"
#endif

#endif  // XLATE_HIP_INTEGER_H
