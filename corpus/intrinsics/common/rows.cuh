// For programs that test many expressions: ROW(x) hashes x over all threads, and rows are numbered from 1.
#pragma once
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>

constexpr int kMaxRows = 300, kFirstRow = __COUNTER__;
__device__ unsigned long long rows[kMaxRows];

// Floats that are NaN count as equal.
template <class T> __device__ unsigned long long bits_of(T v) { return (unsigned long long)v; }
__device__ inline unsigned long long bits_of(float v) { return v != v ? 1 : __float_as_uint(v); }
__device__ inline unsigned long long bits_of(double v) { return v != v ? 1 : __double_as_longlong(v); }

__device__ inline unsigned long long mix(unsigned long long x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 29) * 0xd6e8feb86659fd93ull;
  return x ^ x >> 32;
}
__device__ inline unsigned rank_in_grid() { return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
#define ROW(...) atomicAdd(&rows[__COUNTER__ - kFirstRow], mix(mix(rank_in_grid() + 1) + bits_of(__VA_ARGS__)))

inline int print_rows() {
  unsigned long long hashes[kMaxRows];
  if (cudaMemcpyFromSymbol(hashes, rows, sizeof hashes) != cudaSuccess) return 1;
  for (int row = 0; row < kMaxRows; ++row)
    if (hashes[row]) printf("row %d: %016llx\n", row, hashes[row]);
  return 0;
}
