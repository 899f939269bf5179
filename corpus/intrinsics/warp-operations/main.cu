// Shuffles, votes, matches, reductions and groups in blocks of three warps, so that a 64-lane wavefront is both
// shared by two warps and left half empty.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "../common/rows.cuh"

namespace cg = cooperative_groups;
constexpr unsigned kAll = 0xffffffff;

__device__ void lockstep_sum(volatile int *s, int lane) {
  for (int half = 16; half > 0; half /= 2)
    if (lane < half) s[lane] += s[lane + half];
}

__global__ void intrinsics() {
  __shared__ int shared[96];
  const int t = threadIdx.y * blockDim.x + threadIdx.x, lane = t % warpSize, v = mix(rank_in_grid()) % 1000;
  ROW(__shfl_sync(kAll, v, 37)), ROW(__shfl_sync(kAll, v, lane * 3, 8));
  ROW(__shfl_up_sync(kAll, v, 3)), ROW(__shfl_up_sync(kAll, v * 0.5, 5, 16));
  ROW(__shfl_down_sync(kAll, v * 1.5f, 17)), ROW(__shfl_down_sync(kAll, (long long)v << 33, 2, 4));
  ROW(__shfl_xor_sync(kAll, v, 19)), ROW(__shfl_xor_sync(kAll, v, 9, 8));
  ROW(__shfl_down_sync(kAll, v, 33));
  ROW(__ballot_sync(kAll, v & 1)), ROW(__any_sync(kAll, t == 33)), ROW(__all_sync(kAll, t != 70));
  ROW(__uni_sync(kAll, t < 40));
  ROW(__match_any_sync(kAll, v % 5)), ROW(__match_any_sync(kAll, (v % 3) * 0.5));
  ROW(__reduce_add_sync(kAll, v)), ROW(__reduce_min_sync(kAll, v - 500)), ROW(__reduce_xor_sync(kAll, (unsigned)v));
  int same;
  ROW(__match_all_sync(kAll, t / 40, &same)), ROW(same != 0);
  const unsigned half = lane < 16 ? 0xffffu : 0xffff0000u;
  ROW(__ballot_sync(half, v & 2) & half), ROW(__reduce_max_sync(half, v));
  unsigned remaining = kAll;
  for (int round = 0;; ++round) {
    remaining = __ballot_sync(remaining, round < v % 7);
    if (round >= v % 7) break;
    ROW(__shfl_sync(remaining, v + round, 31 - __clz(remaining)));
  }
  __syncwarp();
  if (t / warpSize == 1) ROW(__ballot_sync(kAll, lane % 3));
  shared[t] = v;
  __syncthreads();
  lockstep_sum(shared + t - lane, lane);
  __syncthreads();
  ROW(shared[t - lane]);
}

__global__ void groups() {
  const int v = mix(rank_in_grid()) % 1000;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto four = cg::tiled_partition<4>(warp);
  ROW(four.meta_group_rank()), ROW(four.meta_group_size()), ROW(warp.meta_group_rank()), ROW(warp.meta_group_size());
  ROW(four.shfl_xor(v, 2)), ROW(four.shfl_up(v, 1)), ROW(four.ballot(v & 1)), ROW(four.match_any(v % 2));
  ROW(cg::reduce(warp, v * 0.1f, cg::plus<float>())), ROW(cg::reduce(four, v, cg::less<int>()));
  ROW(cg::exclusive_scan(warp, v)), ROW(cg::inclusive_scan(four, v, cg::greater<int>()));
  auto alike = cg::labeled_partition(warp, v % 3);
  ROW(alike.size()), ROW(alike.thread_rank()), ROW(alike.shfl(v, 0)), ROW(alike.ballot(v & 4));
  ROW(cg::reduce(alike, v, cg::plus<int>())), ROW(cg::inclusive_scan(alike, v));
  ROW(cg::binary_partition(warp, v < 300).thread_rank());
  ROW(cg::tiled_partition(cg::this_thread_block(), 8).thread_rank());
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("warps in a block: %d\n", 96 / device.warpSize);
  intrinsics<<<2, dim3(24, 4)>>>();
  groups<<<2, dim3(24, 4)>>>();
  return print_rows();
}
