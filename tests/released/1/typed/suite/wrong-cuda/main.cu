#include <cstdio>

// A port has a shorter name here, and so another result.
#define LENGTH(name) (int)sizeof(#name)

__global__ void measure(int *length) { *length = LENGTH(cudaFree); }

int main() {
  int *length, copy;
  cudaMalloc(&length, sizeof(int));
  measure<<<1, 1>>>(length);
  cudaMemcpy(&copy, length, sizeof copy, cudaMemcpyDeviceToHost);
  printf("length %d\n", copy);
}
