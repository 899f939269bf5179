// Host versions of the math functions that HIP has for the device alone.
#ifndef XLATE_HIP_HOST_MATH_H
#define XLATE_HIP_HOST_MATH_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#ifndef __NVCC__
#include "../common/cuda_dialect.h"
#include "../common/extra_math.h"
#include "float_math.h"
#endif
#endif

#endif  // XLATE_HIP_HOST_MATH_H
