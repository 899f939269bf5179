#include <cstdio>
#include <hip/hip_runtime.h>
__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
int main() {
  int h[4] = {1, 2, 3, 4}, *d;
  hipMalloc(&d, sizeof h);
  hipMemcpy(d, h, sizeof h, hipMemcpyHostToDevice);
  twice<<<1, 4>>>(d);
  hipMemcpy(h, d, sizeof h, hipMemcpyDeviceToHost);
  for (int v : h) printf("value %d\n", v);
}
