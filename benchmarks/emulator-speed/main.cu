// Kernels against plain serial loops of the same work. Run it on the emulator with XLATE_EMU_THREADS=1.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kTile = 16;
using Floats = std::vector<float>;

__global__ void triad(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + 3 * b[i];
}

__attribute__((noinline)) void triad_loop(const float *a, const float *b, float *c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + 3 * b[i];
}

__global__ void stencil(const float *a, float *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) c[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

__attribute__((noinline)) void stencil_loop(const float *a, float *c, int n) {
  for (int y = 1; y < n - 1; ++y)
    for (int i = y * n + 1; i < y * n + n - 1; ++i) c[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

__global__ void gemm(const float *a, const float *b, float *c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int base = 0; base < n; base += kTile) {
    left[y][x] = a[row * n + base + x];
    right[y][x] = b[(base + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__attribute__((noinline)) void gemm_loop(const float *a, const float *b, float *c, int n) {
  for (int row = 0; row < n; ++row)
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
}

template <class Work> double seconds(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  cudaDeviceSynchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The least of each side's rounds. On the emulator, kernels can use the host's memory.
template <class Kernel, class Loop> void compare(const char *name, int size, int rounds, Kernel kernel, Loop loop) {
  Floats a(size), b(size), ours(size), theirs(size);
  for (int i = 0; i < size; ++i) a[i] = i % 7 - 2, b[i] = i % 11 - 4;
  double emulated = 1e9, plain = 1e9;
  for (int round = 0; round < rounds; ++round) {
    emulated = std::min(emulated, seconds([&] { kernel(a.data(), b.data(), ours.data()); }));
    plain = std::min(plain, seconds([&] { loop(a.data(), b.data(), theirs.data()); }));
  }
  if (ours != theirs) fprintf(stderr, "%s: the results differ\n", name), exit(1);
  printf("%-24s kernel %8.3f ms, loop %8.3f ms, ratio %.2f\n", name, emulated * 1e3, plain * 1e3, emulated / plain);
}

int main(int argc, char **) {
  using In = const float *;
  // Sizes that the compiler cannot know, as in a real program.
  for (int n : {argc << 16, argc << 24})
    compare(
        n < 1 << 20 ? "triad, in the cache" : "triad, from memory", n, n < 1 << 20 ? 500 : 10,
        [=](In a, In b, float *c) { triad<<<n / 256, 256>>>(a, b, c, n); },
        [=](In a, In b, float *c) { triad_loop(a, b, c, n); });
  const int side = 1008 * argc, order = 400 * argc;
  const dim3 tile(kTile, kTile);
  compare(
      "stencil", side * side, 30,
      [=](In a, In, float *c) { stencil<<<dim3(side / kTile, side / kTile), tile>>>(a, c, side); },
      [=](In a, In, float *c) { stencil_loop(a, c, side); });
  compare(
      "tiled GEMM", order * order, 7,
      [=](In a, In b, float *c) { gemm<<<dim3(order / kTile, order / kTile), tile>>>(a, b, c, order); },
      [=](In a, In b, float *c) { gemm_loop(a, b, c, order); });
}
