// Five-point diffusion on pitched memory, with weights in constant memory. Usage: main [side] [steps]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

__constant__ float weights[2];

__device__ float at(const float *grid, size_t pitch, int x, int y, int n) {
  return ((const float *)((const char *)grid + min(max(y, 0), n - 1) * pitch))[min(max(x, 0), n - 1)];
}

__global__ void diffuse(const float *in, float *out, size_t pitch, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float around = at(in, pitch, x - 1, y, n) + at(in, pitch, x + 1, y, n) + at(in, pitch, x, y - 1, n) + at(in, pitch, x, y + 1, n);
  ((float *)((char *)out + y * pitch))[x] = weights[0] * at(in, pitch, x, y, n) + weights[1] * around;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 300, steps = argc > 2 ? atoi(argv[2]) : 20;
  const float chosen[2] = {0.5f, 0.125f};
  const size_t row = n * sizeof(float);
  std::vector<float> grid(n * n);
  for (int i = 0; i < n * n; ++i) grid[i] = i % 97 == 0 ? 100 : 0;
  float *d[2];
  size_t pitch;
  for (float *&p : d) cudaMallocPitch(&p, &pitch, row, n);
  cudaMemcpyToSymbol(weights, chosen, sizeof chosen);
  cudaMemcpy2D(d[0], pitch, grid.data(), row, row, n, cudaMemcpyHostToDevice);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int s = 0; s < steps; ++s) diffuse<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(d[s % 2], d[1 - s % 2], pitch, n);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);

  cudaMemcpy2D(grid.data(), row, d[steps % 2], pitch, row, n, cudaMemcpyDeviceToHost);
  double energy = 0;
  for (float v : grid) energy += (double)v * v;
  printf("time per step: %.3f us\nchecksum: %.4f\n", 1000 * ms / steps, energy);
  return 0;
}
