// The 16-bit floats, under the names that the headers in common/ use.
#ifndef XLATE_HIP_FORMATS_H
#define XLATE_HIP_FORMATS_H

#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

namespace xlate {
namespace formats {
typedef __half half;
typedef __half2 half2;
typedef __half_raw half_raw;
typedef __half2_raw half2_raw;
typedef __hip_bfloat16 bfloat16;
typedef __hip_bfloat16_raw bfloat16_raw;
typedef __hip_bfloat162_raw bfloat162_raw;
}  // namespace formats
}  // namespace xlate

#endif  // XLATE_HIP_FORMATS_H
