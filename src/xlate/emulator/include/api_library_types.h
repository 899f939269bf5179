// How calls into libraries name types and versions.
#ifndef XLATE_EMU_API_LIBRARY_TYPES_H
#define XLATE_EMU_API_LIBRARY_TYPES_H

#include "spelling.h"

#define XLATE_DATA_TYPE(name, real, complex) \
  XL_OR(CUDA_R_##name, HIP_R_##name) = real, XL_OR(CUDA_C_##name, HIP_C_##name) = complex,
typedef enum XL_OR(cudaDataType_t, hipDataType) {
  // clang-format off
  XLATE_DATA_TYPE(32F, 0, 4) XLATE_DATA_TYPE(64F, 1, 5) XLATE_DATA_TYPE(16F, 2, 6) XLATE_DATA_TYPE(8I, 3, 7)
  XLATE_DATA_TYPE(8U, 8, 9) XLATE_DATA_TYPE(32I, 10, 11) XLATE_DATA_TYPE(32U, 12, 13) XLATE_DATA_TYPE(16BF, 14, 15)
  // clang-format on
} XL_(DataType);

#ifdef XLATE_EMU_HIP
typedef enum hipLibraryPropertyType {
  HIP_LIBRARY_MAJOR_VERSION,
  HIP_LIBRARY_MINOR_VERSION,
  HIP_LIBRARY_PATCH_LEVEL
} hipLibraryPropertyType;
#else
typedef enum cudaDataType_t cudaDataType_t;  // for C
typedef enum libraryPropertyType_t { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;
// cuBLAS's header names these.
typedef int cudaEmulationStrategy_t, cudaEmulationStrategy, cudaEmulationMantissaControl,
    cudaEmulationSpecialValuesSupport;
#endif

#endif  // XLATE_EMU_API_LIBRARY_TYPES_H
