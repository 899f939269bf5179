// How calls into CUDA's libraries name types and versions.
#ifndef XLATE_EMU_CUDA_LIBRARY_TYPES_H
#define XLATE_EMU_CUDA_LIBRARY_TYPES_H

#include "cuda_runtime.h"

#define XLATE_DATA_TYPE(name, real, complex) CUDA_R_##name = real, CUDA_C_##name = complex,
typedef enum cudaDataType_t {
  // clang-format off
  XLATE_DATA_TYPE(32F, 0, 4) XLATE_DATA_TYPE(64F, 1, 5) XLATE_DATA_TYPE(16F, 2, 6) XLATE_DATA_TYPE(8I, 3, 7)
  XLATE_DATA_TYPE(8U, 8, 9) XLATE_DATA_TYPE(32I, 10, 11) XLATE_DATA_TYPE(32U, 12, 13) XLATE_DATA_TYPE(16BF, 14, 15)
  CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2
  // clang-format on
} cudaDataType;

// cuBLAS's header names these.
typedef enum cudaEmulationStrategy_t { CUDA_EMULATION_STRATEGY_DEFAULT } cudaEmulationStrategy;
typedef int cudaEmulationMantissaControl, cudaEmulationSpecialValuesSupport;

typedef enum libraryPropertyType_t { MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL } libraryPropertyType;

#endif  // XLATE_EMU_CUDA_LIBRARY_TYPES_H
