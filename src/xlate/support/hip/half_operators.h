// CUDA's comparisons of halves. AMD's `a <= b` is `!(b < a)`, which holds for a NaN, and for a pair if one lane holds.
#ifndef XLATE_HIP_HALF_OPERATORS_H
#define XLATE_HIP_HALF_OPERATORS_H

#if (defined(__HIPCC__) || defined(__CUDACC__)) && !defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>

#include "preferred.h"

#define XLATE_HALF_COMPARISON(op)                                                                 \
  __host__ __device__ inline bool XLATE_PREFERRED operator op(const __half &a, const __half &b) { \
    return float(a) op float(b);                                                                  \
  }
#define XLATE_PAIR_COMPARISON(Pair, op)                                                       \
  __host__ __device__ inline bool XLATE_PREFERRED operator op(const Pair &a, const Pair &b) { \
    return __low2float(a) op __low2float(b) && __high2float(a) op __high2float(b);            \
  }

#ifndef __HIP_NO_HALF_OPERATORS__
XLATE_HALF_COMPARISON(<=)
XLATE_HALF_COMPARISON(>=)
XLATE_PAIR_COMPARISON(__half2, !=)
XLATE_PAIR_COMPARISON(__half2, <=)
XLATE_PAIR_COMPARISON(__half2, >=)
#endif
#endif

#endif  // XLATE_HIP_HALF_OPERATORS_H
