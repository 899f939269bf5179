// Graphs that are captured from streams. A graph is its commands in the order of capture, and runs them in turn.
#ifndef XLATE_SYCL_GRAPHS_H
#define XLATE_SYCL_GRAPHS_H

#include "streams.h"

namespace xlate {
namespace types {

using graph_t = graph_state *;
using graph_exec_t = graph_state *;
enum stream_capture_mode { stream_capture_mode_global, stream_capture_mode_thread_local, stream_capture_mode_relaxed };

}  // namespace types

inline error stream_begin_capture(stream_t stream, stream_capture_mode = stream_capture_mode_global) {
  if (!stream || detail::is_capturing(*stream)) return detail::report(error_illegal_state);
  return stream->capture = std::make_shared<graph_state>(), success;
}

inline error stream_end_capture(stream_t stream, graph_t *graph) {
  if (!stream || !detail::is_capturing(*stream)) return detail::report(error_illegal_state);
  stream->capture->recording = false;
  return *graph = new graph_state(*stream->capture), success;
}

inline error graph_instantiate(graph_exec_t *runnable, graph_t graph, unsigned long long = 0) {
  return *runnable = new graph_state(*graph), success;
}
inline error graph_instantiate(graph_exec_t *runnable, graph_t graph, void *, char *, size_t) {
  return graph_instantiate(runnable, graph);
}

inline error graph_launch(graph_exec_t runnable, stream_t stream) {
  for (const command &work : runnable->commands) detail::submit(stream, work);
  return detail::report(success);
}

inline error graph_destroy(graph_t graph) { return delete graph, success; }
inline error graph_exec_destroy(graph_exec_t runnable) { return graph_destroy(runnable); }

}  // namespace xlate

#endif  // XLATE_SYCL_GRAPHS_H
