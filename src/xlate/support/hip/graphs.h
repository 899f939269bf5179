// The calls for graphs whose arguments differ in HIP.
#ifndef XLATE_HIP_GRAPHS_H
#define XLATE_HIP_GRAPHS_H

#include <hip/hip_runtime_api.h>

struct xlate_GraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode, errorFromNode;
};

inline hipError_t xlate_GraphExecUpdate(hipGraphExec_t runnable, hipGraph_t model,
                                        xlate_GraphExecUpdateResultInfo *found) {
  found->errorFromNode = nullptr;
  return hipGraphExecUpdate(runnable, model, &found->errorNode, &found->result);
}

// On AMD these have their members in another order, so that an initializer by position would fill the wrong ones.
struct xlate_KernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct xlate_MemsetParams {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

namespace xlate {

template <class To, class From>
To kernel_node(const From &from) {
  To to = To();
  to.func = from.func, to.gridDim = from.gridDim, to.blockDim = from.blockDim, to.sharedMemBytes = from.sharedMemBytes;
  return to.kernelParams = from.kernelParams, to.extra = from.extra, to;
}
template <class To, class From>
To memset_node(const From &from) {
  To to = To();
  to.dst = from.dst, to.pitch = from.pitch, to.value = from.value, to.elementSize = from.elementSize;
  return to.width = from.width, to.height = from.height, to;
}

}  // namespace xlate

#define XLATE_NODE_CALLS(Kind, Params, convert)                                                                      \
  inline hipError_t xlate_GraphAdd##Kind##Node(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, \
                                               size_t count, const xlate_##Params *given) {                          \
    const hip##Params own = xlate::convert<hip##Params>(*given);                                                     \
    return hipGraphAdd##Kind##Node(node, graph, before, count, &own);                                                \
  }                                                                                                                  \
  inline hipError_t xlate_Graph##Kind##NodeSetParams(hipGraphNode_t node, const xlate_##Params *given) {             \
    const hip##Params own = xlate::convert<hip##Params>(*given);                                                     \
    return hipGraph##Kind##NodeSetParams(node, &own);                                                                \
  }                                                                                                                  \
  inline hipError_t xlate_GraphExec##Kind##NodeSetParams(hipGraphExec_t runnable, hipGraphNode_t node,               \
                                                         const xlate_##Params *given) {                              \
    const hip##Params own = xlate::convert<hip##Params>(*given);                                                     \
    return hipGraphExec##Kind##NodeSetParams(runnable, node, &own);                                                  \
  }                                                                                                                  \
  inline hipError_t xlate_Graph##Kind##NodeGetParams(hipGraphNode_t node, xlate_##Params *found) {                   \
    hip##Params own = hip##Params();                                                                                 \
    const hipError_t status = hipGraph##Kind##NodeGetParams(node, &own);                                             \
    return *found = xlate::convert<xlate_##Params>(own), status;                                                     \
  }
XLATE_NODE_CALLS(Kernel, KernelNodeParams, kernel_node)
XLATE_NODE_CALLS(Memset, MemsetParams, memset_node)

#endif  // XLATE_HIP_GRAPHS_H
