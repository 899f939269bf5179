// Only the leader of a warp sets the variable that all its lanes then pass to a shuffle. Blocks have three dimensions
// whose rows are not whole warps, and an old reduction counts on a warp keeping step.
#include <cooperative_groups.h>
#include <cstdio>

__device__ int rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

__global__ void reserve(int *out) {
  const int t = rank_in_block();
  const unsigned chosen = __ballot_sync(~0u, t % 3 == 0);
  if (t % 3) return;
  const int leader = __ffs(chosen) - 1;
  int base;
  if (t % 32 == leader) base = atomicAdd(out, __popc(chosen));
  base = __shfl_sync(chosen, base, leader);
  atomicAdd(out + 1, base + __popc(chosen & ((1u << t % 32) - 1)));
}

__global__ void reserve_in_tile(int *out) {
  auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  int base;
  if (tile.thread_rank() == 0) base = atomicAdd(out + 2, 8);
  atomicAdd(out + 3, tile.shfl(base, 0) + tile.thread_rank());
}

__global__ void old_sum(int *out) {
  __shared__ volatile int part[96];
  const int t = rank_in_block();
  part[t] = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z;
  __syncthreads();
  if (t >= 32) return;
  for (int distance = 32; distance > 0; distance /= 2) part[t] += part[t + distance];
  if (t == 0) out[4] = part[0];
}

int main() {
  int *d, h[5];
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  const dim3 block(4, 6, 4);
  reserve<<<2, block>>>(d);
  reserve_in_tile<<<2, block>>>(d);
  old_sum<<<1, block>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("slots %d, sum %d; in tiles %d, sum %d; reduced %d\n", h[0], h[1], h[2], h[3], h[4]);
  return 0;
}
