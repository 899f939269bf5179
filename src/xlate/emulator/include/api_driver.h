// The driver API's devices, contexts, memory, streams and events. api_modules.h has the rest.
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
typedef cudaHostFn_t CUhostFn;
#define XLATE_DRIVER_ERROR(value, cuda, hip, driver, sycl, text) CUDA_##driver = value,
typedef enum { XLATE_DRIVER_ERRORS(XLATE_DRIVER_ERROR) } CUresult;
#define XLATE_DRIVER_ATTRIBUTE(cuda, hip, driver, property) CU_DEVICE_ATTRIBUTE_##driver,
enum CUdevice_attribute { XLATE_ATTRIBUTES(XLATE_DRIVER_ATTRIBUTE) };
enum { CU_COMPUTEMODE_DEFAULT, CU_COMPUTEMODE_PROHIBITED = 2 };
enum { CU_CTX_SCHED_AUTO, CU_CTX_SCHED_SPIN, CU_CTX_SCHED_YIELD, CU_CTX_SCHED_BLOCKING_SYNC = 4, CU_CTX_MAP_HOST = 8 };
enum { CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING };
enum { CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING };
enum { CU_MEM_ATTACH_GLOBAL = 1, CU_MEM_ATTACH_HOST };
enum { CU_MEMHOSTALLOC_PORTABLE = 1, CU_MEMHOSTALLOC_DEVICEMAP, CU_MEMHOSTALLOC_WRITECOMBINED = 4 };
enum CUlimit { CU_LIMIT_STACK_SIZE, CU_LIMIT_PRINTF_FIFO_SIZE, CU_LIMIT_MALLOC_HEAP_SIZE };
struct CUctxCreateParams {
  void *execAffinityParams;
  int numExecAffinityParams;
  void *cigParams;
};
#endif
typedef int XL_OR(CUdevice, hipDevice_t);
typedef struct XlateContext *XL_OR(CUcontext, hipCtx_t);

#define XLATE_RESULT XL_OR(CUresult, hipError_t)
#define XLATE_POINTER XL_OR(CUdeviceptr, hipDeviceptr_t)
#define XLATE_DRIVER_AS(cuda_name, hip_name, parameters, ...) \
  inline XLATE_RESULT XL_OR(cuda_name, hip_name) parameters { return static_cast<XLATE_RESULT>((__VA_ARGS__)); }
#define XLATE_DRIVER(name, ...) XLATE_DRIVER_AS(cu##name, hip##name, __VA_ARGS__)
#define XLATE_DRIVER_COPY(name, To, From)                                           \
  XLATE_DRIVER(name, (To to, From from, size_t bytes),                              \
               XL_(Memcpy)((void *)to, (void *)from, bytes, XL_(MemcpyDefault)))    \
  XLATE_DRIVER(name##Async, (To to, From from, size_t bytes, XL_(Stream_t) stream), \
               XL_(MemcpyAsync)((void *)to, (void *)from, bytes, XL_(MemcpyDefault), stream))
#define XLATE_DRIVER_FILL(bits)                                                                                        \
  XLATE_DRIVER(MemsetD##bits##Async, (XLATE_POINTER memory, uint##bits##_t value, size_t count, XL_(Stream_t) stream), \
               xlate::emu::enqueue(stream, xlate::graphs::fill,                                                        \
                                   [=] { xlate::emu::fill_elements((void *)memory, value, sizeof value, count); }))    \
  XLATE_DRIVER(MemsetD##bits, (XLATE_POINTER memory, uint##bits##_t value, size_t count),                              \
               XL_OR(cuMemsetD##bits##Async, hipMemsetD##bits##Async)(memory, value, count, nullptr))

XLATE_DRIVER(Init, (unsigned), XL_DONE)
XLATE_DRIVER(DeviceGet, (int *device, int ordinal), *device = 0, XL_(SetDevice)(ordinal))
XLATE_DRIVER(DeviceGetName, (char *name, int room, int), snprintf(name, room, "%s", xlate::emu::properties().name),
             XL_DONE)
XLATE_DRIVER(DeviceTotalMem, (size_t *bytes, int), *bytes = xlate::emu::total_memory, XL_DONE)
XLATE_DRIVER(DeviceComputeCapability, (int *major, int *minor, int), *major = xlate::emu::properties().major,
             *minor = xlate::emu::properties().minor, XL_DONE)

// There is one context.
XLATE_DRIVER(CtxGetCurrent, (XlateContext * *context), *context = reinterpret_cast<XlateContext *>(1), XL_DONE)
XLATE_DRIVER(DevicePrimaryCtxRetain, (XlateContext * *context, int device),
             XL_OR(cuCtxGetCurrent, hipCtxGetCurrent)(context), XL_(SetDevice)(device))
XLATE_DRIVER(DevicePrimaryCtxRelease, (int), XL_DONE)
XLATE_DRIVER(DevicePrimaryCtxSetFlags, (int, unsigned), XL_DONE)
XLATE_DRIVER(DevicePrimaryCtxReset, (int), XL_(DeviceReset)())
XLATE_DRIVER(CtxCreate, (XlateContext * *context, unsigned, int device),
             XL_OR(cuDevicePrimaryCtxRetain, hipDevicePrimaryCtxRetain)(context, device))
XLATE_DRIVER(CtxSetCurrent, (XlateContext *), XL_DONE)
XLATE_DRIVER(CtxPushCurrent, (XlateContext *), XL_DONE)
XLATE_DRIVER(CtxPopCurrent, (XlateContext * *context),
             context ? XL_OR(cuCtxGetCurrent, hipCtxGetCurrent)(context) : XLATE_RESULT())
XLATE_DRIVER(CtxGetDevice, (int *device), XL_(GetDevice)(device))
XLATE_DRIVER(CtxDestroy, (XlateContext *), XL_(DeviceSynchronize)())
XLATE_DRIVER(CtxSynchronize, (), XL_(DeviceSynchronize)())

XLATE_DRIVER(MemAllocPitch, (XLATE_POINTER * memory, size_t *pitch, size_t width, size_t height, unsigned),
             XL_(MallocPitch)((void **)memory, pitch, width, height))
XLATE_DRIVER_COPY(MemcpyHtoD, XLATE_POINTER, const void *)
XLATE_DRIVER_COPY(MemcpyDtoH, void *, XLATE_POINTER)
XLATE_DRIVER_COPY(MemcpyDtoD, XLATE_POINTER, XLATE_POINTER)
XLATE_DRIVER_FILL(8)
XLATE_DRIVER_FILL(16)
XLATE_DRIVER_FILL(32)

XLATE_DRIVER_AS(cuGetErrorString, hipDrvGetErrorString, (XLATE_RESULT error, const char **text),
                *text = XL_(GetErrorString)(XL_(Error_t)(error)), XL_DONE)

#ifdef XLATE_EMU_HIP
XLATE_DRIVER(DrvGetErrorName, (hipError_t error, const char **text), *text = hipGetErrorName(error), XL_DONE)
#else
#define XLATE_DRIVER_ERROR_NAME(value, cuda, hip, driver, sycl, words) error == value ? "CUDA_" #driver:
XLATE_DRIVER(GetErrorName, (CUresult error, const char **text),
             !(*text = XLATE_DRIVER_ERRORS(XLATE_DRIVER_ERROR_NAME) nullptr))

// In HIP these are the runtime's own calls.
#define XLATE_DRIVER_LIKE(name, runtime_name, parameters, ...) \
  XLATE_DRIVER(name, parameters, cuda##runtime_name(__VA_ARGS__))
XLATE_DRIVER(CtxCreate, (CUcontext * context, const CUctxCreateParams *, unsigned flags, int device),
             cuCtxCreate(context, flags, device))
XLATE_DRIVER(CtxDetach, (CUcontext context), cuCtxDestroy(context))
XLATE_DRIVER_LIKE(DriverGetVersion, DriverGetVersion, (int *version), version)
XLATE_DRIVER_LIKE(DeviceGetCount, GetDeviceCount, (int *count), count)
XLATE_DRIVER_LIKE(DeviceGetAttribute, DeviceGetAttribute, (int *value, CUdevice_attribute attribute, int device), value,
                  cudaDeviceAttr(attribute), device)
XLATE_DRIVER_LIKE(DeviceCanAccessPeer, DeviceCanAccessPeer, (int *can, int device, int peer), can, device, peer)
XLATE_DRIVER_LIKE(CtxSetLimit, DeviceSetLimit, (CUlimit limit, size_t value), cudaLimit(limit), value)
XLATE_DRIVER_LIKE(CtxGetLimit, DeviceGetLimit, (size_t *value, CUlimit limit), value, cudaLimit(limit))
XLATE_DRIVER_LIKE(ProfilerStart, ProfilerStart, (), )
XLATE_DRIVER_LIKE(ProfilerStop, ProfilerStop, (), )

XLATE_DRIVER_LIKE(MemAlloc, Malloc, (CUdeviceptr * memory, size_t bytes), (void **)memory, bytes)
XLATE_DRIVER_LIKE(MemAllocAsync, MallocAsync, (CUdeviceptr * memory, size_t bytes, CUstream stream), (void **)memory,
                  bytes, stream)
XLATE_DRIVER_LIKE(MemAllocManaged, MallocManaged, (CUdeviceptr * memory, size_t bytes, unsigned), (void **)memory,
                  bytes)
XLATE_DRIVER_LIKE(MemAllocHost, MallocHost, (void **memory, size_t bytes), memory, bytes)
XLATE_DRIVER_LIKE(MemHostAlloc, MallocHost, (void **memory, size_t bytes, unsigned), memory, bytes)
XLATE_DRIVER_LIKE(MemHostGetDevicePointer, HostGetDevicePointer, (CUdeviceptr * memory, void *host, unsigned),
                  (void **)memory, host, 0)
XLATE_DRIVER_LIKE(MemHostRegister, HostRegister, (void *host, size_t bytes, unsigned), host, bytes, 0)
XLATE_DRIVER_LIKE(MemHostUnregister, HostUnregister, (void *host), host)
XLATE_DRIVER_LIKE(MemFree, Free, (CUdeviceptr memory), (void *)memory)
XLATE_DRIVER_LIKE(MemFreeAsync, FreeAsync, (CUdeviceptr memory, CUstream stream), (void *)memory, stream)
XLATE_DRIVER_LIKE(MemFreeHost, FreeHost, (void *memory), memory)
XLATE_DRIVER_LIKE(MemGetInfo, MemGetInfo, (size_t *unused, size_t *total), unused, total)
XLATE_DRIVER_COPY(Memcpy, CUdeviceptr, CUdeviceptr)

XLATE_DRIVER_LIKE(StreamCreate, StreamCreateWithFlags, (CUstream * stream, unsigned flags), stream, flags)
XLATE_DRIVER_LIKE(StreamCreateWithPriority, StreamCreateWithPriority, (CUstream * stream, unsigned flags, int priority),
                  stream, flags, priority)
XLATE_DRIVER_LIKE(StreamSynchronize, StreamSynchronize, (CUstream stream), stream)
XLATE_DRIVER_LIKE(StreamQuery, StreamQuery, (CUstream stream), stream)
XLATE_DRIVER_LIKE(StreamWaitEvent, StreamWaitEvent, (CUstream stream, CUevent event, unsigned), stream, event)
XLATE_DRIVER_LIKE(StreamDestroy, StreamDestroy, (CUstream stream), stream)
XLATE_DRIVER_LIKE(LaunchHostFunc, LaunchHostFunc, (CUstream stream, CUhostFn function, void *data), stream, function,
                  data)
XLATE_DRIVER_LIKE(EventCreate, EventCreateWithFlags, (CUevent * event, unsigned flags), event, flags)
XLATE_DRIVER_LIKE(EventRecord, EventRecord, (CUevent event, CUstream stream), event, stream)
XLATE_DRIVER_LIKE(EventSynchronize, EventSynchronize, (CUevent event), event)
XLATE_DRIVER_LIKE(EventQuery, EventQuery, (CUevent event), event)
XLATE_DRIVER_LIKE(EventElapsedTime, EventElapsedTime, (float *milliseconds, CUevent start, CUevent stop), milliseconds,
                  start, stop)
XLATE_DRIVER_LIKE(EventDestroy, EventDestroy, (CUevent event), event)
#endif

#endif  // XLATE_EMU_API_DRIVER_H
