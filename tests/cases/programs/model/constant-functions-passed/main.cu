#include <cmath>
#include <cstdio>
#include "apply.cuh"

namespace ops {
__host__ __device__ inline int plus(int a, int b) { return a + b; }
__host__ __device__ inline int plus(int a, double b) { return -1000; }
__host__ __device__ inline int times(int a, int b) { return a * b; }
template <class T> __host__ __device__ T negated(T x) { return -x; }
}  // namespace ops

__global__ void run(int *out, int x) {
  Vec<float, 2> v = {{x + 0.5f, -x - 0.5f}};
  v = Each<float, float, 2>::call(ops::negated, Each<float, float, 2>::call(floorf, v));
  out[0] = v.at[0];
  out[1] = v.at[1];
  out[2] = fold(ops::plus, x, 10);
  out[3] = fold_both(&ops::times, ops::plus, x);
  out[4] = fold([](int a, int b) { return a - b; }, x, 1);
  out[5] = twice(ops::times, x) + twice([](int a, int b) { return a << b; }, x);
}

int main(int argc, char **) {
  int *out;
  cudaMallocManaged(&out, 6 * sizeof *out);
  run<<<1, 1>>>(out, 5);
  cudaDeviceSynchronize();
  Combine chosen = ops::times;
  if (argc > 1) chosen = ops::plus;
  printf("%d %d %d %d %d %d, and %d on the host\n", out[0], out[1], out[2], out[3], out[4], out[5], fold(chosen, 5, 10));
}
