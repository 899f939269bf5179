// The program has its own meanings for CUDA's names, each in a scope of its own.
#include <cstdio>
#include <cuda_runtime.h>

namespace geo {
struct Sum { int even, odd; };
// Only the type of its first argument finds this one.
__device__ void atomicAdd(Sum *sum, int n) { ::atomicAdd(n % 2 ? &sum->odd : &sum->even, n); }
struct dim3 { int volume; };
}  // namespace geo

namespace compat {
using ::atomicMax;
inline cudaError_t cudaMemset(int *p, int count) { return ::cudaMemset(p, 0, count * sizeof *p); }
}  // namespace compat

struct Pool {
  int *memory = nullptr;
  auto cudaMalloc(int count) -> cudaError_t;
  void cudaFree() { ::cudaFree(memory); }
};
auto Pool::cudaMalloc(int count) -> cudaError_t { return ::cudaMalloc(&memory, count * sizeof *memory); }

struct Layout {
  int warpSize, blockDim;
  __device__ int cell(int t) const { return t / warpSize * blockDim; }
};

#define LANE(t) ((t) % warpSize)
__device__ int small_lane(int t, int warpSize) { return LANE(t); }

__global__ void tally(int *out, Layout layout) {
  int t = threadIdx.x;
  atomicAdd(reinterpret_cast<geo::Sum *>(out), t);
  atomicAdd(out + 2, LANE(t) + small_lane(t, 4));
  compat::atomicMax(out + 3, layout.cell(t) + int(blockDim.x));
}

int main() {
  Pool pool;
  int host[4];
  pool.cudaMalloc(4);
  compat::cudaMemset(pool.memory, 4);
  geo::dim3 size{40};
  tally<<<1, dim3(size.volume)>>>(pool.memory, Layout{8, 100});
  cudaMemcpy(host, pool.memory, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
  pool.cudaFree();
}
