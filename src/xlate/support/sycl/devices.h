// Choosing a device, and asking about it. Where SYCL has no such query, the answer is that of a current NVIDIA GPU.
#ifndef XLATE_SYCL_DEVICES_H
#define XLATE_SYCL_DEVICES_H

#include <climits>

#include "queues.h"

#include "../common/device_properties.h"

// An attribute, and the property that it reads.
#define XLATE_ATTRIBUTES(X)                                                  \
  X(max_threads_per_block, maxThreadsPerBlock)                               \
  X(max_block_dim_x, maxThreadsDim[0])                                       \
  X(max_block_dim_y, maxThreadsDim[1])                                       \
  X(max_block_dim_z, maxThreadsDim[2])                                       \
  X(max_grid_dim_x, maxGridSize[0])                                          \
  X(max_grid_dim_y, maxGridSize[1])                                          \
  X(max_grid_dim_z, maxGridSize[2])                                          \
  X(max_shared_memory_per_block, sharedMemPerBlock)                          \
  X(max_shared_memory_per_block_optin, sharedMemPerBlockOptin)               \
  X(max_shared_memory_per_multiprocessor, sharedMemPerMultiprocessor)        \
  X(total_constant_memory, totalConstMem)                                    \
  X(warp_size, warpSize)                                                     \
  X(max_pitch, memPitch)                                                     \
  X(texture_alignment, textureAlignment)                                     \
  X(max_registers_per_block, regsPerBlock)                                   \
  X(max_registers_per_multiprocessor, regsPerMultiprocessor)                 \
  X(clock_rate, clockRate)                                                   \
  X(memory_clock_rate, memoryClockRate)                                      \
  X(global_memory_bus_width, memoryBusWidth)                                 \
  X(l2_cache_size, l2CacheSize)                                              \
  X(multi_processor_count, multiProcessorCount)                              \
  X(max_threads_per_multi_processor, maxThreadsPerMultiProcessor)            \
  X(max_blocks_per_multiprocessor, maxBlocksPerMultiProcessor)               \
  X(compute_capability_major, major)                                         \
  X(compute_capability_minor, minor)                                         \
  X(compute_mode, computeMode)                                               \
  X(integrated, integrated)                                                  \
  X(tcc_driver, tccDriver)                                                   \
  X(ecc_enabled, ECCEnabled)                                                 \
  X(pci_bus_id, pciBusID)                                                    \
  X(pci_device_id, pciDeviceID)                                              \
  X(pci_domain_id, pciDomainID)                                              \
  X(kernel_exec_timeout, kernelExecTimeoutEnabled)                           \
  X(can_map_host_memory, canMapHostMemory)                                   \
  X(concurrent_kernels, concurrentKernels)                                   \
  X(gpu_overlap, deviceOverlap)                                              \
  X(async_engine_count, asyncEngineCount)                                    \
  X(unified_addressing, unifiedAddressing)                                   \
  X(managed_memory, managedMemory)                                           \
  X(concurrent_managed_access, concurrentManagedAccess)                      \
  X(pageable_memory_access, pageableMemoryAccess)                            \
  X(cooperative_launch, cooperativeLaunch)                                   \
  X(stream_priorities_supported, streamPrioritiesSupported)                  \
  X(single_to_double_precision_perf_ratio, singleToDoublePrecisionPerfRatio) \
  X(memory_pools_supported, memoryPoolsSupported)

namespace xlate {
namespace types {

struct device_properties {
  XLATE_DEVICE_PROPERTIES
};

#define XLATE_ATTRIBUTE_NAME(name, property) dev_attr_##name,
enum device_attr { XLATE_ATTRIBUTES(XLATE_ATTRIBUTE_NAME) };
enum compute_mode {
  compute_mode_default,
  compute_mode_exclusive,
  compute_mode_prohibited,
  compute_mode_exclusive_process
};
enum limit { limit_stack_size, limit_printf_fifo_size, limit_malloc_heap_size };
enum func_cache { func_cache_prefer_none, func_cache_prefer_shared, func_cache_prefer_l1, func_cache_prefer_equal };
enum shared_mem_config {
  shared_mem_bank_size_default,
  shared_mem_bank_size_four_byte,
  shared_mem_bank_size_eight_byte
};

}  // namespace types

constexpr int warp_size = 32, cpu_device_id = -1;
constexpr unsigned device_schedule_auto = 0, device_schedule_spin = 1, device_schedule_yield = 2,
                   device_schedule_blocking_sync = 4, device_map_host = 8, device_lmem_resize_to_max = 16;

namespace detail {

inline bool is_device(int index) { return size_t(index) < devices().size(); }

inline device_properties describe(const sycl::device &device) {
  namespace info = sycl::info::device;
  device_properties p = {};
  device.get_info<info::name>().copy(p.name, sizeof p.name - 1);
  p.totalGlobalMem = device.get_info<info::global_mem_size>();
  p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = device.get_info<info::local_mem_size>();
  p.sharedMemPerBlock = std::min<size_t>(p.sharedMemPerBlockOptin, 48 << 10);
  p.totalConstMem = 64 << 10, p.textureAlignment = 512, p.texturePitchAlignment = 32;
  p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2D[1] = 65536, p.maxTexture1DLinear = 1 << 27;
  p.maxTexture3D[0] = p.maxTexture3D[1] = p.maxTexture3D[2] = 16384, p.singleToDoublePrecisionPerfRatio = 2;
  p.memPitch = p.maxGridSize[0] = INT_MAX, p.maxGridSize[1] = p.maxGridSize[2] = 65535;
  p.maxThreadsPerBlock = int(std::min<size_t>(device.get_info<info::max_work_group_size>(), 1024));
  p.maxThreadsDim[0] = p.maxThreadsDim[1] = p.maxThreadsPerBlock, p.maxThreadsDim[2] = 64;
  p.warpSize = warp_size, p.major = 9;
  p.multiProcessorCount = int(device.get_info<info::max_compute_units>());
  p.maxThreadsPerMultiProcessor = 2 * p.maxThreadsPerBlock, p.maxBlocksPerMultiProcessor = 32;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  // Programs divide by these, so they are never 0.
  p.clockRate = 1000 * int(std::max(device.get_info<info::max_clock_frequency>(), 1u));
  p.memoryClockRate = int(std::max(vendor::memory_clock_rate(device), 1u));
  p.memoryBusWidth = int(std::max(vendor::memory_bus_width(device), 8u));
  p.l2CacheSize = int(std::min<uint64_t>(device.get_info<info::global_mem_cache_size>(), INT_MAX));
  p.integrated = device.is_cpu(), p.ECCEnabled = device.get_info<info::error_correction_support>();
  p.canMapHostMemory = device.has(sycl::aspect::usm_host_allocations);
  p.managedMemory = device.has(sycl::aspect::usm_shared_allocations);
  p.concurrentManagedAccess = device.has(sycl::aspect::usm_atomic_shared_allocations);
  p.pageableMemoryAccess = device.has(sycl::aspect::usm_system_allocations);
  p.concurrentKernels = p.deviceOverlap = p.asyncEngineCount = p.unifiedAddressing = p.memoryPoolsSupported =
      p.cooperativeLaunch = 1;
  return p;
}

}  // namespace detail

inline error get_device_count(int *count) { return *count = int(detail::devices().size()), success; }
inline error get_device(int *index) { return *index = detail::current_index, success; }
inline error set_device(int index) {
  if (!detail::is_device(index)) return detail::report(error_invalid_device);
  return detail::current_index = index, success;
}

inline error get_device_properties(device_properties *properties, int index) {
  if (!detail::is_device(index)) return detail::report(error_invalid_device);
  *properties = detail::or_stop([=] { return detail::describe(detail::devices()[index].device); });
  return success;
}

#define XLATE_ATTRIBUTE_VALUE(name, property) int(p.property),
inline error device_get_attribute(int *value, device_attr attribute, int index) {
  device_properties p;
  if (const error status = get_device_properties(&p, index)) return status;
  const int values[] = {XLATE_ATTRIBUTES(XLATE_ATTRIBUTE_VALUE)};
  if (size_t(attribute) >= std::size(values)) return detail::report(error_invalid_value);
  return *value = values[attribute], success;
}

inline error device_synchronize() { return detail::finish(detail::current_device()), detail::report(success); }
inline error device_reset() { return device_synchronize(), detail::last_error = detail::lasting_error = success; }

// Hints that SYCL has no use for.
inline error set_device_flags(unsigned) { return success; }
inline error get_device_flags(unsigned *flags) { return *flags = device_map_host, success; }
inline error device_set_cache_config(func_cache) { return success; }
inline error device_set_shared_mem_config(shared_mem_config) { return success; }
inline error profiler_start() { return success; }
inline error profiler_stop() { return success; }

// Copies between devices work, but a kernel reaches its own device's memory alone.
inline error device_can_access_peer(int *can, int index, int peer) {
  return *can = 0, detail::report(detail::is_device(index) && detail::is_device(peer) ? success : error_invalid_device);
}
inline error device_enable_peer_access(int, unsigned) { return detail::report(error_peer_access_unsupported); }
inline error device_disable_peer_access(int) { return detail::report(error_peer_access_not_enabled); }

inline error runtime_get_version(int *version) { return *version = 13000, success; }
inline error driver_get_version(int *version) { return runtime_get_version(version); }

}  // namespace xlate

#endif  // XLATE_SYCL_DEVICES_H
