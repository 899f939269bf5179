// Matrix product through shared-memory tiles. Usage: main [order]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

constexpr int kTile = 16;

__global__ void gemm(const float *a, const float *b, float *c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int base = 0; base < n; base += kTile) {
    left[y][x] = row < n && base + x < n ? a[row * n + base + x] : 0;
    right[y][x] = column < n && base + y < n ? b[(base + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 200, tiles = (n + kTile - 1) / kTile;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; ++i) a[i] = i % 7 - 2, b[i] = i % 11 - 4;
  float *da, *db, *dc;
  for (float **p : {&da, &db, &dc}) cudaMalloc(p, bytes);
  cudaMemcpy(da, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(db, b.data(), bytes, cudaMemcpyHostToDevice);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  gemm<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(da, db, dc, n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  cudaMemcpy(c.data(), dc, bytes, cudaMemcpyDeviceToHost);
  long long sum = 0;
  for (int i = 0; i < n * n; ++i) sum += (long long)c[i] * (1 + i % 13);
  bool right = true;
  for (int i = 0; i < n; ++i) {
    float diagonal = 0;
    for (int k = 0; k < n; ++k) diagonal += a[i * n + k] * b[k * n + i];
    right &= diagonal == c[i * n + i];
  }
  printf("kernel time: %.3f ms, %.1f GFLOP/s\n", ms, 2e-6 * n * n * n / ms);
  printf("checksum: %lld\n%s\n", sum, right ? "PASS" : "FAIL");
  return !right;
}
