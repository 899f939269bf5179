#include <cstdio>

__device__ int steps(int n);
__device__ int halve(int n) { return n ? 1 + steps(n / 2) : 0; }
__device__ int triple(int n) { return n > 1 ? 1 + steps(3 * n + 1) : 0; }
__device__ int steps(int n) { return n % 2 ? triple(n) : halve(n); }

__global__ void count(int *out) { out[threadIdx.x] = steps(threadIdx.x + 3); }

int main() {
  int *out, found[4];
  cudaMalloc(&out, sizeof found);
  count<<<1, 4>>>(out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", found[0], found[1], found[2], found[3]);
}
