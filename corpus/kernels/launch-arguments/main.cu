// A launch evaluates its arguments once, on the host, and converts them there. The kernel gets their bytes: no copy
// constructor or destructor runs on the device. Kernels of one name in two files are two kernels.
#include <cstdio>
#include <vector>
#include "kernels.cuh"

static int conversions, destructions, calls;
struct Lazy {
  std::vector<int> values;
  operator int() const { return ++conversions, values.back(); }
};
struct Owner {
  int *device;
  std::vector<int> *log;
  ~Owner() { log->push_back(++destructions); }
};

static __global__ void fill(int *p) { p[threadIdx.x] = 100 + threadIdx.x; }
__global__ void swap_pairs(int *p) { p[threadIdx.x] = swapped(p[threadIdx.x]); }
__global__ void narrow(int *p, unsigned char byte, float real, bool flag) { p[0] = byte, p[1] = real * 4, p[2] = flag, p[3] = 0; }
template <class T> __global__ void add(T *p, int v, const T *more) { p[threadIdx.x] += v + (more ? more[0] : 0); }
template <class T> __global__ void negate(T *p) { p[threadIdx.x] = -p[threadIdx.x]; }
// Stores through one type what it reads through another, which nvcc tolerates.
template <int Times, class T = int> __global__ void repunned(T *p) {
  alignas(16) int values[N];
  *reinterpret_cast<float4 *>(values) = *reinterpret_cast<float4 *>(p);
  for (int &value : values) value *= Times;
  *reinterpret_cast<float4 *>(p) = *reinterpret_cast<float4 *>(values);
}
__global__ void owned(Owner owner) { owner.device[threadIdx.x] *= 2; }
__global__ void scale(int *p, int by) { p[threadIdx.x] *= by; }
int scale(int *p) { return scale<<<1, N>>>(p, 3), 0; }

static void run(const char *name, void (*kernel)(int *), int *p) {
  kernel<<<1, N>>>(p);
  show(name, p);
}
#define RUN(kernel) run(#kernel, kernel, p)

struct Solver {
  int *p, step;
  void advance() { add<<<1, N>>>(p, step++, p + N); }
};

int main() {
  int *p;
  cudaMalloc(&p, 2 * N * sizeof(int));
  cudaMemset(p, 0, 2 * N * sizeof(int));
  fill<<<1, N>>>(p);
  show("here", p);
  fill_there(p);
  show("there", p);
  reverse_there<<<1, N, N * sizeof(int)>>>(p);
  show("reversed", p);
  RUN(swap_pairs);
  run("deduced", negate, p);

  const int wide = 0x1234;
  narrow<<<1, (++calls, 1)>>>(p, wide & 0xff, 2.75, p);
  show("narrowed", p);
  add<<<1, N>>>(p, Lazy{{1, 5}}, (int *)NULL);
  add<int><<<1, N>>>(p, ++calls, NULL);
  show("converted", p);
  Solver solver{p, 10};
  solver.advance(), solver.advance();
  scale(p);
  show("member", p);

  const int times = 5;
  repunned<times><<<1, 1>>>(p);
  show("repunned", p);

  std::vector<int> log;
  {
    Owner owner{p, &log};
    owned<<<1, N>>>(owner);
    show("owned", p);
  }
  printf("conversions %d, calls %d, destroyed %d, C %d\n", conversions, calls, !log.empty(), from_c());
  return 0;
}
