// Graphs. A node can depend only on earlier ones, so running the nodes in the order of their making is valid.
#ifndef XLATE_EMU_API_GRAPHS_H
#define XLATE_EMU_API_GRAPHS_H

#include "api_copies.h"
#include "api_kernels.h"
#include "api_streams.h"

typedef xlate::emu::Graph *XL_(Graph_t), *XL_(GraphExec_t);
typedef struct XlateGraphNode *XL_(GraphNode_t);
enum XL_(StreamCaptureMode) {
  XL_(StreamCaptureModeGlobal),
  XL_(StreamCaptureModeThreadLocal),
  XL_(StreamCaptureModeRelaxed)
};
enum XL_(StreamCaptureStatus) { XL_(StreamCaptureStatusNone), XL_(StreamCaptureStatusActive) };

// HIP has these members in another order, which matters to a port that initialises them by position.
struct XL_(KernelNodeParams) {
#ifdef XLATE_EMU_HIP
  dim3 blockDim;
  void **extra, *func;
  dim3 gridDim;
  void **kernelParams;
  unsigned sharedMemBytes;
#else
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
#endif
};
struct XL_(MemsetParams) {
  void *dst;
#ifdef XLATE_EMU_HIP
  unsigned elementSize;
  size_t height, pitch;
  unsigned value;
  size_t width;
#else
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
#endif
};
struct XL_(HostNodeParams) {
  XL_(HostFn_t) fn;
  void *userData;
};

namespace xlate {
namespace emu {

template <class Work>
XL_(Error_t)
add_node(XL_(GraphNode_t) * node, Graph *graph, Work work) {
  Stream stream;
  begin_capture(&stream, graph);
  const XL_(Error_t) status = work(&stream);
  end_capture(&stream);
  *node = reinterpret_cast<XL_(GraphNode_t)>(graph_size(graph));
  return status;
}

}  // namespace emu
}  // namespace xlate

XL_CALL(StreamBeginCapture)(XL_(Stream_t) stream, XL_(StreamCaptureMode)) {
  return XL_STATUS(xlate::emu::begin_capture(stream, xlate::emu::new_graph()));
}
XL_CALL(StreamEndCapture)(XL_(Stream_t) stream, XL_(Graph_t) * graph) {
  return (*graph = xlate::emu::end_capture(stream)) ? XL_DONE : XL_STATUS(xlate::emu::illegal_state);
}
XL_CALL(StreamIsCapturing)(XL_(Stream_t) stream, XL_(StreamCaptureStatus) * status) {
  return *status = XL_(StreamCaptureStatus)(xlate::emu::capturing(stream)), XL_DONE;
}

XL_CALL(GraphCreate)(XL_(Graph_t) * graph, unsigned) { return *graph = xlate::emu::new_graph(), XL_DONE; }
XL_CALL(GraphClone)(XL_(Graph_t) * copy, XL_(Graph_t) graph) { return *copy = xlate::emu::new_graph(graph), XL_DONE; }
XL_CALL(GraphInstantiateWithFlags)(XL_(GraphExec_t) * copy, XL_(Graph_t) graph, unsigned long long) {
  return XL_(GraphClone)(copy, graph);
}
XL_CALL(GraphInstantiate)(XL_(GraphExec_t) * copy, XL_(Graph_t) graph, XL_(GraphNode_t) *, char *, size_t) {
  return XL_(GraphClone)(copy, graph);
}
#ifndef XLATE_EMU_HIP
XL_CALL(GraphInstantiate)(cudaGraphExec_t *copy, cudaGraph_t graph, unsigned long long = 0) {
  return cudaGraphClone(copy, graph);
}
#endif
XL_CALL(GraphLaunch)(XL_(GraphExec_t) graph, XL_(Stream_t) stream) {
  return static_cast<XL_(Error_t)>(xlate::emu::launch_graph(graph, stream));
}
XL_CALL(GraphDestroy)(XL_(Graph_t) graph) { return xlate::emu::delete_graph(graph), XL_DONE; }
XL_CALL(GraphExecDestroy)(XL_(GraphExec_t) graph) { return XL_(GraphDestroy)(graph); }

#define XLATE_ADD_NODE(name, ...) \
  XL_CALL(name)(XL_(GraphNode_t) * node, XL_(Graph_t) graph, const XL_(GraphNode_t) *, size_t, __VA_ARGS__)
XLATE_ADD_NODE(GraphAddKernelNode, const XL_(KernelNodeParams) * p) {
  return xlate::emu::add_node(node, graph, [=](XL_(Stream_t) s) {
    return XL_(LaunchKernel)(p->func, p->gridDim, p->blockDim, p->kernelParams, p->sharedMemBytes, s);
  });
}
XLATE_ADD_NODE(GraphAddMemcpyNode, const XL_(Memcpy3DParms) * p) {
  return xlate::emu::add_node(node, graph, [=](XL_(Stream_t) s) { return XL_(Memcpy3DAsync)(p, s); });
}
XLATE_ADD_NODE(GraphAddMemcpyNode1D, void *to, const void *from, size_t bytes, XL_(MemcpyKind) kind) {
  return xlate::emu::add_node(node, graph, [=](XL_(Stream_t) s) { return XL_(MemcpyAsync)(to, from, bytes, kind, s); });
}
XLATE_ADD_NODE(GraphAddHostNode, const XL_(HostNodeParams) * p) {
  return xlate::emu::add_node(node, graph, [=](XL_(Stream_t) s) { return XL_(LaunchHostFunc)(s, p->fn, p->userData); });
}
XLATE_ADD_NODE(GraphAddMemsetNode, const XL_(MemsetParams) * parameters) {
  const auto fill = [p = *parameters] {
    for (size_t y = 0; y < p.height; ++y)
      xlate::emu::fill_elements(static_cast<char *>(p.dst) + y * p.pitch, p.value, p.elementSize, p.width);
  };
  return xlate::emu::add_node(node, graph, [=](XL_(Stream_t) s) { return xlate::emu::enqueue(s, fill); });
}

#endif  // XLATE_EMU_API_GRAPHS_H
