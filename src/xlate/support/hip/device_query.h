// Device queries that report the 32-lane warps which the kernels of this port see.
#ifndef XLATE_HIP_DEVICE_QUERY_H
#define XLATE_HIP_DEVICE_QUERY_H

#include <hip/hip_runtime_api.h>

static inline hipError_t xlate_GetDeviceProperties(hipDeviceProp_t *properties, int device) {
  hipError_t status = hipGetDeviceProperties(properties, device);
  if (status == hipSuccess) properties->warpSize = 32;
  return status;
}

static inline hipError_t xlate_DeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
  return status;
}

#endif  // XLATE_HIP_DEVICE_QUERY_H
