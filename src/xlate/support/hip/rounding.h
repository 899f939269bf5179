// Arithmetic with a named rounding mode. HIP lacks the directed modes, and fuses or approximates the others.
#ifndef XLATE_HIP_ROUNDING_H
#define XLATE_HIP_ROUNDING_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/rounded_math.h"
#endif

#endif  // XLATE_HIP_ROUNDING_H
