// cuBLAS's modes allow or forbid a lower precision. rocBLAS refuses them, and always uses the full one.
#ifndef XLATE_HIP_BLAS_H
#define XLATE_HIP_BLAS_H

#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#ifndef HIPBLAS_USE_HIP_HALF
#define HIPBLAS_USE_HIP_HALF 1
#endif
#include <hipblas/hipblas.h>

#ifdef __HIP_PLATFORM_NVIDIA__
static inline hipblasMath_t xlate_math_mode(hipblasMath_t mode) { return mode; }
static inline hipblasComputeType_t xlate_compute_type(hipblasComputeType_t type) { return type; }
#else
static inline hipblasMath_t xlate_math_mode(hipblasMath_t mode) {
  (void)mode;
  return HIPBLAS_DEFAULT_MATH;
}
static inline hipblasComputeType_t xlate_compute_type(hipblasComputeType_t type) {
  switch (type) {
    case HIPBLAS_COMPUTE_16F_PEDANTIC:
      return HIPBLAS_COMPUTE_16F;
    case HIPBLAS_COMPUTE_32F_PEDANTIC:
    case HIPBLAS_COMPUTE_32F_FAST_16F:
    case HIPBLAS_COMPUTE_32F_FAST_16BF:
    case HIPBLAS_COMPUTE_32F_FAST_TF32:
      return HIPBLAS_COMPUTE_32F;
    case HIPBLAS_COMPUTE_64F_PEDANTIC:
      return HIPBLAS_COMPUTE_64F;
    case HIPBLAS_COMPUTE_32I_PEDANTIC:
      return HIPBLAS_COMPUTE_32I;
    default:
      return type;
  }
}
#endif

#ifdef __cplusplus
// In C++, cuBLAS's mixed-precision products also take their compute type as a data type.
static inline hipblasComputeType_t xlate_compute_type(hipDataType type) {
  if (type == HIP_R_16F) return HIPBLAS_COMPUTE_16F;
  if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
  return type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
}
#endif

#endif  // XLATE_HIP_BLAS_H
