// Kernels, variables and launches that only exist once macros are expanded.
#include <cstdio>
#include <cuda_runtime.h>

#ifdef __CUDACC__
#define HD __host__ __device__ inline
#define TILE __shared__ __align__(16)
#else
#define HD inline
#define TILE static
#endif
#define BEGIN_APP namespace app {
#define END_APP }
#define KERNEL(name) __global__ void name(int *out, int n)
#define SETTING(type, name, value) __constant__ type name = value;
#define DEFINE_SCALE(suffix, type) \
  __global__ void scale_##suffix(int *out, type by) { out[threadIdx.x] = int(threadIdx.x * by); }
#define FOR_THREADS(i, n) for (int i = threadIdx.x; i < (n); i += blockDim.x)
#define DECLARE_LANE const int lane = threadIdx.x % warpSize;
#define LAUNCH(kernel, ...) kernel<<<1, 8>>>(__VA_ARGS__); cudaDeviceSynchronize();
#define DISPATCH(kind, ...)                                \
  switch (kind) {                                          \
    case 0: { using scalar = int; __VA_ARGS__(); break; }  \
    default: { using scalar = float; __VA_ARGS__(); break; } \
  }

BEGIN_APP
SETTING(int, offset, 100)
HD int twice(int x) { return 2 * x; }
KERNEL(fill) {
  FOR_THREADS(i, n) out[i] = twice(i) + offset;
}
END_APP

DEFINE_SCALE(int, int)
DEFINE_SCALE(float, float)

KERNEL(mirror) {
  TILE int cells[8];
  DECLARE_LANE
  cells[lane] = lane * lane;
  __syncthreads();
  out[lane] = cells[n - 1 - lane];
}

template <class T> __global__ void halve(int *out) { out[threadIdx.x] = int(T(threadIdx.x) / 2 * 10); }

int offset = 7;

void show(const char *name, int *device) {
  int host[8];
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s: %d %d %d\n", name, host[0], host[3], host[7] + offset);
}

int main() {
  int *out;
  cudaMalloc(&out, 8 * sizeof *out);
  LAUNCH(app::fill, out, 8)
  show("fill", out);
  LAUNCH(scale_int, out, 3)
  show("scale_int", out);
  scale_float<<<1, 8>>>(out, 1.5f);
  show("scale_float", out);
  mirror<<<1, 8>>>(out, 8);
  show("mirror", out);
  for (int kind = 0; kind < 2; ++kind) {
    DISPATCH(kind, [&] { halve<scalar><<<1, 8>>>(out); })
    show("halve", out);
  }
}
