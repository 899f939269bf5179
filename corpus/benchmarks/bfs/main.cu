// Breadth-first search with a frontier queue, which each warp appends to with one atomic. Usage: main [nodes]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

constexpr int kDegree = 3;
__device__ int queued;

__device__ int neighbour(int node, int k, int n) { return (node * (2LL + 5 * k) + 7 * k + 1) % n; }

__global__ void expand(const int *frontier, int size, int *next, int *depth, int level, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  for (int k = 0; k < kDegree; ++k) {
    int node = i < size ? neighbour(frontier[i], k, n) : 0;
    bool fresh = i < size && atomicCAS(&depth[node], -1, level) == -1;
    unsigned finders = __ballot_sync(0xffffffff, fresh);
    if (!fresh) continue;
    int leader = __ffs(finders) - 1, base = lane == leader ? atomicAdd(&queued, __popc(finders)) : 0;
    next[__shfl_sync(finders, base, leader) + __popc(finders & ((1u << lane) - 1))] = node;
  }
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 50021, zero = 0;
  int *queues[2], *d_depth, level = 0;
  for (int **p : {&queues[0], &queues[1], &d_depth}) cudaMalloc(p, n * sizeof(int));
  cudaMemset(d_depth, 0xff, n * sizeof(int));
  cudaMemset(d_depth, 0, sizeof(int));
  cudaMemset(queues[0], 0, sizeof(int));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int size = 1; size > 0; ++level) {
    cudaMemcpyToSymbol(queued, &zero, sizeof zero);
    expand<<<(size + 127) / 128, 128>>>(queues[level % 2], size, queues[1 - level % 2], d_depth, level + 1, n);
    cudaMemcpyFromSymbol(&size, queued, sizeof size);
  }
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  std::vector<int> depth(n);
  cudaMemcpy(depth.data(), d_depth, n * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (int d : depth) hash = hash * 31 + d;
  printf("search time: %.3f ms\nlevels: %d\nchecksum: %u\n", ms, level, hash);
  return 0;
}
