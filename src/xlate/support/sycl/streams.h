// Streams, events and host callbacks.
#ifndef XLATE_SYCL_STREAMS_H
#define XLATE_SYCL_STREAMS_H

#include <algorithm>
#include <optional>

#include "queues.h"

namespace xlate {
namespace types {

struct event_state {
  unsigned flags;
  std::optional<sycl::event> stamp{};
  graphs::position capture{};
};
using event_t = event_state *;
using host_fn_t = void (*)(void *);
using stream_callback_t = void (*)(stream_t, error, void *);

}  // namespace types

inline error stream_create_with_priority(stream_t *stream, unsigned flags, int priority) {
  const detail::guard held(detail::lock());
  *stream = &detail::add_stream(detail::current_device(), flags, priority);
  return detail::report(success);
}
inline error stream_create_with_flags(stream_t *stream, unsigned flags) {
  return stream_create_with_priority(stream, flags, 0);
}
inline error stream_create(stream_t *stream) { return stream_create_with_flags(stream, stream_default); }
inline error stream_get_flags(stream_t stream, unsigned *flags) {
  return *flags = detail::resolve(stream).flags, success;
}
inline error stream_get_priority(stream_t stream, int *priority) {
  return *priority = detail::resolve(stream).priority, success;
}
inline error device_get_stream_priority_range(int *least, int *greatest) {
  for (int *bound : {least, greatest})
    if (bound) *bound = 0;
  return success;
}

inline error stream_synchronize(stream_t stream) {
  if (!stream) detail::order_with_default_stream(detail::resolve(stream));
  detail::finish(detail::resolve(stream));
  return detail::report(success);
}

inline error stream_query(stream_t handle) {
  const detail::guard held(detail::lock());
  stream_state &stream = detail::resolve(handle);
  if (!handle) detail::order_with_default_stream(stream);
  const bool done = std::all_of(stream.awaited.begin(), stream.awaited.end(), detail::is_complete);
  return done && detail::is_complete(stream.last) ? stream_synchronize(handle) : error_not_ready;
}

inline error stream_destroy([[maybe_unused]] stream_t stream) {
#ifndef __SYCL_DEVICE_ONLY__
  if (!stream) return detail::report(error_invalid_resource_handle);
  detail::finish(*stream);
  const detail::guard held(detail::lock());
  stream->device->streams.remove_if([=](const stream_state &other) { return &other == stream; });
#endif
  return success;
}

inline error launch_host_func(stream_t stream, host_fn_t function, void *data) {
  return detail::submit(stream, graphs::host,
                        [=](sycl::handler &handler) { handler.host_task([=] { function(data); }); });
}
inline error stream_add_callback(stream_t stream, stream_callback_t callback, void *data, unsigned) {
  return detail::submit(stream, graphs::host,
                        [=](sycl::handler &handler) { handler.host_task([=] { callback(stream, success, data); }); });
}

constexpr unsigned event_default = 0, event_blocking_sync = 1, event_disable_timing = 2, event_record_default = 0,
                   event_wait_default = 0;

inline error event_create_with_flags(event_t *event, unsigned flags) {
  return *event = new event_state{flags}, success;
}
inline error event_create(event_t *event, unsigned flags = event_default) {
  return event_create_with_flags(event, flags);
}
inline error event_destroy(event_t event) { return delete event, success; }

inline error event_record(event_t event, stream_t handle = default_stream, unsigned = 0) {
  if (!event) return detail::report(error_invalid_resource_handle);
  const detail::guard held(detail::lock());
  stream_state &stream = detail::resolve(handle);
  if (detail::is_open(event->capture = stream.capture)) return success;
  const error status = detail::submit(handle, graphs::record, vendor::marker);
  const bool timed = !(event->flags & event_disable_timing);
  event->stamp = timed ? detail::or_stop([&] { return vendor::time_stamp(stream.queue); }) : stream.last;
  return status;
}

inline error stream_wait_event(stream_t handle, event_t event, unsigned = 0) {
  if (!event) return detail::report(error_invalid_resource_handle);
  const detail::guard held(detail::lock());
  stream_state &stream = detail::resolve(handle);
  if (detail::is_open(event->capture))
    return stream.capture = detail::captures.join(stream.capture, event->capture), success;
  if (event->stamp) stream.awaited.push_back(*event->stamp);
  return success;
}

inline error event_synchronize(event_t event) {
  if (!event) return detail::report(error_invalid_resource_handle);
  if (event->stamp) detail::or_stop([&] { event->stamp->wait_and_throw(); });
  if (detail::look_for_faults) detail::look_for_faults();
  return detail::report(success);
}

inline error event_query(event_t event) {
  return event && event->stamp && !detail::is_complete(*event->stamp) ? error_not_ready : event_synchronize(event);
}

// By the device's own clock.
inline error event_elapsed_time(float *milliseconds, event_t start, event_t stop) {
  for (event_t event : {start, stop}) {
    if (!event || !event->stamp || event->flags & event_disable_timing)
      return detail::report(error_invalid_resource_handle);
    // A program that has waited for the work before an event counts on the event being complete too.
    event_synchronize(event);
  }
  const auto time = [](event_t event) {
    return detail::or_stop(
        [&] { return event->stamp->get_profiling_info<sycl::info::event_profiling::command_end>(); });
  };
  *milliseconds = float(1e-6 * double(int64_t(time(stop) - time(start))));
  return detail::report(success);
}

// The only limit that has an effect is the size of the heap.
inline error device_set_limit(limit which, size_t value) {
  if (which != limit_malloc_heap_size) return success;
  detail::heap_bytes = value;
  if (detail::resize_heap) detail::resize_heap(queue());
  return success;
}
inline error device_get_limit(size_t *value, limit which) {
  return *value = which == limit_stack_size         ? 1024
                  : which == limit_malloc_heap_size ? detail::heap_bytes
                                                    : 8 << 20,
         success;
}

}  // namespace xlate

#endif  // XLATE_SYCL_STREAMS_H
