// The members of a device's properties, for C and C++.
#ifndef XLATE_COMMON_DEVICE_PROPERTIES_H
#define XLATE_COMMON_DEVICE_PROPERTIES_H

#define XLATE_DEVICE_PROPERTIES                                                                                      \
  char name[256];                                                                                                    \
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, totalConstMem,       \
      memPitch, textureAlignment, texturePitchAlignment, reservedSharedMemPerBlock;                                  \
  int maxThreadsDim[3], maxGridSize[3], warpSize, major, minor, multiProcessorCount, maxThreadsPerBlock,             \
      maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor, clockRate,       \
      memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, computeMode, integrated, tccDriver,    \
      ECCEnabled, isMultiGpuBoard, pciBusID, pciDeviceID, pciDomainID, kernelExecTimeoutEnabled, canMapHostMemory,   \
      concurrentKernels, deviceOverlap, asyncEngineCount, unifiedAddressing, managedMemory, concurrentManagedAccess, \
      pageableMemoryAccess, cooperativeLaunch, cooperativeMultiDeviceLaunch, streamPrioritiesSupported,              \
      memoryPoolsSupported, hostNativeAtomicSupported, computePreemptionSupported, globalL1CacheSupported,           \
      localL1CacheSupported, singleToDoublePrecisionPerfRatio, maxTexture1D, maxTexture1DLinear, maxTexture2D[2],    \
      maxTexture3D[3];                                                                                               \
  char gcnArchName[256];                                                                                             \
  size_t maxSharedMemoryPerMultiProcessor;

#endif  // XLATE_COMMON_DEVICE_PROPERTIES_H
