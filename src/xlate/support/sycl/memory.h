// Device, pinned and managed memory, as SYCL's unified shared memory.
#ifndef XLATE_SYCL_MEMORY_H
#define XLATE_SYCL_MEMORY_H

#include <cstring>

#include "devices.h"

#include "../common/pool_books.h"

namespace xlate {
namespace types {

struct extent {
  size_t width, height, depth;
};
struct pitched_ptr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
enum memory_type { memory_type_unregistered, memory_type_host, memory_type_device, memory_type_managed };
struct pointer_attributes {
  memory_type type;
  int device;
  void *devicePointer, *hostPointer;
};
enum memory_advise {
  mem_advise_set_read_mostly = 1,
  mem_advise_unset_read_mostly,
  mem_advise_set_preferred_location,
  mem_advise_unset_preferred_location,
  mem_advise_set_accessed_by,
  mem_advise_unset_accessed_by
};
enum mem_location_type { mem_location_type_device = 1, mem_location_type_host };
struct mem_location {
  mem_location_type type;
  int id;
};

}  // namespace types

constexpr unsigned host_alloc_default = 0, host_alloc_portable = 1, host_alloc_mapped = 2,
                   host_alloc_write_combined = 4, host_register_default = 0, host_register_portable = 1,
                   host_register_mapped = 2, host_register_read_only = 8, mem_attach_global = 1, mem_attach_host = 2,
                   mem_attach_single = 4;

inline extent make_extent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline pitched_ptr make_pitched_ptr(void *memory, size_t pitch, size_t width, size_t height) {
  return {memory, pitch, width, height};
}

namespace detail {

inline sycl::usm::alloc kind_of(const void *memory) { return sycl::get_pointer_type(memory, queue().get_context()); }

using pooled = std::map<void *, std::pair<pools::pool *, int64_t>>;
inline void take_from_pool(void *memory) {
  const guard held(lock());
  if (const auto found = lasting<pooled>().extract(memory)) found.mapped().first->count(-found.mapped().second);
}

template <class T>
error allocate(T *pointer, size_t bytes, sycl::usm::alloc kind) {
  if (!pointer) return report(error_invalid_value);
  const bool possible = bytes != 0 && bytes >> 48 == 0;
  void *memory = possible ? or_stop([=] { return sycl::aligned_alloc(512, bytes, queue(), kind); }) : nullptr;
  // A GPU's fresh memory tends to be zero, and programs count on that. On the CPU only large blocks are.
  if (memory && bytes < 64 << 20 && queue().get_device().is_cpu()) std::memset(memory, 0, bytes);
  *pointer = (T)memory;
  return report(memory || !bytes ? success : error_memory_allocation);
}

}  // namespace detail

template <class T>
error malloc_device(T *pointer, size_t bytes) {
  return detail::allocate(pointer, bytes, sycl::usm::alloc::device);
}
template <class T>
error malloc_host(T *pointer, size_t bytes, unsigned = 0) {
  return detail::allocate(pointer, bytes, sycl::usm::alloc::host);
}
template <class T>
error malloc_shared(T *pointer, size_t bytes, unsigned = 0) {
  return detail::allocate(pointer, bytes, sycl::usm::alloc::shared);
}
template <class T>
error malloc_async(T *pointer, size_t bytes, pools::pool *pool, stream_t) {
  const error status = malloc_device(pointer, bytes);
  const detail::guard held(detail::lock());
  if (!status && bytes) pool->count(bytes), detail::lasting<detail::pooled>()[(void *)*pointer] = {pool, bytes};
  return status;
}
template <class T>
error malloc_async(T *pointer, size_t bytes, stream_t stream) {
  return malloc_async(pointer, bytes, pools::current(), stream);
}
template <class T>
error malloc_pitch(T *pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return malloc_device(pointer, *pitch * height);
}
inline error malloc_3d(pitched_ptr *box, extent size) {
  box->xsize = size.width, box->ysize = size.height;
  return malloc_pitch(&box->ptr, &box->pitch, size.width, size.height * size.depth);
}

// Waits for the device. In a kernel it does nothing: that is the destructor of an argument, which is a mere copy.
inline error free([[maybe_unused]] void *memory) {
#ifdef __SYCL_DEVICE_ONLY__
  return success;
#else
  const error status = device_synchronize();
  if (!memory) return status;
  if (detail::kind_of(memory) == sycl::usm::alloc::unknown) return detail::report(error_invalid_value);
  detail::take_from_pool(memory);
  return detail::or_stop([=] { sycl::free(memory, queue()); }), status;
#endif
}

// A graph that is being captured goes on using the memory.
inline error free_async(void *memory, stream_t stream) {
  return detail::is_capturing(detail::resolve(stream)) ? success : xlate::free(memory);
}

inline error mem_get_info(size_t *unused, size_t *total) {
  *unused = vendor::free_memory(queue().get_device());
  return *total = queue().get_device().get_info<sycl::info::device::global_mem_size>(), success;
}

// Copies work without pinning.
inline error host_register(void *, size_t, unsigned) { return success; }
inline error host_unregister(void *) { return success; }

template <class T>
error host_get_device_pointer(T *pointer, void *host, unsigned) {
  if (detail::kind_of(host) == sycl::usm::alloc::unknown &&
      !queue().get_device().has(sycl::aspect::usm_system_allocations))
    detail::stop("kernels on this device cannot reach registered memory; allocate it with xlate::malloc_host");
  return *pointer = (T)host, success;
}

inline error pointer_get_attributes(pointer_attributes *found, const void *pointer) {
  using sycl::usm::alloc;
  const alloc kind = detail::kind_of(pointer);
  void *memory = const_cast<void *>(pointer);
  found->type = kind == alloc::device   ? memory_type_device
                : kind == alloc::host   ? memory_type_host
                : kind == alloc::shared ? memory_type_managed
                                        : memory_type_unregistered;
  found->device = kind == alloc::unknown ? -2 : detail::current_index;
  found->devicePointer = kind == alloc::unknown ? nullptr : memory;
  found->hostPointer = kind == alloc::device ? nullptr : memory;
  return success;
}

// SYCL prefetches towards the device only.
inline error mem_prefetch_async(const void *memory, size_t bytes, int device, stream_t stream = default_stream) {
  if (device == cpu_device_id) return success;
  return detail::submit(stream, graphs::empty, [=](sycl::handler &handler) { handler.prefetch(memory, bytes); });
}
inline error mem_prefetch_async(const void *memory, size_t bytes, mem_location to, unsigned,
                                stream_t stream = default_stream) {
  return mem_prefetch_async(memory, bytes, to.type == mem_location_type_device ? to.id : cpu_device_id, stream);
}
inline error mem_advise(const void *, size_t, memory_advise, int) { return success; }
inline error mem_advise(const void *, size_t, memory_advise, mem_location) { return success; }
inline error stream_attach_mem_async(stream_t, void *, size_t = 0, unsigned = 0) { return success; }

}  // namespace xlate

#endif  // XLATE_SYCL_MEMORY_H
