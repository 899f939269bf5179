// Every shape and type of wmma, and the forms of mma.sync, on small integers so that each sum is exact. Blocks have
// two warps, which make one wavefront on AMD, and then three.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

using brain = __nv_bfloat16;

constexpr int STRIDE = 32, AREA = STRIDE * STRIDE, WARPS = 3;

__device__ int entry(int i, int salt) { return (i * (7 + 2 * salt) + i / 13 + salt) % 9; }

template <int M, int N, int K, class T, class Stored, class LayoutA, class LayoutB, class Sum>
__global__ void product(double *out, int lowest, layout_t layout, float scale) {
  __shared__ __align__(32) Stored a[WARPS][AREA / (sizeof(Stored) > 4 ? 2 : 1)], b[AREA];
  __shared__ __align__(32) Sum c[WARPS][AREA / (sizeof(Sum) > 4 ? 4 : 1)];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int i = lane; i < sizeof a[0] / sizeof(Stored); i += 32) a[warp][i] = Stored((entry(i, warp) + lowest) * scale);
  for (int i = threadIdx.x; i < AREA; i += blockDim.x) b[i] = Stored(float(entry(i, 4) + lowest));
  for (int i = lane; i < sizeof c[0] / sizeof(Sum); i += 32) c[warp][i] = Sum(entry(i, 5) * scale);
  __syncthreads();
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sums;
  load_matrix_sync(left, a[warp], STRIDE);
  load_matrix_sync(right, b, STRIDE);
  load_matrix_sync(sums, c[warp], STRIDE, layout);
  for (int i = 0; i < right.num_elements; ++i) right.x[i] = Stored(2 * float(right.x[i]));
  mma_sync(sums, left, right, sums);
  store_matrix_sync(c[warp], sums, STRIDE, layout);
  __syncthreads();
  double total = 0;
  for (int i = lane; i < sizeof c[0] / sizeof(Sum); i += 32) total += (i + 1.0 + warp) * double(float(c[warp][i])) / scale;
  atomicAdd(out, total);
}

template <class T, int K> __global__ void packed(double *out) {
  __shared__ __align__(32) unsigned a[64], b[64];
  __shared__ __align__(32) int c[64];
  for (int i = threadIdx.x; i < 64; i += 32) a[i] = 0x9e3779b9u * (i + 1), b[i] = 0x85ebca6bu * (i + 3);
  __syncthreads();
  fragment<matrix_a, 8, 8, K, T, row_major> left;
  fragment<matrix_b, 8, 8, K, T, col_major> right;
  fragment<accumulator, 8, 8, K, int> sums;
  fill_fragment(sums, 3);
  load_matrix_sync(left, a, 2 * K);
  load_matrix_sync(right, b, K);
  if constexpr (K == 128)
    bmma_sync(sums, left, right, sums, experimental::bmmaBitOpAND);
  else
    mma_sync(sums, left, right, sums);
  store_matrix_sync(c, sums, 8, mem_row_major);
  __syncthreads();
  atomicAdd(out, (threadIdx.x + 1.0) * c[threadIdx.x] + (threadIdx.x + 40.0) * c[threadIdx.x + 32]);
}

__device__ unsigned halves(int i) {
  const __half2 pair = __floats2half2_rn(entry(i, 1) - 4, entry(i, 2) - 3);
  return *reinterpret_cast<const unsigned *>(&pair);
}
__device__ unsigned top_of(float x) { return __float_as_uint(x) >> 16; }

__global__ void instructions(double *out) {
  __shared__ __align__(16) unsigned short rows[16][8];
  __shared__ __align__(16) unsigned staged[64][4];
  const int t = threadIdx.x, lane = t % 32;
  const double weight = t + 1;
  unsigned low = halves(t), high = halves(t + 5);
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
               : "+r"(low), "+r"(high) : "r"(halves(3 * t)), "r"(halves(t + 70)), "r"(halves(5 * t)));
  atomicAdd(out, weight * (__low2float(*(__half2 *)&low) + 3 * __high2float(*(__half2 *)&high)));

  float f[4] = {1, 2, 3, 4};
  const unsigned x = top_of(entry(t, 1)) | top_of(-entry(t, 2)) << 16, y = top_of(entry(t, 3)) << 16 | top_of(2);
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%5,%4}, {%5,%4}, {%0,%1,%2,%3};"
               : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3]) : "r"(x), "r"(y));
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%5,%4}, {%5,%4}, {%0,%1,%2,%3};"
               : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3]) : "r"(x << 16), "r"(y & 0xffff0000));
  const unsigned bytes = 0x38404448u + (t % 3 << 3) + (t % 2 << 15);
  asm volatile("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {%0,%1,%2,%3}, {%4,%5,%5,%4}, {%5,%4}, {%0,%1,%2,%3};"
               : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3]) : "r"(bytes), "r"(bytes ^ 0x04000400));
  atomicAdd(out + 1, weight * (f[0] + 2.0 * f[1] + 3.0 * f[2] + 5.0 * f[3]));

  int n[4] = {0x7fffff00, -0x7fffff00, 5, 6};
  asm volatile("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%5,%4}, {%5,%4}, {%0,%1,%2,%3};"
               : "+r"(n[0]), "+r"(n[1]), "+r"(n[2]), "+r"(n[3]) : "r"(0x9e3779b9u * t), "r"(0x85ebca6bu * t));
  atomicAdd(out + 2, weight * (n[0] + 2.0 * n[1] + 3.0 * n[2] + 5.0 * n[3]));

  double d[2] = {1, 2};
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(d[0]), "+d"(d[1]) : "d"(0.5 * t), "d"(double(entry(t, 2))));
  atomicAdd(out + 3, weight * (d[0] + 3 * d[1]));

  unsigned moved, word;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(t * 0x20002 + 0x10000));
  if (t < 32)
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};"
                 :: "r"(unsigned(__cvta_generic_to_shared(rows[lane % 16]))), "r"(moved), "r"(t * 3) : "memory");
  const unsigned place = __cvta_generic_to_shared(staged[t]);
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" :: "r"(place), "l"(out + 8), "r"(t % 2 * 8 + 8));
  asm volatile("cp.async.commit_group;\ncp.async.wait_group %0;" :: "n"(0) : "memory");
  __syncthreads();
  asm volatile("ld.shared.u32 %0, [%1+12];" : "=r"(word) : "r"(place));
  atomicAdd(out + 4, weight * (rows[t / 4][t % 4 * 2] + 7.0 * rows[t / 4][t % 4 * 2 + 1] + (word >> 20)));
}

double *out;
void show(const char *name, int count = 1) {
  double host[10] = {};
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%s:", name);
  for (int i = 0; i < count; ++i) printf(" %.1f", host[i]), host[i] = 0;
  printf("\n");
  host[8] = 3, host[9] = -5;
  cudaMemcpy(out, host, sizeof host, cudaMemcpyHostToDevice);
}

#define RUN(warps, lowest, layout, scale, ...) \
  product<__VA_ARGS__><<<1, 32 * warps>>>(out, lowest, layout, scale), show("product")

int main() {
  cudaMalloc(&out, 10 * sizeof *out);
  cudaMemset(out, 0, 10 * sizeof *out);
  RUN(2, -4, mem_row_major, 1, 16, 16, 16, half, half, row_major, row_major, float);
  RUN(2, -4, mem_row_major, 0x1p-20f, 16, 16, 16, half, half, row_major, row_major, float);
  RUN(3, -4, mem_col_major, 1, 16, 16, 16, half, half, col_major, col_major, half);
  RUN(2, -3, mem_row_major, 1, 32, 8, 16, half, half, col_major, row_major, float);
  RUN(3, -3, mem_col_major, 1, 8, 32, 16, brain, brain, row_major, col_major, float);
  RUN(2, -5, mem_row_major, 1, 32, 8, 16, signed char, signed char, row_major, row_major, int);
  RUN(2, 100, mem_col_major, 1, 16, 16, 16, unsigned char, unsigned char, col_major, col_major, int);
  RUN(2, -4, mem_row_major, 1, 16, 16, 8, precision::tf32, float, col_major, row_major, float);
  RUN(2, -4, mem_col_major, 1, 8, 8, 4, double, double, row_major, col_major, double);
  packed<experimental::precision::s4, 32><<<1, 32>>>(out), show("s4");
  packed<experimental::precision::u4, 32><<<1, 32>>>(out), show("u4");
  packed<experimental::precision::b1, 128><<<1, 32>>>(out), show("b1");
  instructions<<<1, 64>>>(out), show("instructions", 5);
  return cudaDeviceSynchronize() != cudaSuccess;
}
