// The driver API's devices, contexts and memory. There are no modules, since there is no PTX to load.
#ifndef XLATE_EMU_API_DRIVER_H
#define XLATE_EMU_API_DRIVER_H

#include "api_copies.h"
#include "api_device.h"
#include "api_streams.h"

#ifdef XLATE_EMU_HIP
typedef void *hipDeviceptr_t;
#else
typedef unsigned long long CUdeviceptr;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
enum CUresult {
  CUDA_SUCCESS,
  CUDA_ERROR_INVALID_VALUE,
  CUDA_ERROR_OUT_OF_MEMORY,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_DEVICE,
  CUDA_ERROR_UNKNOWN = 999
};
#define XLATE_DRIVER_ATTRIBUTE(cuda, hip, driver, property) CU_DEVICE_ATTRIBUTE_##driver,
enum CUdevice_attribute { XLATE_ATTRIBUTES(XLATE_DRIVER_ATTRIBUTE) };
#endif
typedef int XL_OR(CUdevice, hipDevice_t);
typedef struct XlateContext *XL_OR(CUcontext, hipCtx_t);

#define XLATE_RESULT XL_OR(CUresult, hipError_t)
#define XLATE_POINTER XL_OR(CUdeviceptr, hipDeviceptr_t)
#define XLATE_DRIVER(name, parameters, ...) \
  inline XLATE_RESULT XL_OR(cu##name, hip##name) parameters { return static_cast<XLATE_RESULT>((__VA_ARGS__)); }
#define XLATE_DRIVER_FILL(bits)                                                  \
  XLATE_DRIVER(                                                                  \
      MemsetD##bits, (XLATE_POINTER memory, uint##bits##_t value, size_t count), \
      xlate::emu::enqueue(nullptr, [=] { xlate::emu::fill_elements((void *)memory, value, sizeof value, count); }))

XLATE_DRIVER(Init, (unsigned), XL_DONE)
XLATE_DRIVER(DeviceGet, (int *device, int ordinal), *device = 0, XL_(SetDevice)(ordinal))
XLATE_DRIVER(DeviceGetName, (char *name, int room, int), snprintf(name, room, "%s", xlate::emu::properties().name),
             XL_DONE)
XLATE_DRIVER(DeviceTotalMem, (size_t *bytes, int), *bytes = xlate::emu::total_memory, XL_DONE)
XLATE_DRIVER(DevicePrimaryCtxRetain, (XlateContext * *context, int device),
             *context = reinterpret_cast<XlateContext *>(1), XL_(SetDevice)(device))
XLATE_DRIVER(DevicePrimaryCtxRelease, (int), XL_DONE)
XLATE_DRIVER(CtxCreate, (XlateContext * *context, unsigned, int device),
             XL_OR(cuDevicePrimaryCtxRetain, hipDevicePrimaryCtxRetain)(context, device))
XLATE_DRIVER(CtxGetCurrent, (XlateContext * *context), XL_OR(cuCtxCreate, hipCtxCreate)(context, 0, 0))
XLATE_DRIVER(CtxSetCurrent, (XlateContext *), XL_DONE)
XLATE_DRIVER(CtxDestroy, (XlateContext *), XL_DONE)
XLATE_DRIVER(CtxSynchronize, (), XL_(DeviceSynchronize)())
XLATE_DRIVER(MemcpyHtoD, (XLATE_POINTER to, XL_OR(const, ) void *from, size_t bytes),
             XL_(Memcpy)((void *)to, from, bytes, XL_(MemcpyDefault)))
XLATE_DRIVER(MemcpyDtoH, (void *to, XLATE_POINTER from, size_t bytes),
             XL_(Memcpy)(to, (void *)from, bytes, XL_(MemcpyDefault)))
XLATE_DRIVER(MemcpyDtoD, (XLATE_POINTER to, XLATE_POINTER from, size_t bytes),
             XL_(Memcpy)((void *)to, (void *)from, bytes, XL_(MemcpyDefault)))
XLATE_DRIVER_FILL(8)
XLATE_DRIVER_FILL(16)
XLATE_DRIVER_FILL(32)

#ifdef XLATE_EMU_HIP
XLATE_DRIVER(DrvGetErrorString, (hipError_t error, const char **text), *text = hipGetErrorString(error), XL_DONE)
XLATE_DRIVER(DrvGetErrorName, (hipError_t error, const char **text), *text = hipGetErrorName(error), XL_DONE)
#else
// In HIP these are the runtime's own calls.
XLATE_DRIVER(CtxCreate, (CUcontext * context, const void *, unsigned flags, int device),
             cuCtxCreate(context, flags, device))
XLATE_DRIVER(GetErrorString, (CUresult error, const char **text), *text = cudaGetErrorString(cudaError_t(error)),
             XL_DONE)
XLATE_DRIVER(GetErrorName, (CUresult error, const char **text), *text = cudaGetErrorName(cudaError_t(error)), XL_DONE)
XLATE_DRIVER(DeviceGetCount, (int *count), cudaGetDeviceCount(count))
XLATE_DRIVER(DeviceGetAttribute, (int *value, CUdevice_attribute attribute, int device),
             cudaDeviceGetAttribute(value, cudaDeviceAttr(attribute), device))
XLATE_DRIVER(MemAlloc, (CUdeviceptr * memory, size_t bytes), cudaMalloc((void **)memory, bytes))
XLATE_DRIVER(MemFree, (CUdeviceptr memory), cudaFree((void *)memory))
XLATE_DRIVER(MemAllocHost, (void **memory, size_t bytes), cudaMallocHost(memory, bytes))
XLATE_DRIVER(MemFreeHost, (void *memory), cudaFreeHost(memory))
XLATE_DRIVER(MemGetInfo, (size_t *unused, size_t *total), cudaMemGetInfo(unused, total))
XLATE_DRIVER(StreamCreate, (CUstream * stream, unsigned flags), cudaStreamCreateWithFlags(stream, flags))
XLATE_DRIVER(StreamSynchronize, (CUstream stream), cudaStreamSynchronize(stream))
XLATE_DRIVER(StreamDestroy, (CUstream stream), cudaStreamDestroy(stream))
#endif

#endif  // XLATE_EMU_API_DRIVER_H
