// What CUDA 13 took out of the runtime, in terms of what every version since 11 has.
#ifndef XLATE_CUDA_REMOVED_H
#define XLATE_CUDA_REMOVED_H

#include <cuda_runtime_api.h>

#if CUDART_VERSION < 13000
#define xlate_device_properties cudaDeviceProp
#define xlate_get_device_properties cudaGetDeviceProperties
#define xlate_mem_advise cudaMemAdvise
#define xlate_mem_prefetch_async cudaMemPrefetchAsync
#else
struct xlate_device_properties : cudaDeviceProp {
  int clockRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, deviceOverlap, maxTexture1DLinear,
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};

inline cudaError_t xlate_get_device_properties(xlate_device_properties *found, int device) {
  *found = xlate_device_properties();
  const cudaError_t status = cudaGetDeviceProperties(found, device);
  if (status != cudaSuccess) return status;
  cudaDeviceGetAttribute(&found->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&found->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&found->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&found->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  cudaDeviceGetAttribute(&found->singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
  found->deviceOverlap = found->asyncEngineCount > 0;
  found->maxTexture1DLinear = 1 << 27;  // what every GPU has
  return status;
}

inline cudaMemLocation xlate_location(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
inline cudaMemLocation xlate_location(cudaMemLocation location) { return location; }

template <class Place>
cudaError_t xlate_mem_advise(const void *memory, size_t bytes, cudaMemoryAdvise advice, Place place) {
  return cudaMemAdvise(memory, bytes, advice, xlate_location(place));
}
inline cudaError_t xlate_mem_prefetch_async(const void *memory, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, xlate_location(device), 0, stream);
}
inline cudaError_t xlate_mem_prefetch_async(const void *memory, size_t bytes, cudaMemLocation to, unsigned flags,
                                            cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, to, flags, stream);
}
#endif

#endif  // XLATE_CUDA_REMOVED_H
