// Integer intrinsics with CUDA's types.
#ifndef XLATE_HIP_INTEGER_H
#define XLATE_HIP_INTEGER_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/integer.h"

// HIP's __sad overflows, and its __fns is signed.
XLATE_INTRINSIC(unsigned, sad, (int x, int y, unsigned sum), (x, y, sum),
                sum + (x > y ? unsigned(x) - y : unsigned(y) - x))
XLATE_INTRINSIC(unsigned, fns, (unsigned mask, unsigned base, int offset), (mask, base, offset),
                __fns(mask, base, offset))
#endif

#endif  // XLATE_HIP_INTEGER_H
