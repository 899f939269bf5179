// CUB's warp, block and device primitives, with operators that do not commute and blocks that are no whole warps.
#include <cstdio>
#include <cub/cub.cuh>
#include <vector>

constexpr int kThreads = 96, kItems = 3, kCount = kThreads * kItems;

// The composition of two maps x -> a x + b.
struct Compose {
  __host__ __device__ uint2 operator()(uint2 f, uint2 g) const { return make_uint2(f.x * g.x, f.y * g.x + g.y); }
};
struct Larger {
  __host__ __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};
struct Odd {
  __host__ __device__ bool operator()(int a) const { return a & 1; }
};
struct Running {
  int total;
  __device__ int operator()(int sum) { return (total += sum) - sum; }
};

__global__ void warps(const int *in, int *out) {
  typedef cub::WarpReduce<int> Reduce;
  typedef cub::WarpScan<int, 8> Scan;
  __shared__ typename Reduce::TempStorage reduce[kThreads / 32];
  __shared__ typename Scan::TempStorage scan[kThreads / 8];
  const int t = threadIdx.x;
  int inclusive, exclusive, total;
  const int sum = Reduce(reduce[t / 32]).Sum(in[t]), top = Reduce(reduce[t / 32]).Reduce(in[t], Larger(), 20);
  Scan(scan[t / 8]).InclusiveScan(in[t], inclusive, Larger());
  Scan(scan[t / 8]).ExclusiveSum(in[t], exclusive, total);
  out[t] = t % 32 ? 0 : sum * 1000 + top, out[kThreads + t] = inclusive, out[2 * kThreads + t] = exclusive * total;
}

__global__ void reductions(const int *in, int *out) {
  using Sum = cub::BlockReduce<int, 12, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 8>;
  using Best = cub::BlockReduce<cub::KeyValuePair<int, int>, 12, cub::BLOCK_REDUCE_RAKING, 8>;
  using Maps = cub::BlockReduce<uint2, 12, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 8>;
  __shared__ union { Sum::TempStorage sum; Best::TempStorage best; Maps::TempStorage maps; } storage;
  const int t = threadIdx.y * 12 + threadIdx.x;
  int items[kItems];
  cub::LoadDirectBlocked(t, in, items);
  const int all = Sum(storage.sum).Sum(items);
  __syncthreads();
  const int some = Sum(storage.sum).Reduce(in[t], Larger(), 41);
  __syncthreads();
  const auto best = Best(storage.best).Reduce(cub::KeyValuePair<int, int>(t, in[t] % 10), cub::ArgMax());
  __syncthreads();
  const uint2 map = Maps(storage.maps).Reduce(make_uint2(in[t] | 1, t), Compose());
  if (t == 0) out[0] = all, out[1] = some, out[2] = best.key, out[3] = best.value, out[4] = map.y % 9973;
}

__global__ void scans(const int *in, int *out) {
  using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_STRIPED>;
  using Scan = cub::BlockScan<int, kThreads>;
  using Maps = cub::BlockScan<uint2, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Load::TempStorage load;
  __shared__ Store::TempStorage store;
  __shared__ Scan::TempStorage scan;
  __shared__ Maps::TempStorage maps;
  int items[kItems], total, top;
  Load(load).Load(in, items, kCount - 10, 7);
  Running running = {1000};
  Scan(scan).ExclusiveSum(items, items, running);
  __syncthreads();
  Scan(scan).InclusiveSum(items, items, total);
  __syncthreads();
  Scan(scan).ExclusiveScan(in[threadIdx.x], top, 50, Larger());
  uint2 map;
  Maps(maps).InclusiveScan(make_uint2(in[threadIdx.x] | 1, top), map, Compose());
  items[0] += total % 101, items[1] += map.y % 9973;
  Store(store).Store(out, items, kCount - 5);
}

__global__ void exchanges(const int *in, int *out) {
  using Exchange = cub::BlockExchange<int, kThreads, kItems>;
  __shared__ Exchange::TempStorage storage;
  int items[kItems], ranks[kItems];
  cub::LoadDirectStriped<kThreads>(threadIdx.x, in, items);
  Exchange(storage).StripedToBlocked(items, items);
  __syncthreads();
  Exchange(storage).BlockedToWarpStriped(items, items);
  __syncthreads();
  for (int i = 0; i < kItems; ++i) ranks[i] = (threadIdx.x * kItems + i) * 7 % kCount;
  Exchange(storage).ScatterToStriped(items, items, ranks);
  cub::StoreDirectBlocked(threadIdx.x, out, items);
}

__global__ void sorts(const int *in, int *out) {
  using Sort = cub::BlockRadixSort<int, kThreads, kItems, int>;
  __shared__ Sort::TempStorage storage;
  int keys[kItems], values[kItems];
  for (int i = 0; i < kItems; ++i) values[i] = threadIdx.x * kItems + i, keys[i] = in[values[i]] - 50;
  Sort(storage).Sort(keys, values);
  __syncthreads();
  Sort(storage).SortDescendingBlockedToStriped(keys, values, 1, 4);
  cub::StoreDirectBlocked(threadIdx.x, out, values);
}

static int *in, *out, *more;

static void show(const char *tag, int count = kCount, const int *from = out) {
  std::vector<int> values(count);
  cudaMemcpy(values.data(), from, count * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (int value : values) hash = hash * 31 + value;
  printf("%s: %u from", tag, hash);
  for (int i = 0; i < count && i < 5; ++i) printf(" %d", values[i]);
  printf("\n");
}

// Once to learn the size of the scratch memory, and once to do the work.
#define TWICE(function, ...)               \
  do {                                     \
    void *scratch = nullptr;               \
    size_t bytes = 0;                      \
    function(scratch, bytes, __VA_ARGS__); \
    cudaMalloc(&scratch, bytes);           \
    function(scratch, bytes, __VA_ARGS__); \
    cudaFree(scratch);                     \
  } while (0)

int main() {
  int values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = (i * i * 7 + 3 * i + 11) % 101;
  cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values), cudaMalloc(&more, 2 * sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(more, 0, 2 * sizeof values);
  warps<<<1, kThreads>>>(in, out), show("warps");
  reductions<<<1, dim3(12, 8)>>>(in, out), show("reductions", 5);
  scans<<<1, kThreads>>>(in, out), show("scans");
  exchanges<<<1, kThreads>>>(in, out), show("exchanges");
  sorts<<<1, kThreads>>>(in, out), show("sorts");

  TWICE(cub::DeviceRadixSort::SortPairsDescending, in, more, out, more + kCount, kCount, 0, 3);
  show("sorted pairs", 2 * kCount, more);
  TWICE(cub::DeviceReduce::Sum, in, out, kCount);
  TWICE(cub::DeviceReduce::Min, in + 1, out + 1, 9);
  TWICE(cub::DeviceReduce::Reduce, in, out + 2, 0, Larger(), -4);
  TWICE(cub::DeviceReduce::ArgMax, in, (cub::KeyValuePair<int, int> *)(out + 4), kCount);
  show("reduced", 6);
  TWICE(cub::DeviceScan::ExclusiveScan, in, out, Larger(), 20, kCount);
  TWICE(cub::DeviceScan::InclusiveSum, out, out, kCount);
  show("scanned");
  TWICE(cub::DeviceSelect::If, in, out + 1, out, kCount - 1, Odd());
  show("selected", 100);
  TWICE(cub::DeviceHistogram::HistogramEven, in, out, 8, 10, 80, kCount);
  show("histogram", 7);
  cudaFree(in), cudaFree(out), cudaFree(more);
  return 0;
}
