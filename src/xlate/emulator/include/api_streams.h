// Streams, events and host callbacks.
#ifndef XLATE_EMU_API_STREAMS_H
#define XLATE_EMU_API_STREAMS_H

#include "api_errors.h"

constexpr unsigned XL_(StreamDefault) = 0, XL_(StreamNonBlocking) = xlate::emu::Stream::non_blocking,
                   XL_(EventDefault) = 0, XL_(EventBlockingSync) = 1, XL_(EventDisableTiming) = 2,
                   XL_(EventWaitDefault) = 0;
static const XL_(Stream_t) XL_(StreamLegacy) = reinterpret_cast<XL_(Stream_t)>(1),
                           XL_(StreamPerThread) = reinterpret_cast<XL_(Stream_t)>(2);
typedef void (*XL_(HostFn_t))(void *);
typedef void (*XL_(StreamCallback_t))(XL_(Stream_t), XL_(Error_t), void *);

XL_CALL(StreamCreateWithPriority)(XL_(Stream_t) * stream, unsigned flags, int priority) {
  return *stream = new xlate::emu::Stream{flags, priority}, XL_DONE;
}
XL_CALL(StreamCreateWithFlags)(XL_(Stream_t) * stream, unsigned flags) {
  return XL_(StreamCreateWithPriority)(stream, flags, 0);
}
XL_CALL(StreamCreate)(XL_(Stream_t) * stream) { return XL_(StreamCreateWithFlags)(stream, 0); }
XL_CALL(StreamDestroy)(XL_(Stream_t) stream) {
  if (&xlate::emu::resolve(stream) != stream) return XL_STATUS(xlate::emu::invalid_handle);
  return xlate::emu::destroy(stream), XL_DONE;
}
XL_CALL(StreamGetFlags)(XL_(Stream_t) stream, unsigned *flags) {
  return *flags = xlate::emu::resolve(stream).flags, XL_DONE;
}
XL_CALL(StreamGetPriority)(XL_(Stream_t) stream, int *priority) {
  return *priority = xlate::emu::resolve(stream).priority, XL_DONE;
}
XL_CALL(DeviceGetStreamPriorityRange)(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = -1;
  return XL_DONE;
}
XL_CALL(StreamSynchronize)(XL_(Stream_t) stream) { return XL_STATUS(xlate::emu::synchronize(stream)); }
XL_CALL(StreamQuery)(XL_(Stream_t) stream) { return XL_(StreamSynchronize)(stream); }
XL_CALL(StreamWaitEvent)(XL_(Stream_t) stream, XL_(Event_t) event, unsigned = 0) {
  return XL_STATUS(xlate::emu::wait(stream, event));
}
XL_CALL(LaunchHostFunc)(XL_(Stream_t) stream, XL_(HostFn_t) function, void *data) {
  return xlate::emu::enqueue(stream, xlate::graphs::host, [=] { xlate::emu::flush_device_output(), function(data); });
}
XL_CALL(StreamAddCallback)(XL_(Stream_t) stream, XL_(StreamCallback_t) callback, void *data, unsigned) {
  return xlate::emu::enqueue(stream, xlate::graphs::host,
                             [=] { xlate::emu::flush_device_output(), callback(stream, XL_(Success), data); });
}

XL_CALL(EventCreateWithFlags)(XL_(Event_t) * event, unsigned flags) {
  return *event = new xlate::emu::Event{!(flags & XL_(EventDisableTiming))}, XL_DONE;
}
XL_CALL(EventCreate)(XL_(Event_t) * event) { return XL_(EventCreateWithFlags)(event, 0); }
#ifndef XLATE_EMU_HIP
XL_CALL(EventCreate)(cudaEvent_t *event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }
#endif
XL_CALL(EventDestroy)(XL_(Event_t) event) { return xlate::emu::destroy(event), XL_DONE; }
XL_CALL(EventRecord)(XL_(Event_t) event, XL_(Stream_t) stream = nullptr) {
  return static_cast<XL_(Error_t)>(xlate::emu::record(event, stream));
}
XL_CALL(EventSynchronize)(XL_(Event_t) event) { return XL_STATUS(xlate::emu::synchronize(event)); }
XL_CALL(EventQuery)(XL_(Event_t) event) { return XL_(EventSynchronize)(event); }
XL_CALL(EventElapsedTime)(float *milliseconds, XL_(Event_t) start, XL_(Event_t) stop) {
  if (!start || !stop || !start->timed || !stop->timed) return XL_STATUS(xlate::emu::invalid_handle);
  if (!start->recorded || !stop->recorded) {
    const bool is_held = start->ticket && stop->ticket;
    return is_held ? XL_(ErrorNotReady) : XL_STATUS(xlate::emu::invalid_handle);
  }
  return *milliseconds = float(stop->milliseconds - start->milliseconds), XL_DONE;
}

#endif  // XLATE_EMU_API_STREAMS_H
