// Device, constant and shared variables keep their values, sizes and identities, however they are declared and reached.
#include <cstdio>

#define TABLE static __constant__
#define UPLOAD(symbol, from) cudaMemcpyToSymbol(symbol, from, sizeof(symbol))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WEIGHT(i) weights[(i) % COUNT(weights)]

struct Range {
  int low, high;
  __host__ __device__ Range() {}
  __device__ int size() const { return high - low; }
};

TABLE float weights[] = {1, 2.5, 4};
__constant__ short grid[2][3] = {{1, 2, 3}, {4}}, offsets[5];
__constant__ Range range;
__device__ const int primes[] = {2, 3, 5, 7};
__device__ struct { int hits; float2 where; } state = {7, {0.5f, 1.5f}};
__device__ int *target, total;
__device__ volatile int flag = 1;
template <class T> __constant__ T bias[2];
__shared__ int everywhere[4];

__device__ int shadowed(int total) { return total + sizeof offsets; }
__device__ int &slot() {
  __shared__ int only;
  return only;
}

template <class T> __global__ void use(int *out) {
  __shared__ __align__(32) T a[4], b[2][2];
  static __shared__ union { int whole; char bytes[4]; } word;
  const int t = threadIdx.x;
  auto next = [=](int i) { return a[(i + 1) % 4]; };
  a[t] = WEIGHT(t) * 2 + bias<T>[t % 2], b[t / 2][t % 2] = primes[t], everywhere[t] = t;
  if (t == 0) word.whole = 0x04030201, slot() = range.size();
  __syncthreads();
  out[t] = next(t) + 100 * b[1][0] + 1000 * word.bytes[t] + 10000 * slot() + 100000 * everywhere[3 - t];
  out[4 + t] = grid[t % 2][0] + 10 * *(offsets + t) + 100 * shadowed(t) + 10000 * flag;
  atomicAdd(&total, state.hits + int(state.where.y * 2));
  target[t] = sizeof(a) + (size_t)a % 32;
}

int main() {
  int *d, h[12], sum;
  cudaMalloc(&d, sizeof h);
  const short steps[COUNT(offsets)] = {5, 6, 7, 8, 9};
  const int limits[2] = {3, 9}, biases[2] = {10, 20}, *rest = d + 8;
  UPLOAD(offsets, steps);
  cudaMemcpyToSymbol(range, limits, sizeof range);
  cudaMemcpyToSymbol(target, &rest, sizeof rest);
  cudaMemcpyToSymbol(bias<int>, biases, sizeof biases);
  use<int><<<1, 4>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&sum, total, sizeof total);
  for (int v : h) printf("%d ", v);
  printf("\ntotal %d, sizes %zu %zu\n", sum, sizeof(weights), sizeof grid[0]);
  return 0;
}
