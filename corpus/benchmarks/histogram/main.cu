// A 256-bin histogram, private to each block in dynamic shared memory. Usage: main [bytes]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

constexpr int kBins = 256;

__global__ void count(const unsigned char *data, int n, unsigned *bins) {
  extern __shared__ unsigned own[];
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) own[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[data[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) atomicAdd(&bins[b], own[b]);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1000000;
  unsigned char *data, *d_data;
  unsigned bins[kBins], expected[kBins] = {}, *d_bins, state = 1;
  cudaMallocHost(&data, n);
  for (int i = 0; i < n; ++i) state = state * 1664525 + 1013904223, ++expected[data[i] = (state >> 24) & (state >> 16)];
  cudaMalloc(&d_data, n);
  cudaMalloc(&d_bins, sizeof bins);
  cudaMemcpyAsync(d_data, data, n, cudaMemcpyHostToDevice);
  cudaMemsetAsync(d_bins, 0, sizeof bins);
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  count<<<4 * device.multiProcessorCount, 192, sizeof bins>>>(d_data, n, d_bins);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
  unsigned hash = 0, wrong = 0;
  for (int b = 0; b < kBins; ++b) hash = hash * 31 + bins[b], wrong += bins[b] != expected[b];
  printf("kernel time: %.3f ms, %.2f GB/s\nchecksum: %u\n%s\n", ms, 1e-6 * n / ms, hash, wrong ? "FAIL" : "PASS");
  cudaFreeHost(data);
  return wrong != 0;
}
