#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

namespace cg = cooperative_groups;
constexpr unsigned all = 0xffffffffu;

template <class T = int>
T *fresh(int count) {
  T *memory;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}
template <class T = int>
T *zeros(int count) {
  T *memory = fresh<T>(count);
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}
__global__ void set(int *to, int value) { to[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void add(int *to, const int *from) { to[threadIdx.x] += from[threadIdx.x]; }

// ---- Within a block ----

__global__ void volatile_reduction(int *out) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = t;
  __syncthreads();
  if (t < 64) s[t] += s[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile int *v = s;
    v[t] += v[t + 32];
    v[t] += v[t + 16];
    v[t] += v[t + 8];
    v[t] += v[t + 4];
    v[t] += v[t + 2];
    v[t] += v[t + 1];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void warp_barriers(int *out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = t;
  __syncwarp();
  int value = s[t ^ 1];
  __syncwarp();
  s[t] = value;
  const unsigned half = t % 32 < 16 ? 0xffffu : 0xffff0000u;
  __syncwarp(half);
  value += s[t ^ 8];
  auto tile = cg::tiled_partition<4>(cg::this_thread_block());
  __syncwarp(half);
  s[t] = value;
  tile.sync();
  out[t] = s[t ^ 3] + __shfl_down_sync(all, value, 1);
}

__global__ void leaves_early(int *out, int n) {
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  if (t >= n) return;
  dynamic[t] = t;
  for (int width = n / 2; width > 0; width /= 2) {
    if (width % 4 == 0) __syncthreads();
    __syncthreads();
    if (t >= width) {
      out[t] = dynamic[t];
      return;
    }
    dynamic[t] += dynamic[t + width];
  }
  out[0] = dynamic[0];
}

struct Pair {
  char first, second;
};
template <class T>
__global__ void neighbouring_bytes(T *out) {
  __shared__ union {
    T narrow[64];
    int wide[64];
  } u;
  __shared__ __align__(16) Pair pairs[32], *chosen;
  if (threadIdx.x == 0) chosen = pairs;
  u.narrow[threadIdx.x] = threadIdx.x;
  (threadIdx.x % 2 ? pairs[threadIdx.x / 2].first : pairs[threadIdx.x / 2].second) = 1;
  __syncthreads();
  out[threadIdx.x] = u.wide[threadIdx.x / 4] + chosen[threadIdx.x / 2].first;
}

__global__ void same_value(int *changed) {
  *changed = 1;  // NOTE same-value
}

__global__ void saturates(int *out, float large) {
  *out = large;  // NOTE float-cast
}

// ---- Between blocks ----

__device__ unsigned tickets;
__constant__ int weights[4] = {1, 2, 3, 4};
__device__ const float table[2] = {1, 2};
__managed__ int answer;

__global__ void last_block(int *partial, int *total) {
  __shared__ bool is_last;
  partial[blockIdx.x * blockDim.x + threadIdx.x] = weights[threadIdx.x % 4] * table[threadIdx.x % 2];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  int sum = 0;
  for (int block = 0; block < gridDim.x; ++block) sum += partial[block * blockDim.x + blockDim.x - 1 - threadIdx.x];
  total[threadIdx.x] = sum;
  if (threadIdx.x == 0) tickets = 0, answer = sum;
}

__global__ void locked(int *lock, int *counter) {
  for (bool done = threadIdx.x % 16; !done;)
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      ++*counter;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
}

// Each block waits for the one after it, and reads what all later ones wrote.
__global__ void chained(volatile int *flags, int *data) {
  const int b = blockIdx.x;
  if (threadIdx.x == 0 && b + 1 < gridDim.x)
    while (!flags[b + 1]) {
    }
  __syncthreads();
  int sum = 1;
  for (int later = b + 1; later < gridDim.x; ++later) sum += data[later * 8 + 7 - threadIdx.x];
  data[b * 8 + threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0) __threadfence(), flags[b] = 1;
}

__global__ void whole_grid(int *data) {
  cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank(), n = grid.size();
  for (int round = 0; round < 3; ++round) {
    const int other = data[n - 1 - i];
    grid.sync();
    data[i] = other + 1;
    grid.sync();
  }
}

__global__ void float_maximum(int *best, int *slot) {
  int seen = *best, assumed;  // NOTE race
  do {
    assumed = seen;
    seen = atomicCAS(best, assumed, __float_as_int(fmaxf(__int_as_float(assumed), threadIdx.x)));  // NOTE race
  } while (seen != assumed);
  atomicExch(slot, 1);
}

// ---- Memory that is partly unwritten ----

struct Padded {
  char tag;
  double value;
  int unused[2];
};
__global__ void fill_partly(Padded *records, float4 *points) {
  records[threadIdx.x].tag = 1, records[threadIdx.x].value = 2;
  points[threadIdx.x].x = points[threadIdx.x].y = points[threadIdx.x].z = 1;
}
__global__ void copy_whole(Padded *to, const Padded *records, float4 *points) {
  Padded record = records[threadIdx.x];
  float4 point = points[threadIdx.x];
  record.value += point.x, point.y *= 2;
  to[threadIdx.x] = record, points[threadIdx.x] = point;
}
__device__ __attribute__((noinline)) float4 spread(float x) { return make_float4(x, x, x, x); }
__global__ void written_by_calls(float4 *points, float *sines, int *exponents) {
  __shared__ float cosines[8];
  points[threadIdx.x] = spread(0);
  sincosf(threadIdx.x * points[threadIdx.x].w, sines + threadIdx.x, cosines + threadIdx.x);
  __syncthreads();
  frexpf(sines[7 - threadIdx.x] * cosines[7 - threadIdx.x], exponents + threadIdx.x);
  points[threadIdx.x].x = exponents[threadIdx.x];
}
__global__ void pitched(char *rows, size_t pitch) { ++((int *)(rows + blockIdx.x * pitch))[threadIdx.x]; }
__global__ void own_heap(int *out) {
  int *numbers = (int *)malloc(8 * sizeof(int)), *one = new int(3), local[8];
  memset(numbers, 0, 8 * sizeof(int));
  memcpy(local, numbers, (threadIdx.x % 8 + 1) * sizeof(int));
  out[threadIdx.x] = local[threadIdx.x % 8] + *one + "text"[threadIdx.x % 4];
  free(numbers);
  delete one;
}

int memory() {
  Padded *records = fresh<Padded>(8), *copies = fresh<Padded>(8), on_host[8];
  float4 *points = fresh<float4>(8);
  fill_partly<<<1, 8>>>(records, points);
  copy_whole<<<1, 8>>>(copies, records, points);
  cudaMemcpy(on_host, copies, sizeof on_host, cudaMemcpyDeviceToHost);
  int sum = on_host[3].value;
  written_by_calls<<<1, 8>>>(fresh<float4>(8), fresh<float>(8), fresh(8));

  int *half_written = fresh(64), *host = (int *)malloc(256);
  set<<<1, 32>>>(half_written, 1);
  cudaMemcpy(host, half_written, 256, cudaMemcpyDeviceToHost);
  host[40] = 0, memset(host + 48, 0, 8);
  sum += host[31] + host[40] + host[49];
  free(host);
  host = (int *)calloc(64, 4), sum += host[60], free(host);

  char *rows;
  size_t pitch;
  int grid[4][5] = {};
  cudaMallocPitch(&rows, &pitch, sizeof grid[0], 4);
  cudaMemcpy2D(rows, pitch, grid, sizeof grid[0], sizeof grid[0], 4, cudaMemcpyHostToDevice);
  pitched<<<4, 5>>>(rows, pitch);
  cudaMemcpy2D(grid, sizeof grid[0], rows, pitch, sizeof grid[0], 4, cudaMemcpyDeviceToHost);
  own_heap<<<1, 16>>>(half_written);
  return sum + grid[3][4];
}

// ---- Streams ----

int streams() {
  int *a = zeros(32), *b = zeros(32), *pinned, *managed, *temporary;
  std::vector<int> registered(32, 1);
  cudaStream_t first, second, blocking;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking), cudaEventCreate(&done);
  cudaMallocHost(&pinned, 128), cudaMallocManaged(&managed, 256);
  cudaHostRegister(registered.data(), 128, cudaHostRegisterMapped);
  add<<<1, 32, 0, blocking>>>(a, b);
  add<<<1, 32>>>(b, a);
  cudaStreamSynchronize(blocking);

  for (int i = 0; i < 64; ++i) managed[i] = pinned[i % 32] = 0;
  cudaMemcpyAsync(a, pinned, 128, cudaMemcpyHostToDevice, first);
  cudaEventRecord(done, first), cudaStreamWaitEvent(second, done, 0);
  add<<<1, 32, 0, first>>>(managed, a);
  add<<<1, 32, 0, second>>>(managed + 32, a);
  add<<<1, 32, 0, second>>>(b, registered.data());
  int sum = pinned[3] + registered[2];
  cudaEventSynchronize(done);
  pinned[3] = 1;
  cudaMemcpyAsync(pinned, b, 128, cudaMemcpyDeviceToHost, second);
  cudaLaunchHostFunc(second, [](void *data) { ++*(int *)data; }, pinned);
  while (cudaStreamQuery(second) != cudaSuccess) {
  }
  sum += pinned[0] + managed[40];
  cudaStreamSynchronize(first), cudaHostUnregister(registered.data());

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  set<<<1, 32, 0, first>>>(a, 2);
  cudaEventRecord(done, first), cudaStreamWaitEvent(second, done, 0);
  add<<<1, 32, 0, second>>>(b, a);
  cudaEventRecord(done, second), cudaStreamWaitEvent(first, done, 0);
  cudaMemcpyAsync(pinned, b, 128, cudaMemcpyDeviceToHost, first);
  cudaStreamEndCapture(first, &graph), cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0);
  cudaGraphLaunch(executable, second), cudaGraphLaunch(executable, second), cudaStreamSynchronize(second);

  cudaMallocAsync(&temporary, 128, first);
  set<<<1, 32, 0, first>>>(temporary, 1);
  cudaFreeAsync(temporary, first);

  std::atomic<int> total{pinned[1]};
  std::vector<std::thread> workers;
  for (int i = 0; i < 3; ++i)
    workers.emplace_back([&total] {
      int *own, *host;
      cudaMalloc(&own, 128), cudaMallocHost(&host, 128);
      set<<<1, 32, 0, cudaStreamPerThread>>>(own, 1);
      cudaMemcpyAsync(host, own, 128, cudaMemcpyDeviceToHost, cudaStreamPerThread);
      cudaStreamSynchronize(cudaStreamPerThread);
      total += host[5];
      cudaFree(own), cudaFreeHost(host);
    });
  for (std::thread &worker : workers) worker.join();
  return sum + total;
}

int main() {
  int *out = fresh(128), *data = zeros(128);
  volatile_reduction<<<2, 128>>>(out);
  warp_barriers<<<1, 64>>>(out);
  leaves_early<<<1, 100, 64 * sizeof(int)>>>(out, 64);
  neighbouring_bytes<<<1, 64>>>(fresh<char>(64));
  neighbouring_bytes<<<1, 64>>>(fresh<short>(64));
  saturates<<<1, 1>>>(out, 1e20f);
  same_value<<<2, 64>>>(out);
  for (int round = 0; round < 2; ++round) last_block<<<4, 32>>>(fresh(128), out);
  locked<<<3, 64>>>(zeros(1), zeros(1));
  chained<<<4, 8>>>(zeros(4), fresh(32));
  void *arguments[] = {&data};
  cudaLaunchCooperativeKernel((void *)whole_grid, 4, 32, arguments, 0, 0);
  float_maximum<<<2, 64>>>(zeros(1), fresh(1));
  cudaDeviceSynchronize();
  printf("%d\n", answer);
  printf("%d\n", memory());
  printf("%d\n", streams());
}
