// CUDA's comparisons of pairs of bfloat16. AMD's order them by the first lane of the left operand alone.
#ifndef XLATE_HIP_BF16_OPERATORS_H
#define XLATE_HIP_BF16_OPERATORS_H

#if (defined(__HIPCC__) || defined(__CUDACC__)) && !defined(__HIP_PLATFORM_NVIDIA__)
#include "half_operators.h"

#include <hip/hip_bf16.h>

XLATE_PAIR_COMPARISON(__hip_bfloat162, !=)
XLATE_PAIR_COMPARISON(__hip_bfloat162, <)
XLATE_PAIR_COMPARISON(__hip_bfloat162, <=)
XLATE_PAIR_COMPARISON(__hip_bfloat162, >)
XLATE_PAIR_COMPARISON(__hip_bfloat162, >=)
#endif

#endif  // XLATE_HIP_BF16_OPERATORS_H
