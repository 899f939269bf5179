// One sample of each of the runtime's overheads, as lines of: case, bytes, timer, seconds, calls timed.
// The arguments are the sizes in bytes.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) check(call, __LINE__)

static void check(cudaError_t status, int line) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
  exit(1);
}

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s gave a wrong result\n", what);
  exit(1);
}

__global__ void empty() {}

__global__ void increment(int *count) { *count += 1; }

static double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

static void print(const char *name, size_t bytes, const char *timer, std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  printf("%s\t%zu\t%s\t%.9e\t%zu\n", name, bytes, timer, seconds[seconds.size() / 2], seconds.size());
}

static int calls_for(size_t bytes) { return bytes > (1u << 22) ? 5 : 25; }

// The median of `timed`. `after` undoes it or waits for it, off the clock. The first call is a warm-up.
template <class Timed, class After> static void on_host(const char *name, size_t bytes, Timed timed, After after) {
  std::vector<double> seconds;
  for (int call = -1; call < calls_for(bytes); ++call) {
    double start = now();
    timed();
    if (call >= 0) seconds.push_back(now() - start);
    after();
  }
  print(name, bytes, "host", seconds);
}

template <class Make, class Destroy>
static void both_ways(const char *making, const char *destroying, size_t bytes, Make make, Destroy destroy) {
  on_host(making, bytes, make, destroy);
  make();
  on_host(destroying, bytes, destroy, make);
  destroy();
}

// Work that the device does: until the host sees it done, and between two events.
template <class Work> static void on_both(const char *name, size_t bytes, cudaStream_t stream, Work work) {
  on_host(name, bytes, [&] { work(), CHECK(cudaStreamSynchronize(stream)); }, [] {});
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  std::vector<double> seconds;
  for (int call = 0; call < calls_for(bytes); ++call) {
    float milliseconds = 0;
    CHECK(cudaEventRecord(start, stream));
    work();
    CHECK(cudaEventRecord(stop, stream));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    seconds.push_back(milliseconds / 1e3);
  }
  print(name, bytes, "device", seconds);
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
}

// The first calls of the process: the context, and then the loading or compiling of a kernel.
static void start_up() {
  int *count, result = 0;
  double start = now();
  CHECK(cudaMalloc((void **)&count, sizeof(int)));
  CHECK(cudaDeviceSynchronize());
  print("startup", 0, "host", {now() - start});
  CHECK(cudaMemset(count, 0, sizeof(int)));
  start = now();
  increment<<<1, 1>>>(count);
  CHECK(cudaDeviceSynchronize());
  print("first_launch", 0, "host", {now() - start});
  CHECK(cudaMemcpy(&result, count, sizeof(int), cudaMemcpyDeviceToHost));
  require(result == 1, "a kernel");
  CHECK(cudaFree(count));
}

static void control(cudaStream_t stream) {
  cudaStream_t other;
  cudaEvent_t event;
  auto wait = [&] { CHECK(cudaStreamSynchronize(stream)); };
  auto launch = [&] { empty<<<1, 32, 0, stream>>>(); };
  both_ways("stream_create", "stream_destroy", 0, [&] { CHECK(cudaStreamCreate(&other)); }, [&] { CHECK(cudaStreamDestroy(other)); });
  both_ways("event_create", "event_destroy", 0, [&] { CHECK(cudaEventCreate(&event)); }, [&] { CHECK(cudaEventDestroy(event)); });
  on_host("launch_submit", 0, launch, wait);
  on_both("launch", 0, stream, launch);
  CHECK(cudaGetLastError());
  on_host("stream_synchronize", 0, wait, [] {});
  on_host("device_synchronize", 0, [] { CHECK(cudaDeviceSynchronize()); }, [] {});
  CHECK(cudaEventCreate(&event));
  on_host("event_record", 0, [&] { CHECK(cudaEventRecord(event, stream)); }, wait);
  on_host("event_round_trip", 0, [&] { CHECK(cudaEventRecord(event, stream)), CHECK(cudaEventSynchronize(event)); }, [] {});
  CHECK(cudaEventDestroy(event));
}

static void memory(cudaStream_t stream, size_t bytes) {
  char *first, *second, *pinned;
  std::vector<char> pageable(bytes, 1);
  both_ways("malloc", "free", bytes, [&] { CHECK(cudaMalloc((void **)&first, bytes)); }, [&] { CHECK(cudaFree(first)); });
  both_ways("malloc_pinned", "free_pinned", bytes, [&] { CHECK(cudaMallocHost((void **)&pinned, bytes)); }, [&] { CHECK(cudaFreeHost(pinned)); });
  CHECK(cudaMalloc((void **)&first, bytes));
  CHECK(cudaMalloc((void **)&second, bytes));
  CHECK(cudaMallocHost((void **)&pinned, bytes));
  auto copy = [&](const char *name, char *to, char *from, cudaMemcpyKind kind) {
    on_both(name, bytes, stream, [&] { CHECK(cudaMemcpyAsync(to, from, bytes, kind, stream)); });
  };
  // The fill's bytes go through every copy in turn, so that one check at the end covers all.
  on_both("fill", bytes, stream, [&] { CHECK(cudaMemsetAsync(first, 42, bytes, stream)); });
  copy("copy_d2h_pinned", pinned, first, cudaMemcpyDeviceToHost);
  copy("copy_h2d_pinned", second, pinned, cudaMemcpyHostToDevice);
  CHECK(cudaMemsetAsync(first, 0, bytes, stream));
  copy("copy_d2d", first, second, cudaMemcpyDeviceToDevice);
  copy("copy_d2h", pageable.data(), first, cudaMemcpyDeviceToHost);
  CHECK(cudaMemsetAsync(second, 0, bytes, stream));
  copy("copy_h2d", second, pageable.data(), cudaMemcpyHostToDevice);
  memset(pinned, 0, bytes);
  CHECK(cudaMemcpy(pinned, second, bytes, cudaMemcpyDeviceToHost));
  require((size_t)std::count(pinned, pinned + bytes, 42) == bytes, "a copy or a fill");
  CHECK(cudaFree(first));
  CHECK(cudaFree(second));
  CHECK(cudaFreeHost(pinned));
}

int main(int argc, char **argv) {
  start_up();
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  control(stream);
  for (int argument = 1; argument < argc; ++argument) memory(stream, strtoull(argv[argument], nullptr, 10));
  CHECK(cudaStreamDestroy(stream));
}
