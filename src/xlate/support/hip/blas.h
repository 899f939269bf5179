// cuBLAS's mixed-precision products also take their compute type as a data type. hipBLAS's do not.
#ifndef XLATE_HIP_BLAS_H
#define XLATE_HIP_BLAS_H

#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#ifndef HIPBLAS_USE_HIP_HALF
#define HIPBLAS_USE_HIP_HALF 1
#endif
#include <hipblas/hipblas.h>

inline hipblasComputeType_t xlate_compute_type(hipblasComputeType_t type) { return type; }
inline hipblasComputeType_t xlate_compute_type(hipDataType type) {
  if (type == HIP_R_16F) return HIPBLAS_COMPUTE_16F;
  if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
  return type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
}

#endif  // XLATE_HIP_BLAS_H
