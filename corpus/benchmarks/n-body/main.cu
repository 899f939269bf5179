// All-pairs gravity. Its timer and vector operators are in a sibling directory. Usage: main [bodies] [steps]
#include <cstdio>
#include <cstdlib>
#include <vector>
#include "../common/vectors.cuh"
#include "timer.h"

constexpr int kBlock = 128;
constexpr float kStep = 0.01f;

__global__ void accelerate(const float3 *positions, float3 *velocities, int n) {
  __shared__ float3 tile[kBlock];
  int i = blockIdx.x * kBlock + threadIdx.x;
  float3 own = positions[min(i, n - 1)], pull = {0};
  for (int base = 0; base < n; base += kBlock) {
    tile[threadIdx.x] = positions[min(base + (int)threadIdx.x, n - 1)];
    __syncthreads();
    for (int j = 0; j < min(kBlock, n - base); ++j) {
      float3 apart = tile[j] - own;
      float inverse = rsqrtf(dot(apart, apart) + 0.5f);
      pull += apart * (inverse * inverse * inverse);
    }
    __syncthreads();
  }
  if (i < n) velocities[i] += pull * kStep;
}

__global__ void drift(float3 *positions, const float3 *velocities, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < n) positions[i] += velocities[i] * kStep;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1000, steps = argc > 2 ? atoi(argv[2]) : 5, blocks = (n + kBlock - 1) / kBlock;
  std::vector<float3> bodies(n);
  for (int i = 0; i < n; ++i) bodies[i] = make_float3(i % 10, i / 10 % 10 + 0.1f * (i % 3), i / 100);
  float3 *positions, *velocities;
  cudaMalloc(&positions, n * sizeof(float3));
  cudaMalloc(&velocities, n * sizeof(float3));
  cudaMemcpy(positions, bodies.data(), n * sizeof(float3), cudaMemcpyHostToDevice);
  cudaMemset(velocities, 0, n * sizeof(float3));
  Timer timer;
  for (int s = 0; s < steps; ++s) {
    accelerate<<<blocks, kBlock>>>(positions, velocities, n);
    drift<<<blocks, kBlock>>>(positions, velocities, n);
  }
  printf("time per step: %.3f ms\n", timer.milliseconds() / steps);
  cudaMemcpy(bodies.data(), velocities, n * sizeof(float3), cudaMemcpyDeviceToHost);
  double energy = 0;
  for (float3 v : bodies) energy += 0.5 * dot(v, v);
  printf("checksum: %.3f\n", energy);
  return 0;
}
