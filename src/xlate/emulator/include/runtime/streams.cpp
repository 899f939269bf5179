// Streams, events and graphs.
#include <time.h>

#include <vector>

#include "internal.h"

namespace xlate::emu {

struct Graph {
  struct Node {
    void (*run)(const void *);
    std::vector<char> closure;
  };
  std::vector<Node> nodes;
  std::vector<Stream *> streams;  // those that are being captured into it
};

Stream &resolve(Stream *stream) {
  // The default stream, and the handles for the legacy and per-thread ones.
  static thread_local Stream default_stream;
  return reinterpret_cast<uintptr_t>(stream) <= 2 ? default_stream : *stream;
}

bool capturing(Stream *stream) { return resolve(stream).capture != nullptr; }

int submit(Stream *stream, void (*run)(const void *), const void *closure, size_t bytes) {
  if (int status = report(success)) return status;
  if (Graph *graph = resolve(stream).capture)
    graph->nodes.push_back({run, {static_cast<const char *>(closure), static_cast<const char *>(closure) + bytes}});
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
  const auto stamp = [](const void *closure) {
    Event &stamped = **static_cast<Event *const *>(closure);
    stamped.recorded = true;
    stamped.milliseconds = nanoseconds() / 1e6;
  };
  const int status = submit(stream, stamp, &event, sizeof event);
  if (is_adverse() && !event->capture) event->ticket = hold(stream, nullptr, nullptr, 0);
  if (checking && !event->capture) check::record(event, stream);
  return status;
}

int wait(Stream *stream, Event *event) {
  if (!event) return report(invalid_handle);
  if (event->ticket && !capturing(stream)) hold(stream, nullptr, nullptr, 0, event->ticket);
  if (checking && !capturing(stream)) check::wait(stream, event);
  const bool joins_capture = event->capture && !event->capture->streams.empty() && !capturing(stream);
  return joins_capture ? begin_capture(stream, event->capture) : report(success);
}

Graph *new_graph(const Graph *copy_of) { return new Graph{copy_of ? copy_of->nodes : std::vector<Graph::Node>(), {}}; }

// Events may still point to it, so only its nodes go.
void delete_graph(Graph *graph) {
  if (graph) graph->nodes = {};
}

size_t graph_size(const Graph *graph) { return graph->nodes.size(); }

int begin_capture(Stream *stream, Graph *graph) {
  if (capturing(stream)) return report(illegal_state);
  resolve(stream).capture = graph;
  graph->streams.push_back(&resolve(stream));
  return success;
}

Graph *end_capture(Stream *stream) {
  Graph *graph = resolve(stream).capture;
  if (graph) {
    for (Stream *joined : graph->streams) joined->capture = nullptr;
    graph->streams.clear();
  }
  return graph;
}

int launch_graph(const Graph *graph, Stream *stream) {
  if (!graph) return report(invalid_value);
  for (const Graph::Node &node : graph->nodes)
    if (int status = submit(stream, node.run, node.closure.data(), node.closure.size())) return status;
  return success;
}

}  // namespace xlate::emu
