// The one emulated device. It describes itself alike to CUDA and HIP, apart from its warp size, so that an
// original and its port make the same choices.
#ifndef XLATE_EMU_API_DEVICE_H
#define XLATE_EMU_API_DEVICE_H

#include "api_errors.h"

struct XL_OR(cudaDeviceProp, hipDeviceProp_t) {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, totalConstMem, memPitch,
      textureAlignment, texturePitchAlignment, reservedSharedMemPerBlock;
  int maxThreadsDim[3], maxGridSize[3], warpSize, major, minor, multiProcessorCount, maxThreadsPerBlock,
      maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor, clockRate,
      memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, computeMode, integrated, tccDriver,
      ECCEnabled, isMultiGpuBoard, pciBusID, pciDeviceID, pciDomainID, kernelExecTimeoutEnabled, canMapHostMemory,
      concurrentKernels, deviceOverlap, asyncEngineCount, unifiedAddressing, managedMemory, concurrentManagedAccess,
      pageableMemoryAccess, cooperativeLaunch, streamPrioritiesSupported, memoryPoolsSupported,
      hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio, maxTexture1D, maxTexture1DLinear, maxTexture2D[2],
      maxTexture3D[3];
#ifdef XLATE_EMU_HIP
  char gcnArchName[256];
  size_t maxSharedMemoryPerMultiProcessor;
#endif
};

namespace xlate {
namespace emu {

inline XL_OR(cudaDeviceProp, hipDeviceProp_t) properties() {
  XL_OR(cudaDeviceProp, hipDeviceProp_t) p = {};
  strcpy(p.name, "xlate emulator");
  p.totalGlobalMem = total_memory;
  p.sharedMemPerBlock = 48 << 10;
  p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = p.totalConstMem = 64 << 10;
  p.memPitch = p.maxGridSize[0] = INT_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = 65535;
  p.textureAlignment = 512, p.texturePitchAlignment = 32;
  p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2D[1] = 65536, p.maxTexture1DLinear = 1 << 27;
  p.maxTexture3D[0] = p.maxTexture3D[1] = p.maxTexture3D[2] = 16384, p.singleToDoublePrecisionPerfRatio = 2;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024, p.maxThreadsDim[2] = 64;
  p.warpSize = warpSize, p.major = 9;
  p.multiProcessorCount = 4, p.maxThreadsPerMultiProcessor = 2048, p.maxBlocksPerMultiProcessor = 32;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.clockRate = p.memoryClockRate = 1000000, p.memoryBusWidth = 128, p.l2CacheSize = 4 << 20;
  p.canMapHostMemory = p.concurrentKernels = p.deviceOverlap = p.asyncEngineCount = p.unifiedAddressing = 1;
  p.managedMemory = p.concurrentManagedAccess = p.cooperativeLaunch = p.streamPrioritiesSupported =
      p.memoryPoolsSupported = 1;
#ifdef XLATE_EMU_HIP
  strcpy(p.gcnArchName, warpSize == 64 ? "gfx90a" : "gfx1100");
  p.maxSharedMemoryPerMultiProcessor = p.sharedMemPerMultiprocessor;
#endif
  return p;
}

inline int on(int device) { return device == 0 ? success : invalid_device; }

}  // namespace emu
}  // namespace xlate

// CUDA's name, HIP's name, the driver's name, and the property.
#define XLATE_ATTRIBUTES(X)                                                                                            \
  X(MaxThreadsPerBlock, MaxThreadsPerBlock, MAX_THREADS_PER_BLOCK, maxThreadsPerBlock)                                 \
  X(MaxBlockDimX, MaxBlockDimX, MAX_BLOCK_DIM_X, maxThreadsDim[0])                                                     \
  X(MaxBlockDimY, MaxBlockDimY, MAX_BLOCK_DIM_Y, maxThreadsDim[1])                                                     \
  X(MaxBlockDimZ, MaxBlockDimZ, MAX_BLOCK_DIM_Z, maxThreadsDim[2])                                                     \
  X(MaxGridDimX, MaxGridDimX, MAX_GRID_DIM_X, maxGridSize[0])                                                          \
  X(MaxGridDimY, MaxGridDimY, MAX_GRID_DIM_Y, maxGridSize[1])                                                          \
  X(MaxGridDimZ, MaxGridDimZ, MAX_GRID_DIM_Z, maxGridSize[2])                                                          \
  X(MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, MAX_SHARED_MEMORY_PER_BLOCK, sharedMemPerBlock)                  \
  X(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, sharedMemPerBlockOptin)   \
  X(MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,          \
    sharedMemPerMultiprocessor)                                                                                        \
  X(TotalConstantMemory, TotalConstantMemory, TOTAL_CONSTANT_MEMORY, totalConstMem)                                    \
  X(TextureAlignment, TextureAlignment, TEXTURE_ALIGNMENT, textureAlignment)                                           \
  X(SingleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,         \
    singleToDoublePrecisionPerfRatio)                                                                                  \
  X(WarpSize, WarpSize, WARP_SIZE, warpSize)                                                                           \
  X(MaxRegistersPerBlock, MaxRegistersPerBlock, MAX_REGISTERS_PER_BLOCK, regsPerBlock)                                 \
  X(MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor, MAX_REGISTERS_PER_MULTIPROCESSOR,                    \
    regsPerMultiprocessor)                                                                                             \
  X(ClockRate, ClockRate, CLOCK_RATE, clockRate)                                                                       \
  X(MemoryClockRate, MemoryClockRate, MEMORY_CLOCK_RATE, memoryClockRate)                                              \
  X(GlobalMemoryBusWidth, MemoryBusWidth, GLOBAL_MEMORY_BUS_WIDTH, memoryBusWidth)                                     \
  X(L2CacheSize, L2CacheSize, L2_CACHE_SIZE, l2CacheSize)                                                              \
  X(MultiProcessorCount, MultiprocessorCount, MULTIPROCESSOR_COUNT, multiProcessorCount)                               \
  X(MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, MAX_THREADS_PER_MULTIPROCESSOR,                          \
    maxThreadsPerMultiProcessor)                                                                                       \
  X(MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor, MAX_BLOCKS_PER_MULTIPROCESSOR, maxBlocksPerMultiProcessor) \
  X(ComputeCapabilityMajor, ComputeCapabilityMajor, COMPUTE_CAPABILITY_MAJOR, major)                                   \
  X(ComputeCapabilityMinor, ComputeCapabilityMinor, COMPUTE_CAPABILITY_MINOR, minor)                                   \
  X(ComputeMode, ComputeMode, COMPUTE_MODE, computeMode)                                                               \
  X(Integrated, Integrated, INTEGRATED, integrated)                                                                    \
  X(EccEnabled, EccEnabled, ECC_ENABLED, ECCEnabled)                                                                   \
  X(PciBusId, PciBusId, PCI_BUS_ID, pciBusID)                                                                          \
  X(PciDeviceId, PciDeviceId, PCI_DEVICE_ID, pciDeviceID)                                                              \
  X(KernelExecTimeout, KernelExecTimeout, KERNEL_EXEC_TIMEOUT, kernelExecTimeoutEnabled)                               \
  X(CanMapHostMemory, CanMapHostMemory, CAN_MAP_HOST_MEMORY, canMapHostMemory)                                         \
  X(ConcurrentKernels, ConcurrentKernels, CONCURRENT_KERNELS, concurrentKernels)                                       \
  X(AsyncEngineCount, AsyncEngineCount, ASYNC_ENGINE_COUNT, asyncEngineCount)                                          \
  X(UnifiedAddressing, UnifiedAddressing, UNIFIED_ADDRESSING, unifiedAddressing)                                       \
  X(ManagedMemory, ManagedMemory, MANAGED_MEMORY, managedMemory)                                                       \
  X(ConcurrentManagedAccess, ConcurrentManagedAccess, CONCURRENT_MANAGED_ACCESS, concurrentManagedAccess)              \
  X(PageableMemoryAccess, PageableMemoryAccess, PAGEABLE_MEMORY_ACCESS, pageableMemoryAccess)                          \
  X(CooperativeLaunch, CooperativeLaunch, COOPERATIVE_LAUNCH, cooperativeLaunch)                                       \
  X(MemoryPoolsSupported, MemoryPoolsSupported, MEMORY_POOLS_SUPPORTED, memoryPoolsSupported)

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
XL_CALL(DeviceSetLimit)(XL_OR(cudaLimit, hipLimit_t), size_t) { return XL_DONE; }
XL_CALL(DeviceGetLimit)(size_t *value, XL_OR(cudaLimit, hipLimit_t) limit) {
  return *value = limit == XL_(LimitStackSize) ? 512 << 10 : 8 << 20, XL_DONE;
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
