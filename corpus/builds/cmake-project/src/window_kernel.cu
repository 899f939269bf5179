#include <window.h>

__global__ void window(const int *in, int *out, int count) {
  int sum = 0;
  for (int i = int(threadIdx.x) - RADIUS; i <= int(threadIdx.x) + RADIUS; ++i) sum += in[(i + count) % count];
  out[threadIdx.x] = sum;
}

cudaError_t sum_windows(const int *in, int *out, int count) {
  window<<<1, count>>>(in, out, count);
  return cudaGetLastError();
}
