// PTX's carry flag, for a program that passes it between functions. A thread has no storage that outlives a call, so
// each has a byte of shared memory. Once the calls are inlined, a chain reads the flag from a register.
#ifndef XLATE_HIP_CARRY_H
#define XLATE_HIP_CARRY_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

namespace xlate {
namespace ptx {

__device__ inline bool &carry() {
  __shared__ bool flags[1024];
  return flags[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
}

}  // namespace ptx
}  // namespace xlate
#endif

#endif  // XLATE_HIP_CARRY_H
