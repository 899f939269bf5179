// CUDA 13 says where managed memory should go with a struct; HIP and older CUDA use a device number.
#ifndef XLATE_HIP_MANAGED_H
#define XLATE_HIP_MANAGED_H

#include <hip/hip_runtime_api.h>

#define xlate_MemLocationTypeHost ((hipMemLocationType)2)

inline int xlate_device_of(hipMemLocation location) {
  return location.type == hipMemLocationTypeDevice ? location.id : hipCpuDeviceId;
}

inline hipError_t xlate_MemPrefetchAsync(const void *memory, size_t bytes, int device, hipStream_t stream = 0) {
  return hipMemPrefetchAsync(memory, bytes, device, stream);
}
inline hipError_t xlate_MemPrefetchAsync(const void *memory, size_t bytes, hipMemLocation location, unsigned,
                                         hipStream_t stream = 0) {
  return hipMemPrefetchAsync(memory, bytes, xlate_device_of(location), stream);
}

inline hipError_t xlate_MemAdvise(const void *memory, size_t bytes, hipMemoryAdvise advice, int device) {
  return hipMemAdvise(memory, bytes, advice, device);
}
inline hipError_t xlate_MemAdvise(const void *memory, size_t bytes, hipMemoryAdvise advice, hipMemLocation location) {
  return hipMemAdvise(memory, bytes, advice, xlate_device_of(location));
}

#endif  // XLATE_HIP_MANAGED_H
