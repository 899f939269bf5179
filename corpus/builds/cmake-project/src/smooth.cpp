#include <cstdio>
#include <cstdlib>
#include <utility>
#include <window.h>

int main(int argc, char **argv) {
  FILE *file = argc == 3 ? fopen(argv[1], "r") : nullptr;
  if (!file) return 2;
  int values[64], count = 0, *in, *out;
  while (count < 64 && fscanf(file, "%d", values + count) == 1) ++count;
  cudaMalloc((void **)&in, sizeof values), cudaMalloc((void **)&out, sizeof values);
  cudaMemcpy(in, values, count * sizeof(int), cudaMemcpyHostToDevice);
  for (int round = atoi(argv[2]); round > 0; --round, std::swap(in, out)) sum_windows(in, out, count);
  cudaMemcpy(values, in, count * sizeof(int), cudaMemcpyDeviceToHost);
  printf("result: %d %d\n", values[0], values[count / 2]);
}
