// A program's operators, overloads and initialisers keep their meaning beside those that HIP has and CUDA lacks.
#include <cstdio>
#include <cuda_runtime.h>

typedef float2 Complex;
__host__ __device__ Complex operator*(Complex a, const Complex &b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
__host__ __device__ Complex operator+(const Complex &a, float real) { return {a.x + real, a.y}; }
__host__ __device__ Complex operator-(float real, Complex a) { return {real - a.x, -a.y}; }
__host__ __device__ Complex &operator*=(Complex &a, Complex b) { return a = a * b; }
__host__ __device__ void operator+=(Complex &a, float real) { a.x += real; }
__host__ __device__ double operator*(double2 a, double s) { return a.x * s; }
__host__ __device__ bool operator==(int2 a, int2 b) { return a.x == b.x; }
#define SUM_OF(T) \
  inline __host__ __device__ T operator+(T a, T b) { return {a.x + b.y, a.y + b.x}; }
SUM_OF(int2)
SUM_OF(double2)

__device__ float atomicMax(float *where, float v) { return __int_as_float(atomicMax((int *)where, __float_as_int(v + 1))); }
__device__ int2 __shfl_xor_sync(unsigned mask, int2 v, int by) { return {__shfl_xor_sync(mask, v.y, by), __shfl_xor_sync(mask, v.x, by)}; }
__device__ float unsafeAtomicAdd(float *where, float v) { return *where += 2 * v; }

__global__ void evaluate(float *out, float seed) {
  register int t = threadIdx.x;
  const unsigned MASK1 = 7;
  int2 swapped = __shfl_xor_sync(0xffffffff, make_int2(t, -t), 1);
  atomicMax(out, (float)t);
  if (t != 34) return;
  Complex z = {1, 2}, w = z * z + 1;
  w *= z;
  w += 0.5;
  w = 2 - w;
  float4 first = {seed}, two{1, 2}, copy = {two};
  uint3 own = threadIdx;
  float values[] = {w.x, w.y, first.x + first.y + first.w, copy.y + copy.z, float((swapped + make_int2(100, 0)).y),
                    float(make_int2(1, 2) == make_int2(1, 3)), float(own.x & MASK1), float(__popc(t) - 3), float(min(-1, 2u) * (make_double2(0.5, 9) * 2))};
  for (int i = 0; i < 9; ++i) out[i + 1] = values[i];
  unsafeAtomicAdd(out + 1, 100);
}

int main() {
  float *d, h[10];
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  dim3 block;
  block = make_uint3(64, 1, 1);
  evaluate<<<1, block>>>(d, 5);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (float v : h) printf("%g ", v);
  printf("\nhost: %g %zu %g\n", max(1.5f, 2.25f), min((size_t)1 << 40, (size_t)1 << 41), rsqrtf(0.25f));
  return 0;
}
