// Tiles of several warps, and the group functions that update an atomic object.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;
constexpr int THREADS = 256, KINDS = 9;

struct Span {
  int low, high;
};

template <unsigned Size> __global__ void tiles(long long *out, int *total) {
  __shared__ int passed[THREADS];
  const int t = threadIdx.x, value = t * 37 % 101 - 30;
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const auto half_warp = cg::tiled_partition<16>(tile);
  passed[t] = value;
  tile.sync();
  const Span span = cg::reduce(tile, Span{value, value}, [](Span a, Span b) { return Span{min(a.low, b.low), max(a.high, b.high)}; });
  const long long results[KINDS] = {
      passed[t ^ (Size - 1)],
      cg::reduce(tile, 1ll << 33 | t, cg::plus<long long>()),
      span.low * 1000 + span.high,
      cg::inclusive_scan(tile, value),
      cg::exclusive_scan(tile, value),
      tile.shfl(value, Size - 3),
      tile.any(t == 200) + 2 * tile.all(t != 3),
      tile.meta_group_rank() * 100 + half_warp.meta_group_rank() + half_warp.meta_group_size() * half_warp.thread_rank(),
      cg::invoke_one_broadcast(tile, [&] { return int(tile.meta_group_rank()) + 5; }),
  };
  for (int i = 0; i < KINDS; ++i) out[i * THREADS + t] = results[i];
  cg::reduce_update_async(tile, cuda::atomic_ref<int, cuda::thread_scope_device>(total[0]), value, cg::plus<int>());
  cg::invoke_one(half_warp, [&] { atomicAdd(total + 1, 1); });
}

__global__ void claim(int *total, int *owners) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int wanted = threadIdx.x % 3;
  cuda::atomic_ref<int, cuda::thread_scope_device> next(total[2]);
  const int first = cg::exclusive_scan_update(warp, next, wanted);
  for (int i = 0; i < wanted; ++i) atomicAdd(owners + first + i, 1);
}

template <unsigned Size> void run(long long *out, int *total) {
  static long long host[KINDS * THREADS];
  tiles<Size><<<1, THREADS>>>(out, total);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%u:", Size);
  for (int kind = 0; kind < KINDS; ++kind) {
    long long folded = 0;
    for (int t = 0; t < THREADS; ++t) folded += (t + 1) * host[kind * THREADS + t];
    printf(" %lld", folded);
  }
  printf("\n");
}

int main() {
  long long *out;
  int *total, host[3 + THREADS], once = 0;
  cudaMalloc(&out, KINDS * THREADS * sizeof *out), cudaMalloc(&total, sizeof host);
  cudaMemset(total, 0, sizeof host);
  run<32>(out, total), run<64>(out, total), run<128>(out, total);
  claim<<<1, THREADS>>>(total, total + 3);
  cudaMemcpy(host, total, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < THREADS; ++i) once += host[3 + i] == 1;
  printf("%d %d %d %d\n", host[0], host[1], host[2], once);
}
