// Loads and stores with a cache hint.
#ifndef XLATE_HIP_MEMORY_H
#define XLATE_HIP_MEMORY_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/memory.h"
#endif

#endif  // XLATE_HIP_MEMORY_H
