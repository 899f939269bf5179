// Memory bandwidth: copy, scale, add and triad. Usage: main [elements] [repeats]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

template <class F> __global__ void each(int n, F f) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) f(i);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1 << 20, repeats = argc > 2 ? atoi(argv[2]) : 4, blocks = (n + 255) / 256;
  double *a, *b, *c;
  for (double **p : {&a, &b, &c}) cudaMalloc(p, n * sizeof(double));
  each<<<blocks, 256>>>(n, [=] __device__(int i) { a[i] = i % 17; });
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int r = 0; r < repeats; ++r) {
    each<<<blocks, 256>>>(n, [=] __device__(int i) { c[i] = a[i]; });
    each<<<blocks, 256>>>(n, [=] __device__(int i) { b[i] = 0.5 * c[i]; });
    each<<<blocks, 256>>>(n, [=] __device__(int i) { c[i] = a[i] + b[i]; });
    each<<<blocks, 256>>>(n, [=] __device__(int i) { a[i] = b[i] + 0.5 * c[i]; });
  }
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  std::vector<double> result(n);
  cudaMemcpy(result.data(), a, n * sizeof(double), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += result[i] * (1 + i % 3);
  printf("kernel time: %.3f ms, %.1f GB/s\n", ms, 80e-6 * n * repeats / ms);
  printf("checksum: %.6f\n", sum);
  for (double *p : {a, b, c}) cudaFree(p);
  return 0;
}
