// The runtime's calls for graphs. XLATE_API, XLATE_OWN and XLATE_STATUS are as for image_calls.h. The includer also
// declares, in xlate::graphs:
//
//   position &position_of(stream)                       where a stream stands in a capture
//   size_t argument_size(kernel, index)                 0 past a kernel's last parameter
//   int fill_row(memory, value, size, count, stream)    fills `count` elements of `size` bytes
//   bool runs_backwards()                               for `launch`
//   [[noreturn]] void lacks(what)
#ifndef XLATE_COMMON_GRAPH_CALLS_H
#define XLATE_COMMON_GRAPH_CALLS_H

#include "graph_nodes.h"

namespace xlate {
namespace graphs {

typedef XLATE_API(Error_t, error_t) status;
typedef XLATE_API(Stream_t, stream_t) stream;
typedef XLATE_API(Event_t, event_t) event;
typedef XLATE_API(Memcpy3DParms, memcpy_3d_parms) copy_parameters;
typedef XLATE_API(KernelNodeParams, kernel_node_params) kernel_parameters;
typedef XLATE_API(MemsetParams, memset_params) fill_parameters;
typedef XLATE_API(HostNodeParams, host_node_params) host_parameters;
typedef XLATE_API(MemAllocNodeParams, mem_alloc_node_params) allocation_parameters;

inline status done() { return XLATE_STATUS(0); }
inline status invalid() { return XLATE_STATUS(1); }

// A node's parameters, with the function that submits them.
template <class Parameters, class Submit>
work with_parameters(kind type, const Parameters &given, Submit submit) {
  struct state {
    Parameters kept;
    Submit call;
    int operator()(stream where) const { return call(kept, where); }
  };
  state *const made = new state{given, submit};
  return work_of<stream>(type, made, &made->kept);
}

template <class Parameters>
work idle(kind type, const Parameters &given) {
  return with_parameters(type, given, [](const Parameters &, stream) { return 0; });
}

// A kernel's node has its own copy of the arguments.
struct kernel_state {
  struct alignas(16) chunk {
    char bytes[16];
  };
  kernel_parameters kept;
  chunk *arguments;

  explicit kernel_state(const kernel_parameters &given) : kept(given) {
    if (given.extra) lacks("a kernel's node with `extra` arguments");
    size_t count = 0, chunks = 0;
    for (; const size_t bytes = argument_size(given.func, count); ++count) chunks += (bytes + 15) / 16;
    kept.kernelParams = new void *[count + 1], arguments = new chunk[chunks + 1];
    for (size_t i = 0, used = 0; i < count; used += (argument_size(given.func, i++) + 15) / 16)
      kept.kernelParams[i] = __builtin_memcpy(arguments + used, given.kernelParams[i], argument_size(given.func, i));
  }
  kernel_state(const kernel_state &) = delete;
  ~kernel_state() { delete[] kept.kernelParams, delete[] arguments; }
  int operator()(stream where) const {
    return XLATE_API(LaunchKernel, launch_kernel)(kept.func, kept.gridDim, kept.blockDim, kept.kernelParams,
                                                  kept.sharedMemBytes, where);
  }
};

inline work work_for(const kernel_parameters &given) {
  kernel_state *const made = new kernel_state(given);
  return work_of<stream>(kernel, made, &made->kept);
}
inline work work_for(const copy_parameters &given) {
  return with_parameters(copy, given, [](const copy_parameters &p, stream where) {
    return XLATE_API(Memcpy3DAsync, memcpy_3d_async)(&p, where);
  });
}
inline work work_for(const fill_parameters &given) {
  return with_parameters(fill, given, [](const fill_parameters &p, stream where) {
    int failure = 0;
    for (size_t y = 0; y < p.height && !failure; ++y)
      failure = fill_row(static_cast<char *>(p.dst) + y * p.pitch, p.value, p.elementSize, p.width, where);
    return failure;
  });
}
inline work work_for(const host_parameters &given) {
  return with_parameters(host, given, [](const host_parameters &p, stream where) {
    return XLATE_API(LaunchHostFunc, launch_host_func)(where, p.fn, p.userData);
  });
}
inline work work_for(void *to, const void *from, size_t bytes, XLATE_API(MemcpyKind, memcpy_kind) direction) {
  copy_parameters line = {};
  line.dstPtr = {to, bytes, bytes, 1}, line.srcPtr = {const_cast<void *>(from), bytes, bytes, 1};
  line.extent = {bytes, 1, 1}, line.kind = direction;
  return work_for(line);
}
inline work work_for(kind type, event given) {
  return with_parameters(type, given, [type](event marked, stream where) {
    return type == record ? XLATE_API(EventRecord, event_record)(marked, where)
                          : XLATE_API(StreamWaitEvent, stream_wait_event)(where, marked, 0);
  });
}

inline status add_node(node **made, graph *whole, node *const *after, size_t count, const work &does) {
  return (*made = add(whole, after, count, does)) ? done() : invalid();
}

inline status set_work(node *changed, const work &does) {
  if (changed && work_in(changed).type == does.type) return replace(changed, does), done();
  return does.drop(does.state), invalid();
}

template <class Parameters>
status get_parameters(node *asked, kind type, Parameters *found) {
  if (!asked || work_in(asked).type != type) return invalid();
  if (!work_in(asked).parameters) lacks("the parameters of a node that was captured");
  return *found = *static_cast<const Parameters *>(work_in(asked).parameters), done();
}

inline status set_dependencies(graph *whole, node *const *first, node *const *then, size_t count, bool are_wanted) {
  for (size_t i = 0; i < count; ++i)
    if (!set_dependency(whole, first[i], then[i], are_wanted)) return invalid();
  return done();
}

}  // namespace graphs
}  // namespace xlate

#define XLATE_GRAPH_CALL(Name, name) inline xlate::graphs::status XLATE_OWN(Name, name)
#define XLATE_GRAPH xlate::graphs::graph *
#define XLATE_NODE xlate::graphs::node *
#define XLATE_NEW_NODE XLATE_NODE *made, XLATE_GRAPH whole, XLATE_NODE const *after, size_t count
#define XLATE_ADD_NODE(...) xlate::graphs::add_node(made, whole, after, count, __VA_ARGS__)
#define XLATE_CAPTURE_MODE XLATE_API(StreamCaptureMode, stream_capture_mode)
#define XLATE_CAPTURE_STATUS XLATE_API(StreamCaptureStatus, stream_capture_status)

XLATE_BEGIN_INTRINSICS

// ---- Capture. What an edge is given only lets its nodes overlap, and so is ignored. ----

XLATE_GRAPH_CALL(StreamBeginCaptureToGraph, stream_begin_capture_to_graph)
(xlate::graphs::stream where, XLATE_GRAPH whole, XLATE_NODE const *after, const void *, size_t count,
 XLATE_CAPTURE_MODE) {
  xlate::graphs::position &at = xlate::graphs::position_of(where);
  if (!where) return XLATE_STATUS(900);
  return xlate::graphs::captured(at) ? XLATE_STATUS(401)
                                     : (at = xlate::graphs::begin_capture(whole, after, count), xlate::graphs::done());
}
XLATE_GRAPH_CALL(StreamBeginCapture, stream_begin_capture)
(xlate::graphs::stream where, XLATE_CAPTURE_MODE mode = XLATE_CAPTURE_MODE()) {
  XLATE_GRAPH const whole = xlate::graphs::create();
  const auto result =
      XLATE_OWN(StreamBeginCaptureToGraph, stream_begin_capture_to_graph)(where, whole, nullptr, nullptr, 0, mode);
  return xlate::graphs::destroy(result ? whole : nullptr), result;
}
XLATE_GRAPH_CALL(StreamEndCapture, stream_end_capture)(xlate::graphs::stream where, XLATE_GRAPH *whole) {
  const xlate::graphs::position at = xlate::graphs::position_of(where);
  return (*whole = xlate::graphs::captured(at)) ? (xlate::graphs::end_capture(at), xlate::graphs::done())
                                                : XLATE_STATUS(401);
}
XLATE_GRAPH_CALL(StreamGetCaptureInfo_v2, stream_get_capture_info_v2)
(xlate::graphs::stream where, XLATE_CAPTURE_STATUS *state, unsigned long long *identity = nullptr,
 XLATE_GRAPH *whole = nullptr, XLATE_NODE const **last = nullptr, size_t *count = nullptr) {
  const xlate::graphs::position at = xlate::graphs::position_of(where);
  if (!(*state = XLATE_CAPTURE_STATUS(xlate::graphs::captured(at) != nullptr))) return xlate::graphs::done();
  size_t found;
  XLATE_NODE const *const nodes = xlate::graphs::frontier(at, &found);
  if (identity) *identity = at.capture;
  if (whole) *whole = xlate::graphs::captured(at);
  if (last) *last = nodes;
  if (count) *count = found;
  return xlate::graphs::done();
}
XLATE_GRAPH_CALL(StreamGetCaptureInfo, stream_get_capture_info)
(xlate::graphs::stream where, XLATE_CAPTURE_STATUS *state, unsigned long long *identity = nullptr) {
  return XLATE_OWN(StreamGetCaptureInfo_v2, stream_get_capture_info_v2)(where, state, identity);
}
XLATE_GRAPH_CALL(StreamIsCapturing, stream_is_capturing)(xlate::graphs::stream where, XLATE_CAPTURE_STATUS *state) {
  return XLATE_OWN(StreamGetCaptureInfo, stream_get_capture_info)(where, state);
}
XLATE_GRAPH_CALL(StreamUpdateCaptureDependencies, stream_update_capture_dependencies)
(xlate::graphs::stream where, XLATE_NODE *nodes, size_t count, unsigned replaces = 0) {
  xlate::graphs::position &at = xlate::graphs::position_of(where);
  return xlate::graphs::captured(at)
             ? (at = xlate::graphs::with_frontier(at, nodes, count, !replaces), xlate::graphs::done())
             : XLATE_STATUS(401);
}
// No call is refused during a capture, so the mode has no effect.
XLATE_GRAPH_CALL(ThreadExchangeStreamCaptureMode, thread_exchange_stream_capture_mode)(XLATE_CAPTURE_MODE *mode) {
  static thread_local XLATE_CAPTURE_MODE kept;
  const XLATE_CAPTURE_MODE before = kept;
  return kept = *mode, *mode = before, xlate::graphs::done();
}

// ---- Whole graphs ----

XLATE_GRAPH_CALL(GraphCreate, graph_create)(XLATE_GRAPH *whole, unsigned) {
  return *whole = xlate::graphs::create(), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphClone, graph_clone)(XLATE_GRAPH *clone, XLATE_GRAPH whole) {
  return whole ? (*clone = xlate::graphs::create(whole), xlate::graphs::done()) : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphDestroy, graph_destroy)(XLATE_GRAPH whole) {
  return whole ? (xlate::graphs::destroy(whole), xlate::graphs::done()) : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphExecDestroy, graph_exec_destroy)(XLATE_GRAPH runnable) {
  return XLATE_OWN(GraphDestroy, graph_destroy)(runnable);
}
XLATE_GRAPH_CALL(GraphInstantiateWithFlags, graph_instantiate_with_flags)
(XLATE_GRAPH *runnable, XLATE_GRAPH whole, unsigned long long = 0) {
  return whole && xlate::graphs::has_cycle(whole) ? xlate::graphs::invalid()
                                                  : XLATE_OWN(GraphClone, graph_clone)(runnable, whole);
}
XLATE_GRAPH_CALL(GraphInstantiate, graph_instantiate)(XLATE_GRAPH *runnable, XLATE_GRAPH whole, XLATE_NODE *, char *,
                                                      size_t) {
  return XLATE_OWN(GraphInstantiateWithFlags, graph_instantiate_with_flags)(runnable, whole);
}
XLATE_GRAPH_CALL(GraphUpload, graph_upload)(XLATE_GRAPH, xlate::graphs::stream) { return xlate::graphs::done(); }
XLATE_GRAPH_CALL(GraphLaunch, graph_launch)(XLATE_GRAPH runnable, xlate::graphs::stream where) {
  return XLATE_STATUS(runnable ? xlate::graphs::launch(runnable, where, xlate::graphs::runs_backwards()) : 1);
}
XLATE_GRAPH_CALL(GraphExecUpdate, graph_exec_update)
(XLATE_GRAPH runnable, XLATE_GRAPH model, XLATE_NODE *misfit,
 XLATE_API(GraphExecUpdateResult, graph_exec_update_result) * result) {
  XLATE_NODE found;
  if (!runnable || !model) return xlate::graphs::invalid();
  const int outcome = xlate::graphs::update(runnable, model, &found);
  if (misfit) *misfit = found;
  if (result) *result = XLATE_API(GraphExecUpdateResult, graph_exec_update_result)(outcome);
  return XLATE_STATUS(outcome ? 910 : 0);
}

// ---- Their shape ----

XLATE_GRAPH_CALL(GraphGetNodes, graph_get_nodes)(XLATE_GRAPH whole, XLATE_NODE *found, size_t *count) {
  return xlate::graphs::list_nodes(whole, false, found, count), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphGetRootNodes, graph_get_root_nodes)(XLATE_GRAPH whole, XLATE_NODE *found, size_t *count) {
  return xlate::graphs::list_nodes(whole, true, found, count), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphGetEdges, graph_get_edges)(XLATE_GRAPH whole, XLATE_NODE *first, XLATE_NODE *then,
                                                 size_t *count) {
  return xlate::graphs::list_edges(whole, first, then, count), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphNodeGetDependencies, graph_node_get_dependencies)(XLATE_NODE asked, XLATE_NODE *found,
                                                                        size_t *count) {
  return xlate::graphs::list_neighbours(asked, true, found, count), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphNodeGetDependentNodes, graph_node_get_dependent_nodes)(XLATE_NODE asked, XLATE_NODE *found,
                                                                             size_t *count) {
  return xlate::graphs::list_neighbours(asked, false, found, count), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphAddDependencies, graph_add_dependencies)
(XLATE_GRAPH whole, XLATE_NODE const *first, XLATE_NODE const *then, size_t count) {
  return xlate::graphs::set_dependencies(whole, first, then, count, true);
}
XLATE_GRAPH_CALL(GraphRemoveDependencies, graph_remove_dependencies)
(XLATE_GRAPH whole, XLATE_NODE const *first, XLATE_NODE const *then, size_t count) {
  return xlate::graphs::set_dependencies(whole, first, then, count, false);
}
XLATE_GRAPH_CALL(GraphDestroyNode, graph_destroy_node)(XLATE_NODE unwanted) {
  return unwanted ? (xlate::graphs::remove(unwanted), xlate::graphs::done()) : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphNodeFindInClone, graph_node_find_in_clone)(XLATE_NODE *found, XLATE_NODE original,
                                                                 XLATE_GRAPH clone) {
  return (*found = xlate::graphs::counterpart(clone, original)) ? xlate::graphs::done() : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphNodeGetType, graph_node_get_type)(XLATE_NODE asked,
                                                        XLATE_API(GraphNodeType, graph_node_type) * type) {
  return *type = XLATE_API(GraphNodeType, graph_node_type)(xlate::graphs::work_in(asked).type), xlate::graphs::done();
}
XLATE_GRAPH_CALL(GraphNodeSetEnabled, graph_node_set_enabled)(XLATE_GRAPH runnable, XLATE_NODE original,
                                                              unsigned enabled) {
  XLATE_NODE const found = xlate::graphs::counterpart(runnable, original);
  return found ? (xlate::graphs::is_enabled(found) = enabled, xlate::graphs::done()) : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphNodeGetEnabled, graph_node_get_enabled)(XLATE_GRAPH runnable, XLATE_NODE original,
                                                              unsigned *enabled) {
  XLATE_NODE const found = xlate::graphs::counterpart(runnable, original);
  return found ? (*enabled = xlate::graphs::is_enabled(found), xlate::graphs::done()) : xlate::graphs::invalid();
}

// ---- Nodes. Each kind can be added, changed, changed in an executable graph, and asked for its parameters. ----

#define XLATE_LISTED(...) __VA_ARGS__
#define XLATE_NODE_CALLS(Add, add, Set, set, parameters, ...)                                   \
  XLATE_GRAPH_CALL(GraphAdd##Add, graph_add_##add)(XLATE_NEW_NODE, XLATE_LISTED parameters) {   \
    return XLATE_ADD_NODE(xlate::graphs::work_for(__VA_ARGS__));                                \
  }                                                                                             \
  XLATE_GRAPH_CALL(Graph##Set, graph_##set)(XLATE_NODE changed, XLATE_LISTED parameters) {      \
    return xlate::graphs::set_work(changed, xlate::graphs::work_for(__VA_ARGS__));              \
  }                                                                                             \
  XLATE_GRAPH_CALL(GraphExec##Set, graph_exec_##set)(XLATE_GRAPH runnable, XLATE_NODE original, \
                                                     XLATE_LISTED parameters) {                 \
    return xlate::graphs::set_work(xlate::graphs::counterpart(runnable, original),              \
                                   xlate::graphs::work_for(__VA_ARGS__));                       \
  }
#define XLATE_NODE_WITH_PARAMETERS(Name, name, type)                                     \
  XLATE_NODE_CALLS(Name##Node, name##_node, Name##NodeSetParams, name##_node_set_params, \
                   (const xlate::graphs::type##_parameters *given), *given)              \
  XLATE_GRAPH_CALL(Graph##Name##NodeGetParams, graph_##name##_node_get_params)           \
  (XLATE_NODE asked, xlate::graphs::type##_parameters * found) {                         \
    return xlate::graphs::get_parameters(asked, xlate::graphs::type, found);             \
  }
#define XLATE_NODE_WITH_EVENT(Name, name)                                                                            \
  XLATE_NODE_CALLS(Event##Name##Node, event_##name##_node, Event##Name##NodeSetEvent, event_##name##_node_set_event, \
                   (xlate::graphs::event given), xlate::graphs::name, given)                                         \
  XLATE_GRAPH_CALL(GraphEvent##Name##NodeGetEvent, graph_event_##name##_node_get_event)                              \
  (XLATE_NODE asked, xlate::graphs::event * found) {                                                                 \
    return xlate::graphs::get_parameters(asked, xlate::graphs::name, found);                                         \
  }

XLATE_NODE_WITH_PARAMETERS(Kernel, kernel, kernel)
XLATE_NODE_WITH_PARAMETERS(Memcpy, memcpy, copy)
XLATE_NODE_WITH_PARAMETERS(Memset, memset, fill)
XLATE_NODE_WITH_PARAMETERS(Host, host, host)
XLATE_NODE_WITH_EVENT(Record, record)
XLATE_NODE_WITH_EVENT(Wait, wait)
XLATE_NODE_CALLS(MemcpyNode1D, memcpy_node_1d, MemcpyNodeSetParams1D, memcpy_node_set_params_1d,
                 (void *to, const void *from, size_t bytes, XLATE_API(MemcpyKind, memcpy_kind) direction), to, from,
                 bytes, direction)

XLATE_GRAPH_CALL(GraphAddEmptyNode, graph_add_empty_node)(XLATE_NEW_NODE) {
  return XLATE_ADD_NODE(xlate::graphs::idle(xlate::graphs::empty, 0));
}
XLATE_GRAPH_CALL(GraphAddChildGraphNode, graph_add_child_graph_node)(XLATE_NEW_NODE, XLATE_GRAPH inner) {
  const auto result = inner ? XLATE_ADD_NODE(xlate::graphs::idle(xlate::graphs::child, 0)) : xlate::graphs::invalid();
  return result ? result : (xlate::graphs::embed(*made, inner), result);
}
XLATE_GRAPH_CALL(GraphChildGraphNodeGetGraph, graph_child_graph_node_get_graph)(XLATE_NODE holder, XLATE_GRAPH *inner) {
  return (*inner = xlate::graphs::embedded(holder)) ? xlate::graphs::done() : xlate::graphs::invalid();
}
XLATE_GRAPH_CALL(GraphExecChildGraphNodeSetParams, graph_exec_child_graph_node_set_params)
(XLATE_GRAPH runnable, XLATE_NODE original, XLATE_GRAPH inner) {
  XLATE_NODE const holder = xlate::graphs::counterpart(runnable, original);
  return XLATE_OWN(GraphExecUpdate, graph_exec_update)(holder ? xlate::graphs::embedded(holder) : nullptr, inner,
                                                       nullptr, nullptr);
}

// Such memory is allocated at once, and a node does not free it, since the graph may run again.
XLATE_GRAPH_CALL(GraphAddMemAllocNode, graph_add_mem_alloc_node)(XLATE_NEW_NODE,
                                                                 xlate::graphs::allocation_parameters *given) {
  const auto result = XLATE_API(Malloc, malloc_device)(&given->dptr, given->bytesize);
  return result ? result : XLATE_ADD_NODE(xlate::graphs::idle(xlate::graphs::allocation, *given));
}
XLATE_GRAPH_CALL(GraphMemAllocNodeGetParams, graph_mem_alloc_node_get_params)
(XLATE_NODE asked, xlate::graphs::allocation_parameters *found) {
  return xlate::graphs::get_parameters(asked, xlate::graphs::allocation, found);
}
XLATE_GRAPH_CALL(GraphAddMemFreeNode, graph_add_mem_free_node)(XLATE_NEW_NODE, void *memory) {
  return XLATE_ADD_NODE(xlate::graphs::idle(xlate::graphs::release, memory));
}
XLATE_GRAPH_CALL(GraphMemFreeNodeGetParams, graph_mem_free_node_get_params)(XLATE_NODE asked, void *found) {
  return xlate::graphs::get_parameters(asked, xlate::graphs::release, static_cast<void **>(found));
}
XLATE_GRAPH_CALL(DeviceGraphMemTrim, device_graph_mem_trim)(int) { return xlate::graphs::done(); }

// ---- The forms of CUDA 12 and 13, which HIP lacks ----

#ifndef XLATE_EMU_HIP
XLATE_GRAPH_CALL(GraphInstantiate, graph_instantiate)(XLATE_GRAPH *runnable, XLATE_GRAPH whole,
                                                      unsigned long long = 0) {
  return XLATE_OWN(GraphInstantiateWithFlags, graph_instantiate_with_flags)(runnable, whole);
}
XLATE_GRAPH_CALL(GraphExecUpdate, graph_exec_update)
(XLATE_GRAPH runnable, XLATE_GRAPH model, XLATE_API(GraphExecUpdateResultInfo, graph_exec_update_result_info) * found) {
  found->errorFromNode = nullptr;
  return XLATE_OWN(GraphExecUpdate, graph_exec_update)(runnable, model, &found->errorNode, &found->result);
}
XLATE_GRAPH_CALL(StreamGetCaptureInfo, stream_get_capture_info)
(xlate::graphs::stream where, XLATE_CAPTURE_STATUS *state, unsigned long long *identity, XLATE_GRAPH *whole,
 XLATE_NODE const **last = nullptr, decltype(nullptr) = nullptr, size_t *count = nullptr) {
  return XLATE_OWN(StreamGetCaptureInfo_v2, stream_get_capture_info_v2)(where, state, identity, whole, last, count);
}
XLATE_GRAPH_CALL(StreamGetCaptureInfo, stream_get_capture_info)
(xlate::graphs::stream where, XLATE_CAPTURE_STATUS *state, unsigned long long *identity, XLATE_GRAPH *whole,
 XLATE_NODE const **last, size_t *count) {
  return XLATE_OWN(StreamGetCaptureInfo_v2, stream_get_capture_info_v2)(where, state, identity, whole, last, count);
}
XLATE_GRAPH_CALL(StreamUpdateCaptureDependencies, stream_update_capture_dependencies)
(xlate::graphs::stream where, XLATE_NODE *nodes, decltype(nullptr), size_t count, unsigned replaces = 0) {
  return XLATE_OWN(StreamUpdateCaptureDependencies, stream_update_capture_dependencies)(where, nodes, count, replaces);
}
#define XLATE_WITH_EDGE_DATA(Name, name, parameters, arguments, Count)                    \
  XLATE_GRAPH_CALL(Name, name)(XLATE_LISTED parameters, decltype(nullptr), Count count) { \
    return XLATE_OWN(Name, name)(XLATE_LISTED arguments, count);                          \
  }
XLATE_WITH_EDGE_DATA(GraphGetEdges, graph_get_edges, (XLATE_GRAPH whole, XLATE_NODE *first, XLATE_NODE *then),
                     (whole, first, then), size_t *)
XLATE_WITH_EDGE_DATA(GraphNodeGetDependencies, graph_node_get_dependencies, (XLATE_NODE asked, XLATE_NODE *found),
                     (asked, found), size_t *)
XLATE_WITH_EDGE_DATA(GraphNodeGetDependentNodes, graph_node_get_dependent_nodes, (XLATE_NODE asked, XLATE_NODE *found),
                     (asked, found), size_t *)
XLATE_WITH_EDGE_DATA(GraphAddDependencies, graph_add_dependencies,
                     (XLATE_GRAPH whole, XLATE_NODE const *first, XLATE_NODE const *then), (whole, first, then), size_t)
XLATE_WITH_EDGE_DATA(GraphRemoveDependencies, graph_remove_dependencies,
                     (XLATE_GRAPH whole, XLATE_NODE const *first, XLATE_NODE const *then), (whole, first, then), size_t)
#endif

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_GRAPH_CALLS_H
