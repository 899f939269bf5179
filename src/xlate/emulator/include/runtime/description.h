// The one emulated device. It describes itself alike to CUDA and HIP, apart from its warp size, so that an
// original and its port make the same choices.
#ifndef XLATE_EMU_RUNTIME_DESCRIPTION_H
#define XLATE_EMU_RUNTIME_DESCRIPTION_H

#include <limits.h>
#include <string.h>

#include "core.h"

namespace xlate {
namespace emu {

constexpr int multiprocessors = 4;
// For each multiprocessor. They are few, since each that has to be resident takes one of the host's threads.
constexpr int resident_blocks = 2;

template <class Properties>
Properties describe_device(int lanes) {
  Properties p = {};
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
  p.warpSize = lanes, p.major = 9;
  p.multiProcessorCount = multiprocessors, p.maxThreadsPerMultiProcessor = 2048, p.maxBlocksPerMultiProcessor = 32;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.clockRate = p.memoryClockRate = 1000000, p.memoryBusWidth = 128, p.l2CacheSize = 4 << 20;
  p.canMapHostMemory = p.concurrentKernels = p.deviceOverlap = p.asyncEngineCount = p.unifiedAddressing = 1;
  p.managedMemory = p.concurrentManagedAccess = p.cooperativeLaunch = p.streamPrioritiesSupported =
      p.memoryPoolsSupported = 1;
  return p;
}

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

#endif  // XLATE_EMU_RUNTIME_DESCRIPTION_H
