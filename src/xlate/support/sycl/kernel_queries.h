// Hints and questions about a kernel. SYCL takes none of the hints, and the answers follow from the device's limits.
#ifndef XLATE_SYCL_KERNEL_QUERIES_H
#define XLATE_SYCL_KERNEL_QUERIES_H

#include "devices.h"

namespace xlate {
namespace types {

enum func_attribute {
  func_attribute_max_dynamic_shared_memory_size = 8,
  func_attribute_preferred_shared_memory_carveout
};
enum shared_carveout {
  sharedmem_carveout_default = -1,
  sharedmem_carveout_max_l1 = 0,
  sharedmem_carveout_max_shared = 100
};
struct func_attributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
      preferredShmemCarveout;
};

}  // namespace types

namespace detail {

inline device_properties limits() { return describe(current_device().device); }

}  // namespace detail

constexpr unsigned occupancy_default = 0;

template <class Kernel>
error func_set_cache_config(Kernel, func_cache) {
  return success;
}
template <class Kernel>
error func_set_shared_mem_config(Kernel, shared_mem_config) {
  return success;
}
template <class Kernel>
error func_set_attribute(Kernel, func_attribute attribute, int value) {
  const bool too_much = attribute == func_attribute_max_dynamic_shared_memory_size &&
                        size_t(value) > detail::limits().sharedMemPerBlockOptin;
  return detail::report(too_much ? error_invalid_value : success);
}
template <class Kernel>
error func_get_attributes(func_attributes *attributes, Kernel) {
  const device_properties limits = detail::limits();
  return *attributes = {0, 0, 0, limits.maxThreadsPerBlock, 32, 90, 90, 0, int(limits.sharedMemPerBlock), -1}, success;
}

template <class Kernel>
error occupancy_max_active_blocks_per_multiprocessor(int *groups, Kernel, int group_size, size_t local_bytes,
                                                     unsigned = 0) {
  const device_properties limits = detail::limits();
  if (group_size <= 0) return detail::report(error_invalid_value);
  *groups =
      std::min(limits.maxThreadsPerMultiProcessor / ((group_size + 31) / 32 * 32), limits.maxBlocksPerMultiProcessor);
  if (local_bytes) *groups = std::min(*groups, int(limits.sharedMemPerMultiprocessor / local_bytes));
  // Elsewhere a compute unit is a core, or one of the vector engines that a work-group is spread over.
  if (!vendor::has_native_work_groups(detail::current_device().device)) *groups = std::min(*groups, 1);
  return success;
}
template <class Kernel>
error occupancy_max_potential_block_size(int *groups, int *group_size, Kernel kernel, size_t local_bytes = 0,
                                         int most = 0) {
  const device_properties limits = detail::limits();
  *group_size = most > 0 ? std::min(most, limits.maxThreadsPerBlock) : limits.maxThreadsPerBlock;
  const error status = occupancy_max_active_blocks_per_multiprocessor(groups, kernel, *group_size, local_bytes);
  return *groups *= limits.multiProcessorCount, status;
}

}  // namespace xlate

#endif  // XLATE_SYCL_KERNEL_QUERIES_H
