// Everything that the port needs beyond SYCL 2020. Another implementation than DPC++ needs changes to this file
// and to standard.h and texture_units.h alone.
#ifndef XLATE_SYCL_EXTENSIONS_H
#define XLATE_SYCL_EXTENSIONS_H

#include "dialect.h"
#include "standard.h"

// NVIDIA and AMD GPUs form warps across the rows of a work-group, and their barriers do not wait for threads that
// have returned. Other devices do neither, and the headers make up for it.
#ifdef XLATE_FOR_GPU
#define XLATE_NATIVE_WORK_GROUPS 1
#define XLATE_WARP_KERNEL
#else
#define XLATE_WARP_KERNEL [[sycl::reqd_sub_group_size(32)]]
#endif

namespace xlate::vendor {

namespace oneapi = sycl::ext::oneapi;
namespace experimental = oneapi::experimental;

using bfloat16 = oneapi::bfloat16;
using experimental::device_global;

inline bool has_native_work_groups(const sycl::device &device) {
  return device.get_backend() == sycl::backend::ext_oneapi_cuda ||
         device.get_backend() == sycl::backend::ext_oneapi_hip;
}

inline size_t free_memory(const sycl::device &device) {
  return device.has(sycl::aspect::ext_intel_free_memory)
             ? device.get_info<sycl::ext::intel::info::device::free_memory>()
             : device.get_info<sycl::info::device::global_mem_size>();
}

// In kHz and bits, or 0 where the device does not tell.
inline unsigned memory_clock_rate(const sycl::device &device) {
  if (!device.has(sycl::aspect::ext_intel_memory_clock_rate)) return 0;
  return 1000 * device.get_info<sycl::ext::intel::info::device::memory_clock_rate>();
}
inline unsigned memory_bus_width(const sycl::device &device) {
  if (!device.has(sycl::aspect::ext_intel_memory_bus_width)) return 0;
  return device.get_info<sycl::ext::intel::info::device::memory_bus_width>();
}

// Profiling slows every command of a queue, so it is on only where time stamps need it or XLATE_PROFILE is set.
inline bool needs_profiling(const sycl::device &device) {
  return std::getenv("XLATE_PROFILE") || !device.has(sycl::aspect::ext_oneapi_queue_profiling_tag);
}
inline sycl::event time_stamp(sycl::queue &queue) { return experimental::submit_profiling_tag(queue); }
inline void marker(sycl::handler &handler) { handler.ext_oneapi_barrier(); }

template <class Kernel>
void parallel_for(sycl::handler &handler, sycl::nd_range<3> range, size_t scratch_bytes, const Kernel &kernel) {
  const experimental::properties scratch{experimental::work_group_scratch_size(scratch_bytes ? scratch_bytes : 1)};
  experimental::nd_launch(handler, experimental::launch_config{range, scratch}, kernel);
}

// A number that differs between translation units, even between two that are made from one file.
#ifdef SYCL_LANGUAGE_VERSION
static constexpr char unit_anchor = 0;
constexpr uint64_t hash(const char *text) { return *text ? hash(text + 1) * 1099511628211u + uint8_t(*text) : 0; }
static constexpr uint64_t unit = hash(__builtin_sycl_unique_stable_id(unit_anchor));
#endif

XLATE_DEVICE sycl::nd_item<3> item() { return oneapi::this_work_item::get_nd_item<3>(); }

// One T for each work-group and each Tag.
template <class T, class Tag>
XLATE_DEVICE T &work_group_object() {
#ifdef __AMDGCN__  // which rejects the initializer that work_group_static gets
  return *oneapi::group_local_memory_for_overwrite<T>(item().get_group());
#else
  experimental::work_group_static<T> object;  // implicitly static; DPC++ rejects the keyword in a template
  return object;
#endif
}
XLATE_DEVICE void *work_group_scratch() { return experimental::get_work_group_scratch_memory(); }
// DPC++ gives a kernel its scratch memory only if its own file asks for that, whatever the files that it calls into do.
// Asking slows a kernel on the CPU, so only programs that need it define the macro.
XLATE_DEVICE void provide_scratch() {
#ifdef XLATE_SCRATCH_ACROSS_FILES
  static_cast<void>(work_group_scratch());
#endif
}

template <class... Values>
XLATE_DEVICE int print(const char *format, Values... values) {
  return experimental::printf(format, values...);
}

// The primitives of 32-lane warps. A sub-group of 64 work-items acts as two of them.
#ifdef __NVPTX__
XLATE_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
XLATE_DEVICE unsigned active_lanes() { return __nvvm_activemask(); }
XLATE_DEVICE unsigned ballot(unsigned mask, bool predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
XLATE_DEVICE int read_lane(unsigned mask, int word, int source) {
  return __nvvm_shfl_sync_idx_i32(mask, word, source, 31);
}
XLATE_DEVICE void join_lanes(unsigned mask) { __nvvm_bar_warp_sync(mask); }
#else
XLATE_DEVICE unsigned sub_group_lane() { return item().get_sub_group().get_local_linear_id(); }
XLATE_DEVICE unsigned lane() { return sub_group_lane() & 31; }
XLATE_DEVICE unsigned ballot(unsigned mask, bool predicate) {
  unsigned long long votes = 0;
  oneapi::group_ballot(item().get_sub_group(), predicate).extract_bits(votes);
  return unsigned(votes >> (sub_group_lane() & 32)) & mask;
}
XLATE_DEVICE unsigned active_lanes() { return ballot(~0u, true); }
XLATE_DEVICE int read_lane(unsigned, int word, int source) {
  return sycl::select_from_group(item().get_sub_group(), word, (sub_group_lane() & 32) | source);
}
// The lanes of a sub-group run in step, so a mask has no lanes to wait for.
XLATE_DEVICE void join_lanes(unsigned) { sycl::group_barrier(item().get_sub_group()); }
#endif

// A barrier that counts the work-items whose predicate holds.
XLATE_DEVICE int counting_barrier(bool predicate) {
#ifdef __NVPTX__
  return __nvvm_bar0_popc(predicate);
#else
  sycl::group_barrier(item().get_group());
  return sycl::reduce_over_group(item().get_group(), int(predicate), sycl::plus<int>());
#endif
}

#ifdef XLATE_NATIVE_WORK_GROUPS
#define XLATE_HAS_CYCLE_COUNTER 1
#endif
#ifdef __NVPTX__
XLATE_DEVICE long long cycles() { return __nvvm_read_ptx_sreg_clock64(); }
#elif defined(__AMDGCN__)
XLATE_DEVICE long long cycles() { return __builtin_readcyclecounter(); }
#endif

}  // namespace xlate::vendor

#endif  // XLATE_SYCL_EXTENSIONS_H
