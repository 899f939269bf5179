// Helpers for translated inline PTX.
#ifndef XLATE_HIP_PTX_H
#define XLATE_HIP_PTX_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "address_spaces.h"
#include "warp.h"
#include "control.h"
#include "../common/cuda_dialect.h"
#include "../common/ptx.h"
#endif

#endif  // XLATE_HIP_PTX_H
