// libcu++, which ROCm lacks.
#ifndef XLATE_HIP_LIBCU_H
#define XLATE_HIP_LIBCU_H

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

namespace xlate_cuda {
using namespace ::cuda;
}
#define xlate_pipeline_memcpy_async __pipeline_memcpy_async
#define xlate_pipeline_commit __pipeline_commit
#define xlate_pipeline_wait_prior __pipeline_wait_prior
#elif defined(__cplusplus)
#include <hip/hip_runtime.h>

#define XLATE_LIBCU xlate_cuda
#include "../common/cuda_dialect.h"
#include "../common/cuda_atomics.h"
#include "../common/atomic_objects.h"
#include "../common/cuda_utilities.h"
#ifdef __HIPCC__
#include "warp.h"
#include "../common/barrier_objects.h"
#endif
#endif

#endif  // XLATE_HIP_LIBCU_H
