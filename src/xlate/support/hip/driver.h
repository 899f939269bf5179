// The driver's calls that HIP lacks.
#ifndef XLATE_HIP_DRIVER_H
#define XLATE_HIP_DRIVER_H

#include <hip/hip_runtime_api.h>

// HIP has none of what this can ask of a context.
struct xlate_CtxCreateParams {};

inline hipError_t xlate_MemcpyAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync((void *)to, (const void *)from, bytes, hipMemcpyDefault, stream);
}
inline hipError_t xlate_Memcpy(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy((void *)to, (const void *)from, bytes, hipMemcpyDefault);
}

// A hint, for a cache that AMD's GPUs do not share with local memory.
inline hipError_t xlate_FuncSetCacheConfig(hipFunction_t, hipFuncCache_t) { return hipSuccess; }

#define XLATE_OLD_LAUNCH(name) xlate_##name
#define XLATE_LAUNCH_PARAMETER(name) HIP_LAUNCH_PARAM_##name
#define XLATE_MODULE_LAUNCH hipModuleLaunchKernel
#include "../common/old_launches.h"

#endif  // XLATE_HIP_DRIVER_H
