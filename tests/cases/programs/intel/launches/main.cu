#include <cstdio>

template <int Count>
struct Table {
  int v[Count];
  explicit Table(int base) {
    for (int i = 0; i < Count; ++i) v[i] = base + i;
  }
};
struct alignas(64) Aligned {
  int v[1000];
  int *out;
};

template <int Count>
__global__ void last(Table<Count> t, int *out) {
  *out = t.v[Count - 1 - threadIdx.x];
}
// Each thread has a copy of its own to change.
__global__ void changed(char c, Table<400> a, Table<400> b, int *out) {
  a.v[threadIdx.x % 2] += c;
  __syncthreads();
  const int other = __shfl_xor_sync(~0u, a.v[0] + b.v[threadIdx.y], 1);
  if (threadIdx.x == 0 && threadIdx.y == 3) *out = other + a.v[0];
}
__global__ void aligned(Aligned a) {
  extern __shared__ int room[];
  room[threadIdx.x] = a.v[999 - threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) *a.out = room[1];
}
__global__ void hold(volatile int *go) {
  while (!*go) {
  }
}
template <class T>
__global__ void scaled(T *out, float by, int count, size_t more) {
  *out = T(by * count) + T(more);
}
__global__ void defaulted(int *out, float by, int add = 1) { *out = int(by * 4) + add; }
__global__ void widest(int *out) { atomicMax(out, __shfl_xor_sync(~0u, int(threadIdx.x), 1)); }

int main() {
  int *out, *go;
  cudaMallocManaged(&out, 16 * sizeof(int));
  cudaMemset(out, 0, 16 * sizeof(int));
  cudaMallocHost(&go, sizeof(int));
  const auto show = [=](const char *title, int count) {
    printf("%s: %s", title, cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < count; ++i) printf(" %d", out[i]), out[i] = 0;
    printf("\n");
  };

  last<<<1, 1>>>(Table<492>(0), out);
  last<<<1, 1>>>(Table<512>(0), out + 1);
  last<<<1, 1>>>(Table<8000>(0), out + 2);
  changed<<<1, dim3(8, 8)>>>(5, Table<400>(100), Table<400>(1000), out + 3);
  Aligned a = {{}, out + 4};
  a.v[998] = 77;
  aligned<<<1, 2, 8>>>(a);
  show("sizes", 5);

  // The launches return while the stream is held up, and each keeps the values that it was given.
  cudaStream_t stream, other;
  cudaStreamCreate(&stream), cudaStreamCreate(&other);
  *go = 0;
  hold<<<1, 1, 0, stream>>>(go);
  for (int i = 0; i < 4; ++i) last<<<1, 1, 0, stream>>>(Table<512>(1000 * i), out + i);
  *static_cast<volatile int *>(go) = 1;
  show("stream", 4);

  void (*pointer)(Table<512>, int *) = last<512>;
  Table<512> table(10);
  int *second = out + 1;
  void *arguments[] = {&table, &second};
  pointer<<<1, 1>>>(Table<512>(1), out);
  cudaLaunchKernel((const void *)pointer, 1, 1, arguments, 0, stream);
  show("pointers", 2);

  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 2; ++i) last<<<1, 1, 0, stream>>>(Table<512>(100 * i), out + i);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(runnable, stream);
  show("graph", 2);
  cudaGraphLaunch(runnable, other);
  cudaGraphExecDestroy(runnable);
  show("again", 2);

  scaled<<<1, 1>>>(out, 2.5, 4.9, 1e3);
  defaulted<<<1, 1>>>(out + 1, 0.75);
  show("doubles", 2);

  widest<<<1, dim3(16, 16)>>>(out);
  widest<<<1, 256>>>(out + 1);
  widest<<<1, dim3(8, 4, 2)>>>(out + 2);
  widest<<<dim3(1, 1, 2), dim3(32, 2)>>>(out + 3);
  show("shapes", 4);
}
