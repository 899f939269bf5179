// The calls that hip-emu's headers define with the same arguments as AMD's declare.
#include "../../include/hip/hip/hip_runtime.h"
#include "export.h"

#define XLATE_SAME(name) XLATE_EXPORT(hip##name, hip##name)
#define XLATE_OF_VOID(name) XLATE_EXPORT(hip##name, hip##name<void>)

// clang-format off
XLATE_SAME(GetLastError) XLATE_SAME(PeekAtLastError) XLATE_SAME(GetErrorString) XLATE_SAME(GetErrorName)
XLATE_SAME(DrvGetErrorString) XLATE_SAME(DrvGetErrorName)

XLATE_SAME(GetDeviceCount) XLATE_SAME(GetDevice) XLATE_SAME(SetDevice) XLATE_SAME(SetDeviceFlags)
XLATE_SAME(DeviceSynchronize) XLATE_SAME(DeviceReset) XLATE_SAME(DeviceSetLimit) XLATE_SAME(DeviceGetLimit)
XLATE_SAME(DeviceSetCacheConfig) XLATE_SAME(DeviceSetSharedMemConfig) XLATE_SAME(DeviceCanAccessPeer)
XLATE_SAME(DeviceEnablePeerAccess) XLATE_SAME(DeviceDisablePeerAccess) XLATE_SAME(ProfilerStart)
XLATE_SAME(ProfilerStop)

XLATE_SAME(Malloc3D) XLATE_SAME(Free) XLATE_SAME(FreeAsync) XLATE_SAME(FreeHost) XLATE_SAME(HostFree)
XLATE_SAME(MallocHost) XLATE_SAME(HostRegister) XLATE_SAME(HostUnregister) XLATE_SAME(MemGetInfo) XLATE_SAME(MemAdvise)
XLATE_SAME(MemPrefetchAsync) XLATE_SAME(StreamAttachMemAsync)

XLATE_SAME(Memcpy) XLATE_SAME(MemcpyAsync) XLATE_SAME(Memcpy2D) XLATE_SAME(Memcpy2DAsync) XLATE_SAME(Memcpy3D)
XLATE_SAME(Memcpy3DAsync) XLATE_SAME(MemcpyPeer) XLATE_SAME(Memset) XLATE_SAME(MemsetAsync) XLATE_SAME(Memset2D)
XLATE_SAME(Memset2DAsync) XLATE_SAME(Memset3D) XLATE_SAME(Memset3DAsync)

XLATE_SAME(StreamCreate) XLATE_SAME(StreamCreateWithFlags) XLATE_SAME(StreamCreateWithPriority)
XLATE_SAME(StreamDestroy) XLATE_SAME(StreamGetFlags) XLATE_SAME(StreamGetPriority)
XLATE_SAME(DeviceGetStreamPriorityRange) XLATE_SAME(StreamSynchronize) XLATE_SAME(StreamQuery)
XLATE_SAME(StreamWaitEvent) XLATE_SAME(LaunchHostFunc) XLATE_SAME(StreamAddCallback)

XLATE_SAME(EventCreate) XLATE_SAME(EventCreateWithFlags) XLATE_SAME(EventDestroy) XLATE_SAME(EventRecord)
XLATE_SAME(EventSynchronize) XLATE_SAME(EventQuery) XLATE_SAME(EventElapsedTime)

XLATE_SAME(FuncSetAttribute) XLATE_SAME(FuncSetCacheConfig) XLATE_SAME(FuncSetSharedMemConfig)
XLATE_SAME(OccupancyMaxActiveBlocksPerMultiprocessor)

XLATE_SAME(StreamBeginCapture) XLATE_SAME(StreamEndCapture) XLATE_SAME(StreamIsCapturing) XLATE_SAME(GraphCreate)
XLATE_SAME(GraphClone) XLATE_SAME(GraphInstantiate) XLATE_SAME(GraphInstantiateWithFlags) XLATE_SAME(GraphLaunch)
XLATE_SAME(GraphDestroy) XLATE_SAME(GraphExecDestroy) XLATE_SAME(GraphAddKernelNode) XLATE_SAME(GraphAddMemcpyNode)
XLATE_SAME(GraphAddMemcpyNode1D) XLATE_SAME(GraphAddHostNode) XLATE_SAME(GraphAddMemsetNode)

XLATE_SAME(Init) XLATE_SAME(DeviceGet) XLATE_SAME(DeviceGetName) XLATE_SAME(DeviceTotalMem)
XLATE_SAME(DevicePrimaryCtxRetain) XLATE_SAME(DevicePrimaryCtxRelease) XLATE_SAME(CtxCreate) XLATE_SAME(CtxGetCurrent)
XLATE_SAME(CtxSetCurrent) XLATE_SAME(CtxDestroy) XLATE_SAME(CtxSynchronize) XLATE_SAME(MemcpyHtoD)
XLATE_SAME(MemcpyDtoH) XLATE_SAME(MemcpyDtoD) XLATE_SAME(MemsetD8) XLATE_SAME(MemsetD16) XLATE_SAME(MemsetD32)

XLATE_OF_VOID(Malloc) XLATE_OF_VOID(MallocAsync) XLATE_OF_VOID(MallocManaged) XLATE_OF_VOID(MallocPitch)
XLATE_OF_VOID(HostAlloc) XLATE_OF_VOID(HostMalloc) XLATE_OF_VOID(HostGetDevicePointer)
    // clang-format on
