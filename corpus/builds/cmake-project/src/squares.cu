#include <cstdio>

__device__ int total;
__global__ void add_squares() { atomicAdd(&total, threadIdx.x * threadIdx.x); }

int main(int, char **argv) {
  int sum = 0;
  add_squares<<<1, atoi(argv[1])>>>();
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  printf("sum: %d\n", sum);
}
