#include "kernels.cuh"

static __global__ void fill(int *p) { p[threadIdx.x] = 200 + threadIdx.x; }
void fill_there(int *p) { fill<<<1, N>>>(p); }

__device__ int swapped(int v) {
  __shared__ int pair[N];
  pair[threadIdx.x] = v;
  __syncthreads();
  return pair[threadIdx.x ^ 1];
}

__global__ void reverse_there(int *p) {
  extern __shared__ int scratch[];
  scratch[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = scratch[N - 1 - threadIdx.x];
}
