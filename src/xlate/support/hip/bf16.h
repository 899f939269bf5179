// The bfloat16 conversions that HIP lacks.
#ifndef XLATE_HIP_BF16_H
#define XLATE_HIP_BF16_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow_conversions.h"

XLATE_NARROW_CONVERSIONS(__hip_bfloat16, 8, bfloat16)

XLATE_ANYWHERE __hip_bfloat162 xlate_make_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) {
  return __hip_bfloat162(low, high);
}
XLATE_ANYWHERE __hip_bfloat162 xlate_floats2bfloat162_rn(float low, float high) {
  return __float22bfloat162_rn(make_float2(low, high));
}
XLATE_ANYWHERE __hip_bfloat162 xlate_float2bfloat162_rn(float both) { return xlate_floats2bfloat162_rn(both, both); }
#endif

#endif  // XLATE_HIP_BF16_H
