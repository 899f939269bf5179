// How the tracing library reaches the device. This ends each translation unit, where the runtime is known to be
// declared if the unit uses it at all.
#pragma GCC system_header
#if defined(__cplusplus) && __INCLUDE_LEVEL__ == 1

#if defined(XLATE_TRACE_SYCL) && defined(XLATE_SYCL_RUNTIME_H)
#define XLATE_TRACE_HAS_RUNTIME
namespace xlate_trace {
namespace device_side {

inline bool wait_for_device() { return !xlate::device_synchronize(); }
inline bool is_allocated(const void *memory) { return !xlate::detail::is_pageable(memory); }
inline bool read_memory(void *copy_to, const void *copy_from, ByteCount amount) {
  return !xlate::memcpy(copy_to, copy_from, amount);
}
inline void fill_memory(void *memory, int filler, ByteCount amount) {
  xlate::memset(memory, filler, amount), wait_for_device();
}

// A kernel's own event has its start and its end. A graph is several commands, so the first of them is not known.
struct Timer {
  uint64_t commands_before;
  sycl::event first_event, last_event;
};
inline void *start_timer(void *on_stream) {
  xlate::stream_state &target = xlate::detail::resolve(static_cast<xlate::stream_t>(on_stream));
  return new Timer{target.submitted, xlate::vendor::time_stamp(target.queue), {}};
}
inline void stop_timer(void *running, void *on_stream) {
  const xlate::stream_state &target = xlate::detail::resolve(static_cast<xlate::stream_t>(on_stream));
  Timer &stopped = *static_cast<Timer *>(running);
  stopped.last_event = target.submitted == stopped.commands_before ? stopped.first_event : target.last;
  if (target.submitted == stopped.commands_before + 1) stopped.first_event = target.last;
}
inline double read_timer(void *running) {
  const std::unique_ptr<Timer> stopped(static_cast<Timer *>(running));
  stopped->last_event.wait();
  return 1e-9 * double(stopped->last_event.get_profiling_info<sycl::info::event_profiling::command_end>() -
                       stopped->first_event.get_profiling_info<sycl::info::event_profiling::command_start>());
}

}  // namespace device_side
}  // namespace xlate_trace

#elif defined(XLATE_TRACE_PLAIN_SYCL) && defined(__LIBSYCL_MAJOR_VERSION)
namespace xlate_trace {
namespace device_side {

inline sycl::queue *queue_of(const void *memory) {
  for (auto *each = UsedQueue<sycl::queue>::latest(); each; each = each->earlier)
    if (sycl::get_pointer_type(memory, each->kept.get_context()) != sycl::usm::alloc::unknown) return &each->kept;
  return nullptr;
}
inline bool wait_for_device() {
  for (auto *each = UsedQueue<sycl::queue>::latest(); each; each = each->earlier) each->kept.wait();
  return true;
}
inline bool is_allocated(const void *memory) { return queue_of(memory); }
inline bool read_memory(void *copy_to, const void *copy_from, ByteCount amount) {
  sycl::queue *const owner = queue_of(copy_from);
  return owner && (owner->memcpy(copy_to, copy_from, amount).wait(), true);
}
inline void fill_memory(void *memory, int filler, ByteCount amount) {
  if (sycl::queue *const owner = queue_of(memory)) owner->memset(memory, filler, amount).wait();
}

}  // namespace device_side

// All its launches count as a library's, which are not timed.
inline const Backend &backend() {
  using namespace device_side;
  static const Backend functions = {wait_for_device, is_allocated, read_memory, fill_memory};
  return functions;
}

}  // namespace xlate_trace

#elif defined(XLATE_TRACE_HIP) ? defined(HIP_INCLUDE_HIP_HIP_RUNTIME_API_H) \
                               : defined(XLATE_TRACE_CUDA) && defined(CUDART_VERSION)
#define XLATE_TRACE_HAS_RUNTIME
namespace xlate_trace {
namespace device_side {

// An error that a probe causes is taken away again.
inline bool went_well(XLATE_TRACE_API(Error_t) call_status) {
  if (call_status) (void)XLATE_TRACE_API(GetLastError)();
  return !call_status;
}
inline bool wait_for_device() {
#if defined(__HIP_PLATFORM_AMD__) && HIP_VERSION_MAJOR < 7 && !defined(XLATE_EMU_HIP)
  // There, any call that succeeds wipes out the error that the program has yet to fetch.
  if (hipPeekAtLastError()) return false;
#endif
  return went_well(XLATE_TRACE_API(DeviceSynchronize)());
}
inline bool is_allocated(const void *memory) {
#ifdef XLATE_TRACE_HIP
  hipPointerAttribute_t found;
#else
  cudaPointerAttributes found;
#endif
  return went_well(XLATE_TRACE_API(PointerGetAttributes)(&found, memory)) && found.devicePointer;
}
inline bool read_memory(void *copy_to, const void *copy_from, ByteCount amount) {
  return went_well(XLATE_TRACE_API(Memcpy)(copy_to, copy_from, amount, XLATE_TRACE_API(MemcpyDefault)));
}
inline void fill_memory(void *memory, int filler, ByteCount amount) {
  if (!XLATE_TRACE_API(Memset)(memory, filler, amount)) (void)XLATE_TRACE_API(DeviceSynchronize)();
}

struct Timer {
  XLATE_TRACE_API(Event_t) first_event, last_event;
};
inline void *start_timer(void *on_stream) {
  Timer *started = new Timer();
  (void)XLATE_TRACE_API(EventCreate)(&started->first_event), (void)XLATE_TRACE_API(EventCreate)(&started->last_event);
  (void)XLATE_TRACE_API(EventRecord)(started->first_event, static_cast<XLATE_TRACE_STREAM>(on_stream));
  return started;
}
inline void stop_timer(void *running, void *on_stream) {
  (void)XLATE_TRACE_API(EventRecord)(static_cast<Timer *>(running)->last_event,
                                     static_cast<XLATE_TRACE_STREAM>(on_stream));
}
inline double read_timer(void *running) {
  const Timer stopped = *static_cast<Timer *>(running);
  delete static_cast<Timer *>(running);
  float milliseconds = 0;
  if (!XLATE_TRACE_API(EventSynchronize)(stopped.last_event))
    (void)XLATE_TRACE_API(EventElapsedTime)(&milliseconds, stopped.first_event, stopped.last_event);
  (void)XLATE_TRACE_API(EventDestroy)(stopped.first_event), (void)XLATE_TRACE_API(EventDestroy)(stopped.last_event);
  return milliseconds / 1e3;
}

}  // namespace device_side
}  // namespace xlate_trace
#endif

#ifdef XLATE_TRACE_HAS_RUNTIME
#include "arrays.h"

inline const xlate_trace::Backend &xlate_trace::backend() {
  using namespace device_side;
  static const Backend functions = {wait_for_device, is_allocated, read_memory, fill_memory,
                                    start_timer,     stop_timer,   read_timer};
  return functions;
}
#endif

#endif
