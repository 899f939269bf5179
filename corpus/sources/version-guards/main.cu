// Tests for the compiler, its version, the architecture and the pass take the branches that a current nvcc takes.
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

#if defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__)
#define LANES 64
#elif defined(__NVCC__) && defined(__CUDACC__)
#define LANES 32
#endif
#if CUDA_VERSION < 9000
#define __shfl_sync(mask, v, lane) __shfl(v, lane)
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double) { return -1; }
#endif
#ifdef __CUDA_ARCH__
#define SIDE 2
__device__ int only_there() { return 40; }
#else
#define SIDE 1
#endif

__host__ __device__ int side() { return SIDE; }
struct Probe {
  __host__ __device__ int generation() const {
#if __CUDA_ARCH__ >= 700
    return 7 + only_there();
#elif __CUDA_ARCH__ >= 300
    return 3;
#elif !defined(__CUDA_ARCH__)
    return 0;
#endif
  }
};

__global__ void look(int *out, double *sum) {
  int shared = __shfl_sync(0xffffffff, (int)threadIdx.x, 5);
  atomicAdd(sum, 0.5);
  if (threadIdx.x == 40) out[0] = side(), out[1] = Probe().generation(), out[2] = shared, out[3] = SIDE;
}

int main() {
  int *d, h[4];
  double *sum, total = 0;
  cudaMalloc(&d, sizeof h);
  cudaMalloc(&sum, sizeof total);
  cudaMemset(sum, 0, sizeof total);
  look<<<1, 64>>>(d, sum);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
  printf("device: %d %d %d %d %.1f\nhost: %d %d %d\n", h[0], h[1], h[2], h[3], total, side(), Probe().generation(), LANES);
#if CUDART_VERSION >= 11000 && __CUDACC_VER_MAJOR__ >= 11
  printf("current toolkit\n");
#else
  printf("old toolkit\n");
#endif
  return 0;
}
