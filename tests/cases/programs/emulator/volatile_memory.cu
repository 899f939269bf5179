// Warp-synchronous sums and waiting loops, whose volatile memory is reached in different ways.
#include <cstdio>

typedef volatile int Cell;
struct Cells {
  volatile int *data;
  __device__ void add(int t, int d) { data[t] += data[t + d]; }
  __device__ volatile int &at(int i) { return data[i]; }
  __device__ bool ready() const { return *data != 0; }
};

// Lane t reads t + d, which an earlier lane must not have changed yet; so the cells are in reverse.
#define SCAN(name, setup, step)               \
  __global__ void name(int *out) {            \
    __shared__ int cells[64];                 \
    const int t = 31 - threadIdx.x;           \
    cells[t] = t + 1, cells[t + 32] = 0;      \
    __syncthreads();                          \
    setup;                                    \
    for (int d = 1; d < 32; d *= 2) step;     \
    __syncthreads();                          \
    if (t == 0) *out = cells[0];              \
  }
SCAN(pointer, volatile int *v = cells, v[t] += v[t + d])
SCAN(alias, Cell *v = cells, v[t] += v[t + d])
SCAN(member, Cells c{cells}, c.data[t] += c.data[t + d])
SCAN(member_function, Cells c{cells}, c.add(t, d))
SCAN(result, Cells c{cells}, c.at(t) += c.at(t + d))
SCAN(cast, , ((volatile int *)cells)[t] += ((volatile int *)cells)[t + d])
SCAN(deduced, auto v = static_cast<volatile int *>(cells), v[t] += v[t + d])
SCAN(reference, volatile int &own = cells[t]; volatile int *v = cells, own += v[t + d])
SCAN(lambda, volatile int *v = cells; auto add = [=](int d) { v[t] += v[t + d]; }, add(d))

#define WAIT(name, ready)                     \
  __global__ void name(int *out) {            \
    if (threadIdx.x == 32) *out = 528;        \
    if (threadIdx.x == 0)                     \
      while (!(ready)) {}                     \
  }
WAIT(wait_by_cast, *(volatile int *)out)
WAIT(wait_by_member, Cells{out}.ready())

int *out;
void check(const char *name) {
  cudaDeviceSynchronize();
  if (*out != 528) printf("%s: %d\n", name, *out);
  *out = 0;
}
#define RUN(name, threads) name<<<1, threads>>>(out), check(#name)

int main() {
  cudaMallocManaged(&out, sizeof *out);
  RUN(pointer, 32), RUN(alias, 32), RUN(member, 32), RUN(member_function, 32), RUN(result, 32), RUN(cast, 32);
  RUN(deduced, 32), RUN(reference, 32), RUN(lambda, 32), RUN(wait_by_cast, 64), RUN(wait_by_member, 64);
  puts("done");
}
