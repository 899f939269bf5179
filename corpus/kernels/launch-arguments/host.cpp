#include <cstdio>
#include <cuda_runtime.h>

void show(const char *tag, const int *device) {
  int h[N];
  cudaMemcpy(h, device, sizeof h, cudaMemcpyDeviceToHost);
  printf("%s: %d %d %d %d\n", tag, h[0], h[1], h[2], h[3]);
}
