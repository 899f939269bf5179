#include <cstdio>
#ifdef HAVE_CUDA_RUNTIME_H
#include <cuda_runtime.h>
#endif

#include "ramp.h"

int main() {
  int last = 0;
  cudaMemcpy(&last, make_ramp(10, 3) + 9, sizeof last, cudaMemcpyDeviceToHost);
  printf("result: %d\n", last);
}
