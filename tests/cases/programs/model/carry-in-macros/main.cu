#include <cstdint>
#include <cstdio>

#define PTX asm volatile
#define MAD_LO_CC(r, a, b, c) PTX("mad.lo.cc.u64 %0, %1, %2, %3;" : "=l"(r) : "l"(a), "l"(b), "l"(c))
#define MADC_HI(r, a, b, c) PTX("madc.hi.u64 %0, %1, %2, %3;" : "=l"(r) : "l"(a), "l"(b), "l"(c));
#define MULTIPLY_ADD(r, a, b) { MAD_LO_CC(r[0], a, b, r[0]); MADC_HI(r[1], a, b, r[1]) }

__device__ __forceinline__ uint64_t negate_low(uint64_t *x) {
  PTX("sub.cc.u64 %0, 0, %0;" : "+l"(x[0]));
  return x[1];
}

__global__ void compute(uint64_t (*values)[2], uint64_t factor) {
  uint64_t r[2] = {values[threadIdx.x][0], values[threadIdx.x][1]};
  auto step = [&](uint64_t by) { MULTIPLY_ADD(r, factor, by) };
  step(threadIdx.x * factor);
  __syncthreads();
  // The operand's call sets the flag that the instruction reads.
  PTX("subc.u64 %0, 0, %1;" : "=l"(values[threadIdx.x][1]) : "l"(negate_low(r)));
  values[threadIdx.x][0] = r[0];
}

int main() {
  const uint64_t factor = 0x9e3779b97f4a7c15;
  uint64_t (*values)[2];
  int right = 0;
  cudaMallocManaged(&values, 64 * sizeof *values);
  for (uint64_t t = 0; t < 64; t++) values[t][0] = t << 58, values[t][1] = t;
  compute<<<1, 64>>>(values, factor);
  cudaDeviceSynchronize();
  for (uint64_t t = 0; t < 64; t++) {
    unsigned __int128 exact = -(((unsigned __int128)t << 64 | t << 58) + (unsigned __int128)factor * (t * factor));
    right += values[t][0] == uint64_t(exact) && values[t][1] == uint64_t(exact >> 64);
  }
  printf("%d of 64 are right\n", right);
}
