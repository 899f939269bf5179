// Streams and events.
#include <time.h>

#include <vector>

#include "internal.h"

namespace xlate::emu {

namespace {

struct Captured {
  graphs::kind type;
  void (*run)(const void *);
  std::vector<char> closure;
  int operator()(Stream *stream) const { return submit(stream, type, run, closure.data(), closure.size()); }
};

}  // namespace

Stream &resolve(Stream *stream) {
  // The default stream, and the handles for the legacy and per-thread ones.
  static thread_local Stream default_stream;
  return reinterpret_cast<uintptr_t>(stream) <= 2 ? default_stream : *stream;
}

bool capturing(Stream *stream) { return captured(resolve(stream).capture); }

int submit(Stream *stream, graphs::kind type, void (*run)(const void *), const void *closure, size_t bytes) {
  if (int status = report(success)) return status;
  const char *const start = static_cast<const char *>(closure);
  if (graphs::position &at = resolve(stream).capture; captured(at))
    at = advance(at, graphs::work_of<Stream *>(type, new Captured{type, run, {start, start + bytes}}));
  else if (is_adverse())
    hold(stream, run, closure, bytes);
  else if (checking)
    check::run_work(stream, run, closure);
  else
    run(closure);
  return success;
}

int synchronize() {
  if (is_adverse()) finish_all();
  if (checking) check::synchronize();
  flush_device_output();
  return report(success);
}

int synchronize(Stream *stream) {
  if (is_adverse()) finish(hold(stream, nullptr, nullptr, 0));
  if (checking) check::synchronize(stream);
  flush_device_output();
  return report(success);
}

int synchronize(Event *event) {
  if (event && event->ticket) finish(event->ticket);
  if (checking) check::synchronize(event);
  flush_device_output();
  return report(success);
}

// CUDA does not wait here. The emulator has to, since work that is held back points to its stream and its event.
void destroy(Stream *stream) {
  checking ? check::forget(stream) : void(synchronize(stream));
  delete stream;
}

void destroy(Event *event) {
  checking ? check::forget(event) : void(synchronize(event));
  delete event;
}

uint64_t nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}

int record(Event *event, Stream *stream) {
  if (!event) return report(invalid_handle);
  event->capture = resolve(stream).capture;
  if (capturing(stream)) return report(success);
  const auto stamp = [](const void *closure) {
    Event &stamped = **static_cast<Event *const *>(closure);
    stamped.recorded = true;
    stamped.milliseconds = nanoseconds() / 1e6;
  };
  const int status = submit(stream, graphs::record, stamp, &event, sizeof event);
  if (is_adverse()) event->ticket = hold(stream, nullptr, nullptr, 0);
  if (checking) check::record(event, stream);
  return status;
}

int wait(Stream *stream, Event *event) {
  if (!event) return report(invalid_handle);
  if (graphs::position &at = resolve(stream).capture; captured(event->capture))
    return at = join(at, event->capture), report(success);
  if (event->ticket && !capturing(stream)) hold(stream, nullptr, nullptr, 0, event->ticket);
  if (checking && !capturing(stream)) check::wait(stream, event);
  return report(success);
}

}  // namespace xlate::emu
