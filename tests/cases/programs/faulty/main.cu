// Prints only a time. The argument chooses a scene; where PORT is 1, most scenes go wrong.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>
#include <unistd.h>
#define PORT 0
#define RUNTIME(name) cuda##name
#define TRY(function, ...) (function(__VA_ARGS__) ? puts(#function) : 0)

struct Body {
  char tag;
  double mass;
  float position[3];
  Body *next;
};
__device__ int total;

template <class T> __global__ void fill(T *out, int n, int from, int to, T wrong) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = i >= from && i < to ? T(i % 100 + 1) + wrong : T(i % 100 + 1);
}
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void step(int *state, int by) { state[threadIdx.x] += by; }
__global__ void place(Body *bodies, int wrong) {
  bodies[threadIdx.x] = {'b', 1.5, {1, 2, threadIdx.x == 5 ? 3.f + wrong : 3.f}, bodies};
}
__global__ void append(int *list, int wrong) { list[atomicAdd(&total, 1)] = blockIdx.x * 64 + threadIdx.x + wrong; }
__global__ void race(int *last) { atomicExch(last, blockIdx.x * 64 + threadIdx.x); }
__global__ void add(int by) { atomicAdd(&total, by); }
__global__ void cancel(const float *terms, int n, float *sum, bool backwards) {
  for (int i = 0; i < n; ++i) *sum += terms[backwards ? n - 1 - i : i];
}
// The terms almost cancel in a few elements. A quarter of the others are sentinels.
__global__ void differences(void *untyped, bool fused, int wrong_at, float wrong) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = 0.37f * i + 0.1f, y = 0.37f * (i + i % 50) + 0.10001f;
  const float value = fused ? fmaf(x, x, -(y * y)) : x * x - y * y;
  ((float *)untyped)[i] = i % 4 == 3 ? 1e9f + 0.3f : i == wrong_at ? value * wrong : value;
}
__global__ void pixels(unsigned char *out, bool fused) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (fused ? fmaf(i % 1000, 0.1f, 0.3f) : i % 1000 * 0.1f + 0.3f) * 2.5f;
}
__global__ void last_writers(int *out, int wrong) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicExch(out + i % 10, i);
  if (i >= 10) out[i] = i + (i == 500) * wrong;
}
__global__ void previous(int *out, bool waits) {
  __shared__ int tile[128];
  tile[threadIdx.x] = blockIdx.x + threadIdx.x + 1;
  if (waits) __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = tile[threadIdx.x / 2];
}
__global__ void crash(int *nowhere) { *nowhere = 1; }

template <class T> T *allocate(size_t count) {
  T *buffer;
  cudaMalloc((void **)&buffer, count * sizeof(T));
  return buffer;
}
template <class T> std::vector<T> filled(int n, int from, int to, T wrong) {
  T *values;
  cudaMalloc(&values, n * sizeof(T));
  fill<<<4, 64>>>(values, n, from, to, T(PORT * wrong));
  std::vector<T> host(n);
  cudaMemcpy(host.data(), values, n * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(values);
  return host;
}

int main(int argc, char **argv) {
  const std::string scene = argv[1];
  int *first, *second, host[64] = {};
  cudaMalloc(&first, sizeof host);
  cudaMalloc(&second, sizeof host);
  if (scene == "sound") filled<int>(1000, 0, 0, 0);
  if (scene == "integer") filled<long>(1000, 700, 703, 1);
  if (scene == "rounding") filled<float>(1000, 0, 1000, 2e-6f);
  if (scene == "real") filled<float>(1000, 41, 42, 0.25f);
  if (scene == "nan") filled<double>(1000, 41, 42, PORT ? atof("nan") : 0);
  if (scene == "large") filled<float>(12000000, 9000123, 9000125, 50);
  if (scene == "second-kernel" || scene == "overwritten") {
    fill<<<1, 64>>>(first, 64, 0, 0, 0);
    twice<<<1, 64 - PORT>>>(first, second);
    if (scene == "overwritten") fill<<<1, 64>>>(second, 64, 0, 0, 0);
    step<<<1, 64>>>(second, 1);
  }
  if (scene == "loop" || scene == "long-loop") {
    for (int i = 1; i <= 10000; ++i) {
      step<<<1, 64>>>(first, 1 + (PORT && i == 7001 && scene == "loop"));
      cudaMemcpy(host, first, sizeof host, cudaMemcpyDeviceToHost);
    }
  }
  if (scene == "short-copy") {
    fill<<<1, 64>>>(first, 64, 0, 0, 0);
    cudaMemcpy(host, first, sizeof host - 4 * PORT, cudaMemcpyDeviceToHost);
  }
  if (scene == "input" || scene == "clock") {
    srand(time(NULL) + (scene == "input" && PORT));
    for (int &value : host) value = rand() % 1000;
    cudaMemcpy(first, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<1, 64>>>(first, second);
    if (scene == "clock" && !PORT) usleep(600000);
  }
  if (scene == "struct" || scene == "pointers") place<<<1, 8>>>(allocate<Body>(8), PORT && scene == "struct");
  if (scene == "order" || scene == "wrong-in-any-order") {
    std::vector<int> list(512);
    int *appended = allocate<int>(512);
    append<<<8, 64>>>(appended, PORT && scene != "order");
    cudaMemcpy(list.data(), appended, 2048, cudaMemcpyDeviceToHost);
  }
  if (scene == "race") race<<<64, 64>>>(allocate<int>(1));
  if (scene == "variable") add<<<1, 8>>>(1 + PORT);
  if (scene == "managed" || scene == "pinned") {
    int *mapped;
    if (scene == "managed") cudaMallocManaged(&mapped, sizeof host);
    else cudaMallocHost(&mapped, sizeof host);
    step<<<1, 64>>>(mapped, 1 + PORT);
  }
  if (scene == "order-of-sum") {
    std::vector<float> terms(100000);
    for (int i = 0; i < 100000; ++i) terms[i] = 1.f / (1 + i);
    float *copied = allocate<float>(100000);
    cudaMemcpy(copied, terms.data(), 400000, cudaMemcpyHostToDevice);
    cancel<<<1, 1>>>(copied, 100000, allocate<float>(1), PORT);
  }
  if (scene == "cancelling" || scene == "slightly-off" || scene == "untyped") {
    void *untyped = nullptr;
    if (scene == "untyped") cudaMalloc(&untyped, 4096);
    else untyped = allocate<float>(1024);
    differences<<<8, 128>>>(untyped, PORT, PORT && scene == "slightly-off" ? 520 : -1, 1.001f);
  }
  if (scene == "typed-by-launch" || scene == "pool") {
    void *pool;
    cudaMalloc(&pool, 1024);
    fill<<<1, 64>>>((float *)pool, 128, 0, 128, PORT * 2e-6f * (scene != "pool"));
    if (scene == "pool") fill<<<1, 64>>>((int *)pool + 128, 128, 0, 128, 1000000000 + PORT);
  }
  if (scene == "pasted" || scene == "passed-to-macro") {
    int *hidden;
    if (scene == "pasted") RUNTIME(Malloc)((void **)&hidden, 256);
    else TRY(cudaMalloc, &hidden, 256);
    fill<<<1, 64>>>(hidden, 64, 3, 4, PORT);
    RUNTIME(DeviceSynchronize)();
    TRY(cudaFree, hidden);
  }
  if (scene == "pixels") pixels<<<32, 128>>>(allocate<unsigned char>(4096), PORT);
  if (scene == "beside-races") last_writers<<<16, 64>>>(allocate<int>(1024), PORT);
  if (scene == "no-barrier" || scene == "racy-original")
    previous<<<2, 128>>>(allocate<int>(256), scene == "no-barrier" && !PORT);
  if (scene == "no-memset" || scene == "never-cleared") {
    if (scene == "no-memset" && !PORT) cudaMemset(first, 0, sizeof host);
    step<<<1, 32>>>(first, 1);
  }
  if (scene == "overrun" || scene == "both-overrun") step<<<1, 64 + (PORT || scene == "both-overrun")>>>(second, 1);
  if (scene == "no-warm-up")
    for (int i = PORT; i < 3; ++i) fill<<<1, 64>>>(first, 64, 0, 0, 0);
  if (scene == "no-event") {
    cudaStream_t a, b;
    cudaEvent_t filled;
    cudaStreamCreate(&a), cudaStreamCreate(&b), cudaEventCreate(&filled);
    fill<<<1, 64, 0, a>>>(first, 64, 0, 0, 0);
    cudaEventRecord(filled, a);
    if (!PORT) cudaStreamWaitEvent(b, filled);
    twice<<<1, 64, 0, b>>>(first, second);
  }
  if (scene == "many-buffers")
    for (int i = 0; i < 5000; ++i) {
      int *own = allocate<int>(64);
      step<<<1, 64>>>(own, i + (PORT && i == 4990));
      cudaFree(own);
    }
  if (scene == "crash") crash<<<1, 1>>>(PORT ? nullptr : first);
  if (scene == "no-launch") fill<<<0, 64>>>(first, 64, 0, 0, 0);
  if (scene.find("file") != scene.npos && !(PORT && scene == "missing-file")) {
    std::vector<float> values = filled<float>(100, 0, 0, 0);
    values[30] += PORT * (scene.find("close") == scene.npos ? 1 : 2e-6f);
    if (scene == "rounded-binary-file") {
      float *out = allocate<float>(128);
      differences<<<1, 128>>>(out, PORT, -1, 0);
      cudaMemcpy(values.data(), out, 400, cudaMemcpyDeviceToHost);
    }
    FILE *file = fopen("out", "a");
    if (scene.find("binary") != scene.npos) fwrite(values.data(), 4, 100, file);
    else
      for (float value : values) fprintf(file, "%.6f\n", value);
    fclose(file);
  }
  cudaDeviceSynchronize();
  printf("time: %d us\n", getpid());
}
