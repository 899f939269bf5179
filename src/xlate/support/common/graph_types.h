// The types that describe graphs. XLATE_API is as for image_calls.h, and the includer chooses the namespace.
#ifndef XLATE_COMMON_GRAPH_TYPES_H
#define XLATE_COMMON_GRAPH_TYPES_H

typedef xlate::graphs::graph *XLATE_OWN(Graph_t, graph_t), *XLATE_OWN(GraphExec_t, graph_exec_t);
typedef xlate::graphs::node *XLATE_OWN(GraphNode_t, graph_node_t);

enum XLATE_OWN(StreamCaptureMode, stream_capture_mode) {
  XLATE_OWN(StreamCaptureModeGlobal, stream_capture_mode_global),
  XLATE_OWN(StreamCaptureModeThreadLocal, stream_capture_mode_thread_local),
  XLATE_OWN(StreamCaptureModeRelaxed, stream_capture_mode_relaxed)
};
enum XLATE_OWN(StreamCaptureStatus, stream_capture_status) {
  XLATE_OWN(StreamCaptureStatusNone, stream_capture_status_none),
  XLATE_OWN(StreamCaptureStatusActive, stream_capture_status_active),
  XLATE_OWN(StreamCaptureStatusInvalidated, stream_capture_status_invalidated)
};
enum XLATE_OWN(StreamUpdateCaptureDependenciesFlags, stream_update_capture_dependencies_flags) {
  XLATE_OWN(StreamAddCaptureDependencies, stream_add_capture_dependencies),
  XLATE_OWN(StreamSetCaptureDependencies, stream_set_capture_dependencies)
};
enum XLATE_OWN(GraphNodeType, graph_node_type) {
  XLATE_OWN(GraphNodeTypeKernel, graph_node_type_kernel),
  XLATE_OWN(GraphNodeTypeMemcpy, graph_node_type_memcpy),
  XLATE_OWN(GraphNodeTypeMemset, graph_node_type_memset),
  XLATE_OWN(GraphNodeTypeHost, graph_node_type_host),
  XLATE_OWN(GraphNodeTypeGraph, graph_node_type_graph),
  XLATE_OWN(GraphNodeTypeEmpty, graph_node_type_empty),
  XLATE_OWN(GraphNodeTypeWaitEvent, graph_node_type_wait_event),
  XLATE_OWN(GraphNodeTypeEventRecord, graph_node_type_event_record),
  XLATE_OWN(GraphNodeTypeMemAlloc, graph_node_type_mem_alloc) = xlate::graphs::allocation,
  XLATE_OWN(GraphNodeTypeMemFree, graph_node_type_mem_free)
};
enum XLATE_OWN(GraphExecUpdateResult, graph_exec_update_result) {
  XLATE_OWN(GraphExecUpdateSuccess, graph_exec_update_success),
  XLATE_OWN(GraphExecUpdateError, graph_exec_update_error),
  XLATE_OWN(GraphExecUpdateErrorTopologyChanged, graph_exec_update_error_topology_changed),
  XLATE_OWN(GraphExecUpdateErrorNodeTypeChanged, graph_exec_update_error_node_type_changed),
  XLATE_OWN(GraphExecUpdateErrorFunctionChanged, graph_exec_update_error_function_changed),
  XLATE_OWN(GraphExecUpdateErrorParametersChanged, graph_exec_update_error_parameters_changed),
  XLATE_OWN(GraphExecUpdateErrorNotSupported, graph_exec_update_error_not_supported),
  XLATE_OWN(GraphExecUpdateErrorUnsupportedFunctionChange, graph_exec_update_error_unsupported_function_change)
};
enum XLATE_OWN(GraphInstantiateFlags, graph_instantiate_flags) {
  XLATE_OWN(GraphInstantiateFlagAutoFreeOnLaunch, graph_instantiate_flag_auto_free_on_launch) = 1,
  XLATE_OWN(GraphInstantiateFlagUpload, graph_instantiate_flag_upload) = 2,
  XLATE_OWN(GraphInstantiateFlagUseNodePriority, graph_instantiate_flag_use_node_priority) = 8
};

// HIP has these members in another order.
struct XLATE_OWN(KernelNodeParams, kernel_node_params) {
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
struct XLATE_OWN(MemsetParams, memset_params) {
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
struct XLATE_OWN(HostNodeParams, host_node_params) {
  XLATE_API(HostFn_t, host_fn_t) fn;
  void *userData;
};
struct XLATE_OWN(MemAllocNodeParams, mem_alloc_node_params) {
  XLATE_API(MemPoolProps, mem_pool_props) poolProps;
  const XLATE_API(MemAccessDesc, mem_access_desc) * accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
};

#ifndef XLATE_EMU_HIP
struct XLATE_OWN(GraphExecUpdateResultInfo, graph_exec_update_result_info) {
  XLATE_OWN(GraphExecUpdateResult, graph_exec_update_result) result;
  xlate::graphs::node *errorNode, *errorFromNode;
};
#endif

#endif  // XLATE_COMMON_GRAPH_TYPES_H
