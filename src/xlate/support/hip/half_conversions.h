// Conversions to and from half that name a rounding mode. HIP's truncate or round to nearest, whatever their names say.
#ifndef XLATE_HIP_HALF_CONVERSIONS_H
#define XLATE_HIP_HALF_CONVERSIONS_H

#if defined(__cplusplus) && \
    (defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIPCC__) || defined(__CUDACC__))
#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow_conversions.h"

XLATE_NARROW_CONVERSIONS(__half, 5, half)

XLATE_ANYWHERE __half xlate_double2half(double x) {
  return xlate::bits_as<__half>(xlate::rounding::narrow<5>(x, xlate::rounding::rn));
}
#endif

#endif  // XLATE_HIP_HALF_CONVERSIONS_H
