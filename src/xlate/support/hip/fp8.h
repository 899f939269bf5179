// 8-bit floats with NVIDIA's bits. HIP's own differ where they overflow, and MI300 has only the FNUZ formats.
#ifndef XLATE_HIP_FP8_H
#define XLATE_HIP_FP8_H

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda_fp8.h>

#define xlate_saturation_t __nv_saturation_t
#define xlate_fp8_interpretation_t __nv_fp8_interpretation_t
#define xlate_fp8_storage_t __nv_fp8_storage_t
#define xlate_fp8x2_storage_t __nv_fp8x2_storage_t
#define xlate_fp8x4_storage_t __nv_fp8x4_storage_t
#define xlate_fp8_e4m3 __nv_fp8_e4m3
#define xlate_fp8_e5m2 __nv_fp8_e5m2
#define xlate_fp8x2_e4m3 __nv_fp8x2_e4m3
#define xlate_fp8x2_e5m2 __nv_fp8x2_e5m2
#define xlate_fp8x4_e4m3 __nv_fp8x4_e4m3
#define xlate_fp8x4_e5m2 __nv_fp8x4_e5m2
#define xlate_cvt_fp8_to_halfraw __nv_cvt_fp8_to_halfraw
#define xlate_cvt_fp8x2_to_halfraw2 __nv_cvt_fp8x2_to_halfraw2
#define xlate_cvt_float_to_fp8 __nv_cvt_float_to_fp8
#define xlate_cvt_float2_to_fp8x2 __nv_cvt_float2_to_fp8x2
#define xlate_cvt_double_to_fp8 __nv_cvt_double_to_fp8
#define xlate_cvt_double2_to_fp8x2 __nv_cvt_double2_to_fp8x2
#define xlate_cvt_halfraw_to_fp8 __nv_cvt_halfraw_to_fp8
#define xlate_cvt_halfraw2_to_fp8x2 __nv_cvt_halfraw2_to_fp8x2
#define xlate_cvt_bfloat16raw_to_fp8 __nv_cvt_bfloat16raw_to_fp8
#define xlate_cvt_bfloat16raw2_to_fp8x2 __nv_cvt_bfloat16raw2_to_fp8x2
#define XLATE_FP8_NOSAT __NV_NOSAT
#define XLATE_FP8_SATFINITE __NV_SATFINITE
#define XLATE_FP8_E4M3 __NV_E4M3
#define XLATE_FP8_E5M2 __NV_E5M2
#elif defined(__cplusplus)
#include "formats.h"

#define XLATE_FP8(name) xlate_##name
#define XLATE_FP8_CONSTANT(name) XLATE_FP8_##name
#include "../common/cuda_dialect.h"
#include "../common/fp8.h"
#endif

#endif  // XLATE_HIP_FP8_H
