// The fast approximations whose HIP namesakes take subnormal arguments or results for zero.
#ifndef XLATE_HIP_FAST_MATH_H
#define XLATE_HIP_FAST_MATH_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

// exp2f and log2f are the same instructions, with a scaling for subnormal numbers.
XLATE_INTRINSIC(float, expf, (float x), (x), exp2f(x * 1.442695041f))
XLATE_INTRINSIC(float, exp10f, (float x), (x), exp2f(x * 3.321928095f))
XLATE_INTRINSIC(float, log2f, (float x), (x), log2f(x))
#endif

#endif  // XLATE_HIP_FAST_MATH_H
