// Times two products of half matrices on tensor cores: one straight from global memory, and one through shared memory.
#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace nvcuda;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// A block has four warps and a 64x64 tile of the result. Each warp takes a quarter, as 2x2 fragments.
constexpr int tile = 64, depth = 32, padded = depth + 8;

__device__ __forceinline__ void add_products(Sums (&sums)[2][2], const half *a, const half *b, int stride) {
  Left left[2];
  Right right[2];
  for (int i = 0; i < 2; ++i) {
    wmma::load_matrix_sync(left[i], a + 16 * i * stride, stride);
    wmma::load_matrix_sync(right[i], b + 16 * i * stride, stride);
  }
  for (int i = 0; i < 4; ++i) wmma::mma_sync(sums[i / 2][i % 2], left[i / 2], right[i % 2], sums[i / 2][i % 2]);
}

template <bool IsStaged>
__global__ void product(const half *a, const half *b, float *c, int n) {
  __shared__ __align__(32) half a_tile[tile * padded], b_tile[tile * padded];
  const int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 32;
  a += blockIdx.y * tile * n, b += blockIdx.x * tile * n, c += blockIdx.y * tile * n + blockIdx.x * tile;
  Sums sums[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i / 2][i % 2], 0.f);
  for (int k = 0; k < n; k += depth) {
    if (IsStaged) {
      for (int i = 8 * threadIdx.x; i < tile * depth; i += 8 * 128) {
        *(int4 *)&a_tile[i / depth * padded + i % depth] = *(const int4 *)&a[i / depth * n + k + i % depth];
        *(int4 *)&b_tile[i / depth * padded + i % depth] = *(const int4 *)&b[i / depth * n + k + i % depth];
      }
      __syncthreads();
      for (int j = 0; j < depth; j += 16)
        add_products(sums, a_tile + row * padded + j, b_tile + column * padded + j, padded);
      __syncthreads();
    } else {
      for (int j = k; j < k + depth; j += 16) add_products(sums, a + row * n + j, b + column * n + j, n);
    }
  }
  for (int i = 0; i < 4; ++i)
    wmma::store_matrix_sync(c + (row + i / 2 * 16) * n + column + i % 2 * 16, sums[i / 2][i % 2], n,
                            wmma::mem_row_major);
}

template <bool IsStaged>
void measure(const char *name, const half *a, const half *b, float *c, int n) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  std::vector<float> times(21), result(size_t(n) * n);
  cudaMemset(c, 0, result.size() * sizeof(float));
  for (float &time : times) {
    cudaEventRecord(start);
    product<IsStaged><<<dim3(n / tile, n / tile), 128>>>(a, b, c, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }
  cudaMemcpy(result.data(), c, result.size() * sizeof(float), cudaMemcpyDeviceToHost);
  double checksum = 0;
  for (size_t i = 0; i < result.size(); ++i) checksum += result[i] * double(i % 11);
  std::sort(times.begin(), times.end());
  printf("%s: checksum %.0f, median time %.3f ms\n", name, checksum, times[times.size() / 2]);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) / tile * tile : 4096;
  std::vector<half> values(2 * size_t(n) * n);
  for (size_t i = 0; i < values.size(); ++i) values[i] = __float2half(float(int(i * 7 % 13) - 5));
  half *operands;
  float *c;
  cudaMalloc(&operands, values.size() * sizeof(half));
  cudaMalloc(&c, size_t(n) * n * sizeof(float));
  cudaMemcpy(operands, values.data(), values.size() * sizeof(half), cudaMemcpyHostToDevice);
  measure<false>("direct", operands, operands + size_t(n) * n, c, n);
  measure<true>("staged", operands, operands + size_t(n) * n, c, n);
  return cudaDeviceSynchronize() != cudaSuccess;
}
