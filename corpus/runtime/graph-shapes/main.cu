// Graphs that fork and join: captured across streams, nested, with nodes added out of order, switched off and removed.
#include <cstdio>
#include <vector>

constexpr int N = 4;

template <class T> __global__ void step(T *v, T scale, char shift) { v[threadIdx.x] = v[threadIdx.x] * scale + shift; }
__global__ void sum(int *to, const int *a, const int *b) { to[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
static void count_call(void *calls) { ++*static_cast<int *>(calls); }
static void destroy(cudaGraph_t graph) { cudaGraphDestroy(graph); }

static void show(const char *name, cudaGraphExec_t runnable, cudaStream_t stream, const int *v) {
  int host[N];
  const cudaError_t status = cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s: status %d, values %d %d\n", name, status, host[0], host[N - 1]);
}

static cudaGraph_t fork_and_join(cudaStream_t first, cudaStream_t second, int *v, int scale) {
  cudaEvent_t forked, joined;
  cudaEventCreate(&forked), cudaEventCreate(&joined);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(v, 0, 3 * N * sizeof(int), first);
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked);
  step<<<1, N, 0, first>>>(v + N, 1, 5);
  step<<<1, N, 0, second>>>(v + 2 * N, 1, 7);
  step<<<1, N, 0, second>>>(v + 2 * N, scale, 0);
  cudaEventRecord(joined, second);
  cudaStreamWaitEvent(first, joined);
  sum<<<1, N, 0, first>>>(v, v + N, v + 2 * N);
  cudaStreamCaptureStatus during, after;
  cudaStreamIsCapturing(second, &during);
  cudaGraph_t graph;
  cudaStreamEndCapture(first, &graph);
  cudaStreamIsCapturing(second, &after);
  printf("the other stream captures: %d, then %d\n", during, after);
  return graph;
}

int main() {
  int *v, calls = 0;
  cudaMalloc(&v, 3 * N * sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);

  cudaGraph_t captured = fork_and_join(first, second, v, 2);
  size_t nodes, roots, edges;
  cudaGraphGetNodes(captured, nullptr, &nodes), cudaGraphGetRootNodes(captured, nullptr, &roots);
  cudaGraphGetEdges(captured, nullptr, nullptr, nullptr, &edges);
  std::vector<cudaGraphNode_t> all(nodes);
  cudaGraphGetNodes(captured, all.data(), &nodes);
  int kernels = 0;
  for (cudaGraphNode_t node : all) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(node, &type), kernels += type == cudaGraphNodeTypeKernel;
  }
  printf("%zu nodes, %d kernels, %zu root, %zu edges\n", nodes, kernels, roots, edges);
  cudaGraphExec_t runnable;
  cudaGraphInstantiate(&runnable, captured);
  show("captured", runnable, first, v);
  cudaGraphExecUpdateResultInfo info;
  cudaGraphExecUpdate(runnable, fork_and_join(first, second, v, 10), &info);
  show("updated", runnable, first, v);

  // The kernel is added first, and runs last.
  cudaGraph_t outer;
  cudaGraphCreate(&outer, 0);
  cudaGraphNode_t last, inner, fill, callback, spare;
  int scale = 3;
  char shift = 1;
  void *arguments[] = {&v, &scale, &shift};
  cudaKernelNodeParams call = {(void *)step<int>, dim3(1), dim3(N), 0, arguments, nullptr};
  cudaGraphAddKernelNode(&last, outer, nullptr, 0, &call);
  cudaGraphAddChildGraphNode(&inner, outer, nullptr, 0, captured);
  cudaMemsetParams two_halves = {v + N - 1, 0, 1, 2, 2, 1};
  cudaGraphAddMemsetNode(&fill, outer, &inner, 1, &two_halves);
  cudaGraphAddDependencies(outer, &fill, &last, nullptr, 1);
  cudaGraphAddDependencies(outer, &inner, &last, nullptr, 1);  // NVIDIA's driver loses the order through a disabled fill
  cudaHostNodeParams host = {count_call, &calls};
  cudaGraphAddHostNode(&callback, outer, &last, 1, &host);
  cudaGraphAddEmptyNode(&spare, outer, &callback, 1);
  cudaGraphDestroyNode(spare);
  destroy(captured);
  const cudaError_t refused = cudaGraphExecUpdate(runnable, outer, &info);
  printf("another shape: %d %d\n", refused == cudaErrorGraphExecUpdateFailure, info.result == cudaGraphExecUpdateErrorTopologyChanged);
  cudaGetLastError();

  cudaGraphInstantiate(&runnable, outer);
  show("nested", runnable, second, v);
  cudaGraphNodeSetEnabled(runnable, fill, 0);
  show("without the fill", runnable, second, v);
  scale = 1000;
  cudaKernelNodeParams kept;
  cudaGraphKernelNodeGetParams(last, &kept);
  kept.blockDim = dim3(1);
  cudaGraphExecKernelNodeSetParams(runnable, last, &kept);
  show("with one thread", runnable, second, v);
  printf("calls of the host: %d\n", calls);
}
