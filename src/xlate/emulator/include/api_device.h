// The calls that ask about the device, or set it up.
#ifndef XLATE_EMU_API_DEVICE_H
#define XLATE_EMU_API_DEVICE_H

#include "../../support/common/device_properties.h"
#include "api_errors.h"
#include "runtime/description.h"

struct XL_OR(cudaDeviceProp, hipDeviceProp_t) {
  XLATE_DEVICE_PROPERTIES
};

namespace xlate {
namespace emu {

inline XL_OR(cudaDeviceProp, hipDeviceProp_t) properties() {
  auto p = describe_device<XL_OR(cudaDeviceProp, hipDeviceProp_t)>(warpSize);
#ifdef XLATE_EMU_HIP
  strcpy(p.gcnArchName, warpSize == 64 ? "gfx90a" : "gfx1100");
  p.maxSharedMemoryPerMultiProcessor = p.sharedMemPerMultiprocessor;
#endif
  return p;
}

inline int on(int device) { return device == 0 ? success : invalid_device; }

}  // namespace emu
}  // namespace xlate

#define XLATE_ATTRIBUTE_NAME(cuda, hip, driver, property) XL_OR(cudaDevAttr##cuda, hipDeviceAttribute##hip),
#define XLATE_ATTRIBUTE_VALUE(cuda, hip, driver, property) int(p.property),
enum XL_OR(cudaDeviceAttr, hipDeviceAttribute_t) { XLATE_ATTRIBUTES(XLATE_ATTRIBUTE_NAME) };

XL_CALL(DeviceGetAttribute)(int *value, XL_OR(cudaDeviceAttr, hipDeviceAttribute_t) attribute, int device) {
  const auto p = xlate::emu::properties();
  const int values[] = {XLATE_ATTRIBUTES(XLATE_ATTRIBUTE_VALUE)};
  if (unsigned(attribute) >= sizeof values / sizeof(int)) return XL_INVALID;
  if (device == 0) *value = values[attribute];
  return XL_STATUS(xlate::emu::on(device));
}
XL_CALL(GetDeviceProperties)(XL_OR(cudaDeviceProp, hipDeviceProp_t) * properties, int device) {
  if (device == 0) *properties = xlate::emu::properties();
  return XL_STATUS(xlate::emu::on(device));
}

enum XL_(ComputeMode) { XL_(ComputeModeDefault), XL_(ComputeModeExclusive), XL_(ComputeModeProhibited) };
enum XL_OR(cudaLimit, hipLimit_t) { XL_(LimitStackSize), XL_(LimitPrintfFifoSize), XL_(LimitMallocHeapSize) };
enum XL_OR(cudaFuncCache, hipFuncCache_t) {
  XL_(FuncCachePreferNone),
  XL_(FuncCachePreferShared),
  XL_(FuncCachePreferL1),
  XL_(FuncCachePreferEqual)
};
enum XL_(SharedMemConfig) {
  XL_(SharedMemBankSizeDefault),
  XL_(SharedMemBankSizeFourByte),
  XL_(SharedMemBankSizeEightByte)
};
constexpr unsigned XL_(DeviceScheduleAuto) = 0, XL_(DeviceScheduleSpin) = 1, XL_(DeviceScheduleYield) = 2,
                   XL_(DeviceScheduleBlockingSync) = 4, XL_(DeviceMapHost) = 8;
constexpr int XL_(CpuDeviceId) = -1;

XL_CALL(GetDeviceCount)(int *count) { return *count = 1, XL_DONE; }
XL_CALL(GetDevice)(int *device) { return *device = 0, XL_DONE; }
XL_CALL(SetDevice)(int device) { return XL_STATUS(xlate::emu::on(device)); }
XL_CALL(SetDeviceFlags)(unsigned) { return XL_DONE; }
XL_CALL(DeviceSynchronize)() { return XL_STATUS(xlate::emu::synchronize()); }
XL_CALL(DeviceReset)() { return xlate::emu::synchronize(), xlate::emu::reset_errors(), XL_DONE; }
// The limits are only remembered.
XL_CALL(DeviceSetLimit)(XL_OR(cudaLimit, hipLimit_t) limit, size_t value) {
  if (unsigned(limit) > XL_(LimitMallocHeapSize)) return XL_DONE;
  return xlate::emu::limits()[limit] = value, XL_DONE;
}
XL_CALL(DeviceGetLimit)(size_t *value, XL_OR(cudaLimit, hipLimit_t) limit) {
  return *value = unsigned(limit) > XL_(LimitMallocHeapSize) ? 8 << 20 : xlate::emu::limits()[limit], XL_DONE;
}
XL_CALL(DeviceSetCacheConfig)(XL_OR(cudaFuncCache, hipFuncCache_t)) { return XL_DONE; }
XL_CALL(DeviceSetSharedMemConfig)(XL_(SharedMemConfig)) { return XL_DONE; }
XL_CALL(DeviceCanAccessPeer)(int *can, int device, int peer) {
  return *can = 0, XL_STATUS(xlate::emu::on(device | peer));
}
XL_CALL(DeviceEnablePeerAccess)(int, unsigned) { return XL_STATUS(xlate::emu::invalid_device); }
XL_CALL(DeviceDisablePeerAccess)(int) { return XL_STATUS(xlate::emu::invalid_device); }
XL_CALL(RuntimeGetVersion)(int *version) { return *version = XL_OR(13000, 60400000), XL_DONE; }
XL_CALL(DriverGetVersion)(int *version) { return XL_(RuntimeGetVersion)(version); }
XL_CALL(ProfilerStart)() { return XL_DONE; }
XL_CALL(ProfilerStop)() { return XL_DONE; }
#ifndef XLATE_EMU_HIP
// Gone from CUDA 13, but old programs need a baseline too.
XL_CALL(ThreadSynchronize)() { return cudaDeviceSynchronize(); }
XL_CALL(ThreadExit)() { return cudaDeviceReset(); }
#endif

#endif  // XLATE_EMU_API_DEVICE_H
