// CUB's primitives on runs, segments and neighbours, for a block and for the device.
#include <cstdio>
#include <cub/cub.cuh>

constexpr int THREADS = 64, ITEMS = 2, N = THREADS * ITEMS;

struct Descending {
  __host__ __device__ bool operator()(int a, int b) const { return a / 4 > b / 4; }
};
struct Minus {
  __host__ __device__ int operator()(int a, int b) const { return a - b; }
};
struct Differs {
  __device__ bool operator()(int a, int b) const { return a != b; }
};
struct Running {
  int total;
  __device__ int operator()(int tile) { return (total += tile) - tile; }
};

__global__ void in_block(const int *in, int *out) {
  using Sort = cub::BlockMergeSort<int, THREADS, ITEMS>;
  using Steps = cub::BlockAdjacentDifference<int, THREADS>;
  using Heads = cub::BlockDiscontinuity<int, THREADS>;
  using Scan = cub::BlockScan<int, THREADS>;
  __shared__ Sort::TempStorage for_sort;
  __shared__ Steps::TempStorage for_steps;
  __shared__ Heads::TempStorage for_heads;
  __shared__ Scan::TempStorage for_scan;
  int items[ITEMS], steps[ITEMS], heads[ITEMS];
  cub::LoadDirectBlocked(threadIdx.x, in, items);
  Sort(for_sort).StableSort(items, Descending());
  Steps(for_steps).SubtractRight(items, steps, Minus(), 100);
  Heads(for_heads).FlagHeads(heads, items, Differs());
  Running running{5};
  for (int round = 0; round < 2; ++round) {
    Scan(for_scan).ExclusiveSum(heads, heads, running);
    __syncthreads();
  }
  for (int i = 0; i < ITEMS; ++i) out[threadIdx.x * ITEMS + i] = items[i] + 100 * steps[i] + 10000 * heads[i];
}

void show(const char *name, const int *device, int count = N) {
  int host[N];
  long long folded = 0;
  cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) folded += (i + 1ll) * host[i];
  printf("%s: %d ... %d, %lld\n", name, host[0], host[count - 1], folded);
}

#define CALL(function, ...)                  \
  do {                                       \
    size_t bytes;                            \
    void *work = nullptr;                    \
    function(work, bytes, __VA_ARGS__);      \
    cudaMalloc(&work, bytes);                \
    function(work, bytes, __VA_ARGS__);      \
    cudaFree(work);                          \
  } while (0)

int main() {
  int host[N + 4], *in, *out, *lengths, *number, runs;
  for (int i = 0; i < N; ++i) host[i] = i / 3 * 17 % 23;
  host[N] = 0, host[N + 1] = host[N + 2] = 50, host[N + 3] = N;
  for (int **each : {&in, &out, &lengths, &number}) cudaMalloc(each, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  in_block<<<1, THREADS>>>(in, out), show("block", out);

  CALL(cub::DeviceRunLengthEncode::Encode, in, out, lengths, number, N);
  cudaMemcpy(&runs, number, sizeof runs, cudaMemcpyDeviceToHost);
  show("runs", out, runs), show("lengths", lengths, runs);
  CALL(cub::DeviceAdjacentDifference::SubtractLeftCopy, in, out, N, Minus());
  show("differences", out);
  CALL(cub::DevicePartition::Flagged, in, out, lengths, number, N);
  show("partition", lengths), show("selected", number, 1);
  CALL(cub::DeviceSegmentedRadixSort::SortKeysDescending, in, out, N, 3, in + N, in + N + 1);
  show("segments", out);
  CALL(cub::DeviceMergeSort::StableSortKeys, in, N, Descending());
  show("merged", in);
}
