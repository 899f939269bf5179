// The calls that hip-emu's headers define with the same arguments as AMD's declare.
#include "../../include/hip/hip/hip_runtime.h"
#include "../../include/hip/hip/hiprtc.h"
#include "../../include/hip/roctracer/roctx.h"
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

XLATE_SAME(StreamBeginCapture) XLATE_SAME(StreamBeginCaptureToGraph) XLATE_SAME(StreamEndCapture)
XLATE_SAME(StreamIsCapturing) XLATE_SAME(StreamGetCaptureInfo) XLATE_SAME(StreamGetCaptureInfo_v2)
XLATE_SAME(StreamUpdateCaptureDependencies) XLATE_SAME(ThreadExchangeStreamCaptureMode)

XLATE_SAME(GraphCreate) XLATE_SAME(GraphClone) XLATE_SAME(GraphDestroy) XLATE_SAME(GraphExecDestroy)
XLATE_SAME(GraphInstantiate) XLATE_SAME(GraphInstantiateWithFlags) XLATE_SAME(GraphUpload) XLATE_SAME(GraphLaunch)
XLATE_SAME(GraphExecUpdate) XLATE_SAME(GraphGetNodes) XLATE_SAME(GraphGetRootNodes) XLATE_SAME(GraphGetEdges)
XLATE_SAME(GraphNodeGetDependencies) XLATE_SAME(GraphNodeGetDependentNodes) XLATE_SAME(GraphAddDependencies)
XLATE_SAME(GraphRemoveDependencies) XLATE_SAME(GraphDestroyNode) XLATE_SAME(GraphNodeFindInClone)
XLATE_SAME(GraphNodeGetType) XLATE_SAME(GraphNodeSetEnabled) XLATE_SAME(GraphNodeGetEnabled)

#define XLATE_NODE_KIND(Kind, Set, Get) XLATE_SAME(GraphAdd##Kind##Node) XLATE_SAME(Graph##Kind##Node##Set) \
  XLATE_SAME(GraphExec##Kind##Node##Set) XLATE_SAME(Graph##Kind##Node##Get)
XLATE_NODE_KIND(Kernel, SetParams, GetParams) XLATE_NODE_KIND(Memcpy, SetParams, GetParams)
XLATE_NODE_KIND(Memset, SetParams, GetParams) XLATE_NODE_KIND(Host, SetParams, GetParams)
XLATE_NODE_KIND(EventRecord, SetEvent, GetEvent) XLATE_NODE_KIND(EventWait, SetEvent, GetEvent)
XLATE_SAME(GraphAddMemcpyNode1D) XLATE_SAME(GraphMemcpyNodeSetParams1D) XLATE_SAME(GraphExecMemcpyNodeSetParams1D)
XLATE_SAME(GraphAddEmptyNode) XLATE_SAME(GraphAddChildGraphNode) XLATE_SAME(GraphChildGraphNodeGetGraph)
XLATE_SAME(GraphExecChildGraphNodeSetParams) XLATE_SAME(GraphAddMemAllocNode) XLATE_SAME(GraphMemAllocNodeGetParams)
XLATE_SAME(GraphAddMemFreeNode) XLATE_SAME(GraphMemFreeNodeGetParams) XLATE_SAME(DeviceGraphMemTrim)

XLATE_SAME(DeviceGetDefaultMemPool) XLATE_SAME(DeviceGetMemPool) XLATE_SAME(DeviceSetMemPool) XLATE_SAME(MemPoolCreate)
XLATE_SAME(MemPoolDestroy) XLATE_SAME(MemPoolTrimTo) XLATE_SAME(MemPoolSetAttribute) XLATE_SAME(MemPoolGetAttribute)
XLATE_SAME(MemPoolSetAccess) XLATE_SAME(MemPoolGetAccess) XLATE_OF_VOID(MallocFromPoolAsync)

XLATE_SAME(Init) XLATE_SAME(DeviceGet) XLATE_SAME(DeviceGetName) XLATE_SAME(DeviceTotalMem)
XLATE_SAME(DevicePrimaryCtxRetain) XLATE_SAME(DevicePrimaryCtxRelease) XLATE_SAME(CtxCreate) XLATE_SAME(CtxGetCurrent)
XLATE_SAME(CtxSetCurrent) XLATE_SAME(CtxDestroy) XLATE_SAME(CtxSynchronize) XLATE_SAME(MemcpyHtoD)
XLATE_SAME(MemcpyDtoH) XLATE_SAME(MemcpyDtoD) XLATE_SAME(MemsetD8) XLATE_SAME(MemsetD16) XLATE_SAME(MemsetD32)
XLATE_SAME(DeviceComputeCapability) XLATE_SAME(DevicePrimaryCtxSetFlags) XLATE_SAME(DevicePrimaryCtxReset)
XLATE_SAME(CtxPushCurrent) XLATE_SAME(CtxPopCurrent) XLATE_SAME(CtxGetDevice) XLATE_SAME(MemAllocPitch)
XLATE_SAME(MemcpyHtoDAsync) XLATE_SAME(MemcpyDtoHAsync) XLATE_SAME(MemcpyDtoDAsync) XLATE_SAME(MemsetD8Async)
XLATE_SAME(MemsetD16Async) XLATE_SAME(MemsetD32Async)

XLATE_SAME(ModuleLoad) XLATE_SAME(ModuleLoadData) XLATE_SAME(ModuleLoadDataEx) XLATE_SAME(ModuleUnload)
XLATE_SAME(ModuleGetFunction) XLATE_SAME(ModuleGetGlobal) XLATE_SAME(ModuleLaunchKernel) XLATE_SAME(FuncGetAttribute)
XLATE_SAME(ModuleOccupancyMaxActiveBlocksPerMultiprocessor)

XLATE_SAME(rtcVersion) XLATE_SAME(rtcGetErrorString) XLATE_SAME(rtcCreateProgram) XLATE_SAME(rtcDestroyProgram)
XLATE_SAME(rtcCompileProgram) XLATE_SAME(rtcAddNameExpression) XLATE_SAME(rtcGetLoweredName) XLATE_SAME(rtcGetCode)
XLATE_SAME(rtcGetCodeSize) XLATE_SAME(rtcGetProgramLog) XLATE_SAME(rtcGetProgramLogSize)

XLATE_EXPORT(roctxMarkA, roctxMarkA) XLATE_EXPORT(roctxRangePushA, roctxRangePushA)
XLATE_EXPORT(roctxRangePop, roctxRangePop) XLATE_EXPORT(roctxRangeStartA, roctxRangeStartA)
XLATE_EXPORT(roctxRangeStop, roctxRangeStop)

XLATE_OF_VOID(Malloc) XLATE_OF_VOID(MallocAsync) XLATE_OF_VOID(MallocManaged) XLATE_OF_VOID(MallocPitch)
XLATE_OF_VOID(HostAlloc) XLATE_OF_VOID(HostMalloc) XLATE_OF_VOID(HostGetDevicePointer)
    // clang-format on
