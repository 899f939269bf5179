// Threads that have returned, or that skip the rest of a kernel, do not hold up a barrier, wherever it is: in a branch,
// in a loop with uneven trip counts, in a function that is called, in a block of several rows.
#include <cooperative_groups.h>
#include <cstdio>

namespace cg = cooperative_groups;
constexpr int kBlock = 64, kCount = 150, kSize = 3 * kBlock;
#define SYNC __syncthreads()
#define TWICE(x) x += x; x += 1

__global__ void in_branch(int *data, int n) {
  __shared__ int tile[kBlock];
  const int base = blockIdx.x * kBlock, i = base + threadIdx.x;
  if (i < n) {
    tile[threadIdx.x] = data[i];
    __syncthreads();
    const int right = tile[(threadIdx.x + 1) % kBlock];  // a neighbour
    data[i] += right;
  } else
    data[i] = -1, tile[threadIdx.x] = 500;
}

__global__ void uneven_loop(int *data, int n) {
  __shared__ int tile[kBlock];
  for (int i = threadIdx.x; i < n; i += kBlock) {
    tile[threadIdx.x] = data[i];
    SYNC;
    int first = tile[0], &own = data[i];
    TWICE(first);
    own += first;
    SYNC;
  }
}

__global__ void breaks(int *data, int n) {
  __shared__ int cell;
  int round = 0;
  while (true) {
    if (threadIdx.x == 0) cell = ++round;
    __syncthreads();
    if (cell * 9 + threadIdx.x > n) break;
    data[threadIdx.x] += cell;
    const int seen = cell;
    __syncthreads();
    if (seen % 2) continue;
    data[threadIdx.x + kBlock] += seen;
    __syncthreads();
  }
}

__device__ int block_sum(int value, int live) {
  __shared__ int partial[kBlock];
  partial[threadIdx.x] = value;
  int half = kBlock;
  for (half /= 2, __syncthreads(); half > 0; half /= 2, __syncthreads())
    if (threadIdx.x < half && threadIdx.x + half < live) partial[threadIdx.x] += partial[threadIdx.x + half];
  const int sum = partial[0];
  __syncthreads();
  return sum;
}
template <class T> __device__ void rotate(T &value, int live);
template <class T> __device__ void rotate(T &value, int live) {
  __shared__ T ring[kBlock];
  ring[threadIdx.x] = value;
  cg::this_thread_block().sync();
  value = ring[(threadIdx.x + 1) % live];
}

__global__ void in_callee(int *data, const int *const *indirect, int n) {
  const int base = blockIdx.x * kBlock, i = base + threadIdx.x, live = min(n - base, kBlock);
  if (i >= n) return;
  const int *source = indirect[i < n ? 0 : 1 << 28];
  const int total = block_sum(source[i], live);
  rotate(data[i], live);
  data[i] += block_sum(threadIdx.x, live) + total;
}

__global__ void nested_return(int *data, int n) {
  __shared__ int tile[kBlock];
  tile[threadIdx.x] = 0;
  for (int k = 2; k < 5; ++k) {
    if (threadIdx.x > 4 && threadIdx.x % k == 0) return;
    tile[threadIdx.x] += k;
  }
  int votes = __syncthreads_count(threadIdx.x < n), all = 0;
  all = __syncthreads_and(tile[threadIdx.x] == 9);
#pragma unroll
  for (int step = 0; step < 2; ++step) {
    const int sum = tile[0] + tile[1] + tile[6];
    __syncthreads();
    tile[threadIdx.x] = sum + threadIdx.x;
    __syncthreads();
  }
  data[threadIdx.x] = tile[7] + 1000 * votes + 100000 * (all != 0);
}

__global__ void rows(int *data, int width, int height) {
  __shared__ int tile[8][12];
  if (threadIdx.x >= width) return;
  if (threadIdx.y >= height) return;
  const unsigned lanes = __ballot_sync(__activemask(), 1), rank = threadIdx.y * blockDim.x + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = data[rank] + (lanes >> rank % 32 & 1);
  int level = 2;
  do {
    __syncthreads();
    int above = tile[(threadIdx.y + 1) % height][threadIdx.x];
    __syncthreads();
    tile[threadIdx.y][threadIdx.x] += above;
  } while (--level);
  data[rank] = tile[threadIdx.y][threadIdx.x];
}

static int *data;
static void show(const char *tag) {
  int h[kSize];
  unsigned hash = 0;
  cudaMemcpy(h, data, sizeof h, cudaMemcpyDeviceToHost);
  for (int v : h) hash = hash * 31 + v;
  printf("%s: %d %d %d %d %08x\n", tag, h[1], h[64], h[149], h[150], hash);
  for (int i = 0; i < kSize; ++i) h[i] = i * 7 % 23;
  cudaMemcpy(data, h, sizeof h, cudaMemcpyHostToDevice);
}

int main() {
  const int **indirect;
  cudaMalloc(&data, kSize * sizeof(int));
  cudaMalloc(&indirect, sizeof data);
  cudaMemcpy(indirect, &data, sizeof data, cudaMemcpyHostToDevice);
  cudaMemset(data, 0, kSize * sizeof(int));
  show("start");
  in_branch<<<3, kBlock>>>(data, kCount);
  show("branch");
  uneven_loop<<<1, kBlock>>>(data, kCount);
  show("loop");
  breaks<<<1, kBlock>>>(data, 70);
  show("break");
  in_callee<<<3, kBlock>>>(data, indirect, kCount);
  show("callee");
  nested_return<<<1, kBlock>>>(data, 30);
  show("nested");
  rows<<<1, dim3(12, 8)>>>(data, 9, 5);
  show("rows");
  return 0;
}
