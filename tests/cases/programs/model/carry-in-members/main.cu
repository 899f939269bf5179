#include <cstdio>
#include "wide.cuh"

typedef Wide<4> Number;
typedef unsigned __int128 Exact;

__global__ void add(const Number *in, Number *sums, int *at_least) {
  int t = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  sums[t] = in[t] + in[t + 1];
  at_least[t] = in[t] >= in[t + 1];
}

Exact exact(const Number &n) {
  Exact value = 0;
  for (int i = 3; i >= 0; i--) value = value << 32 | n.limb[i];
  return value;
}

int main() {
  const int count = 3 * 8 * 16;
  const uint32_t limbs[4] = {0, 0xffffffffu, 1, 0x80000000u};
  Number *in, *sums;
  int *at_least, right_sums = 0, right_orders = 0;
  cudaMallocManaged(&in, (count + 1) * sizeof *in);
  cudaMallocManaged(&sums, count * sizeof *sums);
  cudaMallocManaged(&at_least, count * sizeof *at_least);
  for (unsigned t = 0; t <= count; t++)
    for (int i = 0; i < 4; i++) in[t].limb[i] = limbs[t * 2654435761u >> (20 + 3 * i) & 3];
  add<<<3, dim3(8, 16)>>>(in, sums, at_least);
  cudaDeviceSynchronize();
  for (int t = 0; t < count; t++) {
    right_sums += exact(sums[t]) == exact(in[t]) + exact(in[t + 1]);
    right_orders += at_least[t] == (exact(in[t]) >= exact(in[t + 1]));
  }
  printf("%d sums and %d comparisons of %d are right\n", right_sums, right_orders, count);
}
