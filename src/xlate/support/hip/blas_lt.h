// cuBLASLt lets the type of the factors be set again. In hipBLASLt it is fixed when the description is made.
#ifndef XLATE_HIP_BLAS_LT_H
#define XLATE_HIP_BLAS_LT_H

#include "blas.h"

#include <hipblaslt/hipblaslt.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#define XLATE_BLASLT_MATMUL_DESC_SCALE_TYPE CUBLASLT_MATMUL_DESC_SCALE_TYPE
#else
constexpr struct xlate_scale_type {
} XLATE_BLASLT_MATMUL_DESC_SCALE_TYPE{};

inline hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t, xlate_scale_type, const void *type,
                                                       size_t) {
  return *static_cast<const hipDataType *>(type) == HIP_R_32F ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}
#endif

#endif  // XLATE_HIP_BLAS_LT_H
