// Inclusive prefix sum by warp shuffles, level by level. Usage: main [elements]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

constexpr int kBlock = 256;

__device__ unsigned warp_scan(unsigned v) {
  for (int distance = 1; distance < warpSize; distance *= 2) {
    unsigned before = __shfl_up_sync(0xffffffff, v, distance);
    if (threadIdx.x % warpSize >= distance) v += before;
  }
  return v;
}

__global__ void scan_blocks(unsigned *data, unsigned *totals, int n) {
  __shared__ unsigned of_warp[32];
  int i = blockIdx.x * kBlock + threadIdx.x, lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  unsigned v = warp_scan(i < n ? data[i] : 0);
  if (lane == 31) of_warp[warp] = v;
  __syncthreads();
  if (warp == 0) of_warp[lane] = warp_scan(lane < kBlock / 32 ? of_warp[lane] : 0);
  __syncthreads();
  if (warp > 0) v += of_warp[warp - 1];
  if (i < n) data[i] = v;
  if (threadIdx.x == kBlock - 1) totals[blockIdx.x] = v;
}

__global__ void add_offsets(unsigned *data, const unsigned *totals, int n) {
  int i = (blockIdx.x + 1) * kBlock + threadIdx.x;
  if (i < n) data[i] += totals[blockIdx.x];
}

static void scan(unsigned *data, unsigned *scratch, int n) {
  int blocks = (n + kBlock - 1) / kBlock;
  scan_blocks<<<blocks, kBlock>>>(data, scratch, n);
  if (blocks == 1) return;
  scan(scratch, scratch + blocks, blocks);
  add_offsets<<<blocks - 1, kBlock>>>(data, scratch, n);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 300000;
  std::vector<unsigned> values(n), sums(n);
  for (int i = 0; i < n; ++i) values[i] = i * 2654435761u >> 27;
  unsigned *data;
  cudaMalloc(&data, (2 * n + 8) * sizeof(unsigned));
  cudaMemcpy(data, values.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  scan(data, data + n, n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  cudaMemcpy(sums.data(), data, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned running = 0, hash = 0, wrong = 0;
  for (int i = 0; i < n; ++i) wrong += sums[i] != (running += values[i]), hash = hash * 31 + sums[i];
  printf("kernel time: %.3f ms\nchecksum: %08x\n%s\n", ms, hash, wrong ? "FAIL" : "PASS");
  return wrong != 0;
}
