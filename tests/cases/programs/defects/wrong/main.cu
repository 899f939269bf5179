#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr unsigned all = 0xffffffffu;
volatile int sink;

int *fresh(int count) {
  int *memory;
  cudaMalloc(&memory, count * sizeof(int));
  return memory;
}
int *zeros(int count) {
  int *memory = fresh(count);
  cudaMemset(memory, 0, count * sizeof(int));
  cudaDeviceSynchronize();
  return memory;
}
__global__ void set(int *to) { to[threadIdx.x] = threadIdx.x; }

// The lines below keep their numbers, although the two passes differ here.
__host__ __device__ int by_side(int x) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  x += 1;
  return x;
#else
  return x;
#endif
}

// ---- Races ----

__global__ void within_warp(int *out) {
  __shared__ int s[32];
  s[threadIdx.x] = by_side(threadIdx.x);  // FAULT race
  out[threadIdx.x] = s[threadIdx.x ^ 1];  // FAULT race
}
__global__ void only_warp_barrier(int *out) {
  __shared__ int s[128];
  s[threadIdx.x] = threadIdx.x;  // FAULT race
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 64];  // FAULT race
}
__global__ void overwrites_tile(int *out) {
  __shared__ int s[128];
  for (int round = 0; round < 2; ++round) {
    s[threadIdx.x] = 1;  // FAULT race
    __syncthreads();
    out[threadIdx.x] += s[127 - threadIdx.x];  // FAULT race
  }
}
__global__ void clears_late(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // FAULT race
  atomicAdd(&count, 1);             // FAULT race
  __syncthreads();
  out[threadIdx.x] = count;
}
__global__ void reads_sum_early(int *sum, int *out) {
  atomicAdd(sum, 1);                  // FAULT race
  if (threadIdx.x == 0) *out = *sum;  // FAULT race
}
__global__ void different_values(char *out) {
  out[1] = blockIdx.x;  // FAULT race
}
__global__ void no_fence(int *partial, int *tickets) {
  partial[blockIdx.x] = 1;  // FAULT race
  if (atomicAdd(tickets, 1) == gridDim.x - 1) tickets[1] = partial[0];  // FAULT race
}
__global__ void narrow_fence(int *partial, int *tickets) {
  partial[blockIdx.x] = 1;  // FAULT race
  __threadfence_block();
  if (atomicAdd(tickets, 1) == gridDim.x - 1) tickets[1] = partial[0];  // FAULT race
}
__global__ void writes_after_fence(int *partial, int *tickets) {
  __threadfence();
  partial[blockIdx.x] = 1;  // FAULT race
  if (atomicAdd(tickets, 1) == gridDim.x - 1) tickets[1] = partial[0];  // FAULT race
}
__device__ int total;
__device__ void bump(int *cell) { ++*cell; }  // FAULT race
__global__ void in_symbol() { bump(&total); }

// ---- Bounds ----

__constant__ int weights[4] = {1, 2, 3, 4};
__constant__ int after_weights[4] = {5, 6, 7, 8};
__global__ void before_start(int *out, const int *in) {
  out[threadIdx.x] = in[int(threadIdx.x) - 1];  // FAULT out-of-bounds
}
__global__ void past_dynamic(int *out) {
  extern __shared__ int dynamic[];
  dynamic[threadIdx.x] = 1;  // FAULT out-of-bounds
}
__global__ void past_symbol(int *out) {
  out[threadIdx.x] = weights[threadIdx.x] + after_weights[0];  // FAULT out-of-bounds
}
__global__ void wide_load(int4 *out, const int4 *in) {
  *out = in[1];  // FAULT out-of-bounds
}
__device__ __attribute__((noinline)) int4 spread(int x) { return make_int4(x, x, x, x); }
__global__ void stores_result(int4 *out) {
  out[threadIdx.x] = spread(threadIdx.x);  // FAULT out-of-bounds
}
__global__ void own_heap(int *out) {
  int *numbers = (int *)malloc(16);
  numbers[*out + 4] = 1;  // FAULT out-of-bounds
  out[1] = (size_t)numbers;
}
__global__ void pageable(int *host) {
  host[0] = 1;  // FAULT host-memory-in-kernel
}

// ---- Unwritten memory ----

__global__ void stale_shared(int *out) {
  __shared__ int s[32];
  if (blockIdx.x == 0) s[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x * 32 + threadIdx.x] = s[threadIdx.x];  // FAULT uninitialized-read
}
__global__ void counts(int *bins) {
  atomicAdd(&bins[threadIdx.x % 4], 1);  // FAULT uninitialized-read
}
__global__ void reads_copy(int *out, const int *in) {
  out[threadIdx.x] = in[threadIdx.x];  // FAULT uninitialized-read
}
__global__ void reads_managed(int *managed) {
  managed[1] = managed[0];
  managed[3] = managed[2];  // FAULT uninitialized-read
}

// ---- Divergence ----

__global__ void goes_around(int *out) {
  if (threadIdx.x < 40) {
    __syncthreads();  // FAULT divergent-barrier
  }
  out[threadIdx.x] = 1;
}
__global__ void two_barriers(int *out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // FAULT divergent-barrier
  } else {
    __syncthreads();  // FAULT divergent-barrier
    out[threadIdx.x] = 2;
  }
}
__device__ void wait_in_turns(int turns) {
  for (int turn = 0; turn < turns; ++turn) __syncthreads();  // FAULT divergent-barrier
}
__global__ void uneven_turns(int *out) {
  wait_in_turns(1 + threadIdx.x % 2);
  out[threadIdx.x] = 1;
}
__global__ void masks(int *out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) value += __shfl_xor_sync(all, value, 1);  // FAULT warp-mask
  out[threadIdx.x] = value;
}
__global__ void absent_source(int *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(all, threadIdx.x, 16);  // FAULT warp-mask
}

// ---- Streams ----

__global__ void slow_reader(int *out, const int *in) {
  out[threadIdx.x] = in[threadIdx.x];  // FAULT missing-sync
}
__global__ void quick_reader(int *out, const int *in) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void consumer(int *out, const int *in) {
  out[threadIdx.x] = in[threadIdx.x];  // FAULT missing-sync
}
__global__ void producer(int *out) {
  out[threadIdx.x] = 7;  // FAULT missing-sync
}

void streams() {
  int *a = zeros(32), *b = zeros(32), *c = zeros(32), *pinned, *managed, host[32] = {1};
  cudaStream_t first, second;
  cudaEvent_t early;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&early);
  cudaMallocHost(&pinned, 128), cudaMallocManaged(&managed, 128), memset(pinned, 0, 128);

  slow_reader<<<1, 32, 0, first>>>(b, a);
  quick_reader<<<1, 32, 0, second>>>(c, a);
  cudaMemsetAsync(a, 1, 128, second);  // FAULT missing-sync
  cudaDeviceSynchronize();

  cudaEventRecord(early, first);
  cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, first);  // FAULT missing-sync
  cudaStreamWaitEvent(second, early, 0);
  consumer<<<1, 32, 0, second>>>(b, a);
  cudaDeviceSynchronize();

  cudaMemcpyAsync(a, pinned, 128, cudaMemcpyHostToDevice, first);  // FAULT missing-sync
  cudaStreamSynchronize(second);
  pinned[3] = 5;  // FAULT missing-sync
  cudaDeviceSynchronize();

  producer<<<1, 32, 0, first>>>(managed);
  cudaStreamDestroy(first);
  sink = managed[2];  // FAULT missing-sync
  cudaDeviceSynchronize();
}

void on_host() {
  int *a = zeros(32), *pinned, host[64];
  cudaMallocHost(&pinned, 128);
  cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);  // FAULT out-of-bounds
  cudaMemcpyToSymbol(weights, host, 20);                     // FAULT out-of-bounds
  memcpy(host, a, 100);                                      // FAULT device-memory-on-host
  sink = total;                                              // FAULT device-memory-on-host
  pinned[32] = 1;                                            // FAULT out-of-bounds
  cudaFree(a + 1);                                           // FAULT bad-free
  cudaFree(host);                                            // FAULT bad-free
  cudaFree(pinned);                                          // FAULT bad-free
  free(a);                                                   // FAULT bad-free
  cudaFree(a);
  cudaFree(a);            // FAULT bad-free
  cudaMemset(a, 0, 128);  // FAULT use-after-free

  int *half_written = fresh(64), *copy = fresh(64);
  set<<<1, 32>>>(half_written);
  cudaMemcpy(copy, half_written, 256, cudaMemcpyDeviceToDevice);
  reads_copy<<<1, 33>>>(fresh(33), copy);
  cudaMemcpy(host, copy, 256, cudaMemcpyDeviceToHost);
  sink = host[31];
  sink = host[33];  // FAULT uninitialized-read
}

int main() {
  int *out = zeros(128), *managed, host[1];
  within_warp<<<1, 32>>>(out);
  only_warp_barrier<<<1, 128>>>(out);
  overwrites_tile<<<1, 128>>>(out);
  clears_late<<<1, 64>>>(out);
  reads_sum_early<<<1, 64>>>(zeros(1), out);
  different_values<<<2, 1>>>((char *)out);
  no_fence<<<4, 1>>>(out, zeros(2));
  narrow_fence<<<4, 1>>>(out, zeros(2));
  writes_after_fence<<<4, 1>>>(out, zeros(2));
  in_symbol<<<2, 1>>>();
  before_start<<<1, 32>>>(out, zeros(32));
  past_dynamic<<<1, 32, 32>>>(out);
  past_symbol<<<1, 5>>>(out);
  wide_load<<<1, 1>>>((int4 *)out, (int4 *)zeros(7));
  stores_result<<<1, 3>>>((int4 *)zeros(8));
  own_heap<<<1, 1>>>(zeros(2));
  pageable<<<1, 1>>>(host);
  stale_shared<<<2, 32>>>(out);
  counts<<<1, 32>>>(fresh(4));
  cudaMallocManaged(&managed, 16), managed[0] = 0;
  reads_managed<<<1, 1>>>(managed);
  goes_around<<<1, 64>>>(out);
  two_barriers<<<1, 64>>>(out);
  uneven_turns<<<1, 64>>>(out);
  masks<<<1, 32>>>(out);
  absent_source<<<1, 32>>>(out);
  streams();
  on_host();
}
