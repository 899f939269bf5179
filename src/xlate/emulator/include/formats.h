// CUDA's 16-bit floats, under the names that the headers in support/common/ use.
#ifndef XLATE_EMU_FORMATS_H
#define XLATE_EMU_FORMATS_H

#include "cuda/cuda_bf16.h"

namespace xlate {
namespace formats {
typedef __half half;
typedef __half2 half2;
typedef __half_raw half_raw;
typedef __half2_raw half2_raw;
typedef __nv_bfloat16 bfloat16;
typedef __nv_bfloat16_raw bfloat16_raw;
typedef __nv_bfloat162_raw bfloat162_raw;
}  // namespace formats
}  // namespace xlate

#endif  // XLATE_EMU_FORMATS_H
