#include "ramp.h"

__global__ void ramp(int *values, int step) { values[threadIdx.x] = threadIdx.x * step; }

int *make_ramp(int count, int step) {
  int *values;
  cudaMalloc(&values, count * sizeof(int));
  ramp<<<1, count>>>(values, step);
  cudaThreadSynchronize();
  return values;
}
