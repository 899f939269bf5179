// libcu++ beyond plain counters: a split barrier, a pipeline of a block, and atomics on bytes,
// pointers and doubles, from the host too.
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/std/tuple>

namespace cg = cooperative_groups;
constexpr int THREADS = 96, ROUNDS = 5;

__global__ void split(const int *in, int *out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> meeting;
  __shared__ int tile[THREADS];
  const auto block = cg::this_thread_block();
  if (block.thread_rank() == 0) init(&meeting, block.size());
  block.sync();
  int sum = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    cuda::memcpy_async(block, tile, in + round * THREADS, sizeof tile, meeting);
    auto token = meeting.arrive();
    sum *= 3;
    meeting.wait(std::move(token));
    sum += tile[(threadIdx.x + 37) % THREADS];
    meeting.arrive_and_wait();
  }
  out[threadIdx.x] = sum;
}

__global__ void staged(const int *in, int *out) {
  __shared__ int tiles[2][THREADS];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < ROUNDS; ++used) {
    for (; fetched < ROUNDS && fetched < used + 2; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * THREADS, sizeof tiles[0], pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    sum = 2 * sum + cuda::maximum<>{}(tiles[used % 2][THREADS - 1 - threadIdx.x], 20);
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}

struct Odd {
  unsigned char bytes[4];
  short shorts[2];
  double most;
  int *next;
  long long left;
};

__global__ void odd_types(Odd *odd) {
  using namespace cuda;
  const int t = threadIdx.x;
  atomic_ref<short, thread_scope_device>(odd->shorts[t % 2]).fetch_sub(t);
  atomic_ref<unsigned char, thread_scope_block>(odd->bytes[t % 4]) += t;
  atomic_ref<int *, thread_scope_device>(odd->next)++;
  atomic_ref<long long>(odd->left).fetch_min(-(1ll << 33) * t, memory_order_release);
  const atomic_ref<double, thread_scope_device> most(odd->most);
  for (double seen = most.load(memory_order_relaxed); seen < t / 4.0 && !most.compare_exchange_weak(seen, t / 4.0);) {}
}

void show(const char *name, const int *out) {
  int host[THREADS];
  long long folded = 0;
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < THREADS; ++i) folded += (i + 1ll) * host[i];
  printf("%s: %d %d %lld\n", name, host[0], host[THREADS - 1], folded);
}

int main() {
  int values[ROUNDS * THREADS], *in, *out;
  for (int i = 0; i < ROUNDS * THREADS; ++i) values[i] = i * 29 % 53;
  cudaMalloc(&in, sizeof values), cudaMalloc(&out, THREADS * sizeof(int));
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  split<<<1, THREADS>>>(in, out), show("split", out);
  staged<<<1, THREADS>>>(in, out), show("staged", out);

  Odd odd = {{}, {}, -1, in, 0}, *on_device;
  cudaMalloc(&on_device, sizeof odd);
  cudaMemcpy(on_device, &odd, sizeof odd, cudaMemcpyHostToDevice);
  odd_types<<<2, THREADS>>>(on_device);
  cudaMemcpy(&odd, on_device, sizeof odd, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d; %d %d; %.2f %d %lld\n", odd.bytes[0], odd.bytes[1], odd.bytes[2], odd.bytes[3], odd.shorts[0],
         odd.shorts[1], odd.most, int(odd.next - in), odd.left);

  cuda::std::atomic<unsigned> on_host(7);
  on_host |= 8, --on_host;
  const cuda::std::tuple<unsigned, int> both(on_host.exchange(1), cuda::ceil_div(7, 2));
  printf("host: %u %d %u\n", cuda::std::get<0>(both), cuda::std::get<1>(both), on_host.load());
}
