// Kernels, shared variables and library names that only their scopes tell apart.
#include <cstdio>

namespace a {
struct Cell { int value; };
extern __shared__ int pool[];
extern __shared__ int pool[];
__global__ void reverse(Cell *cells);
__device__ int printf(int value) { return value + 1; }
}  // namespace a
namespace b {
extern __shared__ int pool[];
__global__ void reverse(a::Cell *cells, int = 0) {
  pool[threadIdx.x] = 31 - threadIdx.x;
  __syncthreads();
  cells[threadIdx.x].value = a::printf(pool[31 - threadIdx.x]) - 1;
}
}  // namespace b
__global__ void a::reverse(Cell *cells) {
  pool[threadIdx.x] = 31 - threadIdx.x;
  __syncthreads();
  cells[threadIdx.x].value = pool[31 - threadIdx.x];
}

template <class T> struct Shared {
  __device__ operator T *() {
    extern __shared__ alignas(16) unsigned char bytes[], same[];
    return bytes == same ? reinterpret_cast<T *>(bytes) : nullptr;
  }
};
struct Exchange {
  int got;
  __device__ Exchange(int given) {
    __shared__ alignas(8) int cells[32];
    cells[threadIdx.x] = given;
    __syncthreads();
    got = cells[31 - threadIdx.x];
  }
};
template <class T, int... Steps> __global__ auto through_classes(T *cells) -> void {
  int *pool = Shared<int>();
  pool[threadIdx.x] = threadIdx.x * sizeof...(Steps) / 2;
  __syncthreads();
  cells[threadIdx.x].value = Exchange(pool[31 - threadIdx.x]).got;
}

namespace own {
__constant__ const struct { unsigned x; } gridDim = {7};
__global__ void index(a::Cell *cells) { cells[threadIdx.x].value = threadIdx.x + gridDim.x - 7; }
}  // namespace own

#ifdef __CUDA_ARCH__
__device__ int side(int) { return 0; }
#else
__device__ int side(int) { return 100; }
int side(const char *) { return 0; }
#endif
namespace both {
__host__ __device__ int offset() {
#ifdef __CUDA_ARCH__
  return 0;
#else
  return 100;
#endif
}
#ifdef __CUDA_ARCH__
__device__ int only_there() { return 0; }
#endif
}  // namespace both
__global__ void sides(a::Cell *cells) {
#ifdef __CUDA_ARCH__
  cells[threadIdx.x].value = threadIdx.x + side(0) + both::offset() + both::only_there();
#endif
}

a::Cell *cells;
void check(const char *name) {
  if (cudaDeviceSynchronize() != cudaSuccess) printf("%s failed\n", name);
  for (int i = 0; i < 32; cells[i++].value = -1)
    if (cells[i].value != i) printf("%s: cell %d is %d\n", name, i, cells[i].value);
}
struct Launcher {
  Launcher() { b::reverse<<<1, 32, 128>>>(cells); }
  ~Launcher() { own::index<<<1, 32>>>(cells); }
  void operator()() const { [] { sides<<<1, 32>>>(cells); }(); }
};

int main() {
  cudaMallocManaged(&cells, 32 * sizeof *cells);
  {
    Launcher launcher;
    check("constructor");
    launcher();
    check("lambda in a functor");
  }
  check("destructor");
  void *arguments[] = {&cells};
  cudaLaunchKernel((const void *)a::reverse, 1, 32, arguments, 128, 0);
  check("qualified kernel by address");
  cudaLaunchKernel((const void *)through_classes<a::Cell, 1, 2>, 1, 32, arguments, 128, 0);
  check("template by address");
#ifndef __CUDA_ARCH__
  if (side("") != 0 || both::offset() != 100) puts("the host has the device's functions");
#endif
  puts("done");
}
