#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#include "ramp.h"

int main(int, char **argv) {
  int values[32], sum = 0;
  cudaMemcpy(values, make_ramp(32, atoi(argv[1])), sizeof values, cudaMemcpyDeviceToHost);
  for (int value : values) sum += value;
  printf("sum: %d\n", sum);
}
