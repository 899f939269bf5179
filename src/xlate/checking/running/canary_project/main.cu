// Allocates, launches, uses shared memory, a barrier and an atomic, and copies back: 2 * (0 + ... + 63) is 4032.
#include <cstdio>

#define CHECK(call)                                                  \
  if (cudaError_t status = (call)) {                                 \
    fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));  \
    return 1;                                                        \
  }

__global__ void sum_mirrored(int *sum) {
  __shared__ int values[64];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(sum, values[63 - threadIdx.x]);
}

int main() {
  cudaDeviceProp properties;
  int *device_sum, sum = 0;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaMalloc(&device_sum, sizeof sum));
  CHECK(cudaMemset(device_sum, 0, sizeof sum));
  sum_mirrored<<<2, 64>>>(device_sum);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost));
  printf("device: %s\nsum: %d\n", properties.name, sum);
  return 0;
}
