// Stopping and pausing a thread.
#ifndef XLATE_HIP_CONTROL_H
#define XLATE_HIP_CONTROL_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

#ifdef __NVCC__
XLATE_DEVICE void xlate_trap() { __trap(); }
#define xlate_nanosleep __nanosleep
#else
XLATE_DEVICE void xlate_trap() { __builtin_trap(); }
// CUDA promises a pause of between none and twice the time asked for.
XLATE_DEVICE void xlate_nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }
#endif
#endif

#endif  // XLATE_HIP_CONTROL_H
