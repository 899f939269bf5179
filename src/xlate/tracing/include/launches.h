// The probes around launches. The configuration is evaluated once, before the probe, and handed on from there:
//
//   (XLATE_TRACE_BEGIN(scale)(blocks, 256), scale<<<XLATE_TRACE_CONFIGURATION>>>(data), XLATE_TRACE_END)
#ifndef XLATE_TRACE_LAUNCHES_H
#define XLATE_TRACE_LAUNCHES_H
#pragma GCC system_header

#ifndef __cplusplus
#define XLATE_TRACE_LAUNCH(label, stream, ...) __VA_ARGS__
#define XLATE_TRACE_LIBRARY(label, ...) __VA_ARGS__
#else
#include "library.h"

#define XLATE_TRACE_LAUNCHER xlate_trace::Launcher<XLATE_TRACE_DIM3, XLATE_TRACE_STREAM>
#define XLATE_TRACE_BEGIN(...) XLATE_TRACE_LAUNCHER(XLATE_TRACE_SITE(__VA_ARGS__)).configure
#define XLATE_TRACE_CONFIGURATION                                   \
  XLATE_TRACE_LAUNCHER::extent(0), XLATE_TRACE_LAUNCHER::extent(3), \
      xlate_trace::OpenLaunch::innermost()->shared_bytes, XLATE_TRACE_LAUNCHER::configured_stream()
#define XLATE_TRACE_END xlate_trace::OpenLaunch::innermost()->finish()
// For calls that launch: through a pointer, of a graph, or within a library.
#define XLATE_TRACE_LAUNCH(label, stream, ...) \
  (XLATE_TRACE_BEGIN label(0, 0, 0, stream), xlate_trace::close_launch(__VA_ARGS__))
#define XLATE_TRACE_LIBRARY(label, ...) \
  (xlate_trace::OpenLaunch(XLATE_TRACE_SITE label).start(true), xlate_trace::close_launch(__VA_ARGS__))

namespace xlate_trace {

struct OpenLaunch : Launch, Innermost<OpenLaunch> {
  ByteCount shared_bytes = 0;
  bool is_started = false;

  explicit OpenLaunch(const Site &place) : Launch() { call_site = place; }
  // Where a macro leaves the arguments to its user, this is what ends the launch.
  ~OpenLaunch() { finish(); }

  void start(bool by_library) {
    in_library = by_library, is_started = true;
    if (hooks()) hooks()->before_launch(backend(), *this);
  }
  void finish() {
    if (!is_started) return;
    is_started = false, leave();
    if (hooks()) hooks()->after_launch(backend(), *this);
  }
};

template <class Status>
Status close_launch(Status call_status) {
  return XLATE_TRACE_END, call_status;
}

template <class Triple, class Stream>
struct Launcher : OpenLaunch {
  explicit Launcher(const Site &place) : OpenLaunch(place) {}

  void configure(Triple of_grid, Triple of_block, ByteCount of_shared = 0, Stream of_launch = Stream()) {
    const unsigned given[] = {of_grid.x, of_grid.y, of_grid.z, of_block.x, of_block.y, of_block.z};
    __builtin_memcpy(extents, given, sizeof given);
    shared_bytes = of_shared, on_stream = of_launch;
    start(false);
  }
  static Triple extent(int first) {
    const unsigned *three = innermost()->extents + first;
    return Triple(three[0], three[1], three[2]);
  }
  static Stream configured_stream() { return static_cast<Stream>(innermost()->on_stream); }
};

}  // namespace xlate_trace
#endif

#endif  // XLATE_TRACE_LAUNCHES_H
