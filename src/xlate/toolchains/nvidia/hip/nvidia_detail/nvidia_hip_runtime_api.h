// Found before HIP's own header of this name. HIP before 7 was written for CUDA 12; this gives it back, for as
// long as it is being read, what CUDA 13 removed or changed.
#ifndef XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_API_H
#define XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_API_H

// The original need not have included this header, whose parameters named N do not survive a -DN.
#pragma push_macro("N")
#undef N
#include <cuda.h>
#pragma pop_macro("N")

#include <cuda_runtime_api.h>
#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
#define hipGetDeviceProperties xlate_hip5_get_properties
#endif

#if CUDART_VERSION < 13000 || HIP_VERSION_MAJOR >= 7 || !defined(__cplusplus)
#include_next <hip/nvidia_detail/nvidia_hip_runtime_api.h>
#else
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>

// support/cuda/removed.h does the like, and cannot serve here: a port may have its own, translated copy of that.
struct xlate_cuda12_properties : cudaDeviceProp {
  int clockRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, cooperativeMultiDeviceLaunch, deviceOverlap,
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio;
};

inline cudaError_t xlate_cuda12_get_properties(xlate_cuda12_properties *properties, int device) {
  *properties = xlate_cuda12_properties();
  const cudaError_t status = cudaGetDeviceProperties(properties, device);
  if (status != cudaSuccess) return status;
  cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  properties->deviceOverlap = properties->asyncEngineCount > 0;
  return status;
}

inline cudaMemLocation xlate_cuda12_location(int device) {
  cudaMemLocation location = {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return location;
}

#pragma push_macro("cuCtxCreate")
#pragma push_macro("cudaGetDeviceProperties")
#undef cuCtxCreate
#undef cudaGetDeviceProperties
#define cudaDeviceProp xlate_cuda12_properties
#define cudaGetDeviceProperties xlate_cuda12_get_properties
#define cuCtxCreate(context, flags, device) cuCtxCreate_v4(context, nullptr, flags, device)
#define cudaMemAdvise(memory, bytes, advice, device) cudaMemAdvise(memory, bytes, advice, xlate_cuda12_location(device))
#define cudaMemPrefetchAsync(memory, bytes, device, stream) \
  cudaMemPrefetchAsync(memory, bytes, xlate_cuda12_location(device), 0, stream)
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaGraphAddDependencies(graph, from, to, count) cudaGraphAddDependencies(graph, from, to, nullptr, count)
#define cudaGraphRemoveDependencies(graph, from, to, count) cudaGraphRemoveDependencies(graph, from, to, nullptr, count)
#define cudaGraphGetEdges(graph, from, to, count) cudaGraphGetEdges(graph, from, to, nullptr, count)
#define cudaGraphNodeGetDependencies(node, nodes, count) cudaGraphNodeGetDependencies(node, nodes, nullptr, count)
#define cudaGraphNodeGetDependentNodes(node, nodes, count) cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count)
#define cuStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count) \
  cuStreamGetCaptureInfo_v3(stream, status, id, graph, nodes, nullptr, count)
#define cudaStreamUpdateCaptureDependencies(stream, nodes, count, flags) \
  cudaStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags)

#include_next <hip/nvidia_detail/nvidia_hip_runtime_api.h>

#undef cudaDeviceProp
#undef cudaMemAdvise
#undef cudaMemPrefetchAsync
#undef cudaDevAttrCooperativeMultiDeviceLaunch
#undef cudaLaunchCooperativeKernelMultiDevice
#undef cudaGraphAddDependencies
#undef cudaGraphRemoveDependencies
#undef cudaGraphGetEdges
#undef cudaGraphNodeGetDependencies
#undef cudaGraphNodeGetDependentNodes
#undef cuStreamGetCaptureInfo_v2
#undef cudaStreamUpdateCaptureDependencies
#pragma pop_macro("cudaGetDeviceProperties")
#pragma pop_macro("cuCtxCreate")
#endif

#if HIP_VERSION_MAJOR < 6
#undef hipGetDeviceProperties
// HIP 5 leaves these members unset.
static inline hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  const hipError_t status = xlate_hip5_get_properties(properties, device);
  if (status != hipSuccess) return status;
  cudaDeviceGetAttribute(&properties->managedMemory, cudaDevAttrManagedMemory, device);
  cudaDeviceGetAttribute(&properties->concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess, device);
  cudaDeviceGetAttribute(&properties->pageableMemoryAccess, cudaDevAttrPageableMemoryAccess, device);
  return status;
}
#endif

#endif  // XLATE_NVIDIA_HIP_NVIDIA_DETAIL_NVIDIA_HIP_RUNTIME_API_H
