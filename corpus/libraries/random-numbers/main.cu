// cuRAND's device generators give the same numbers for the same seed, subsequence and offset.
#include <cstdio>
#include <curand.h>
#include <curand_kernel.h>

struct Draws {
  unsigned bits, later;
  float uniform, normal, second;
  double fine;
};

template <class State> __global__ void draw(Draws *out) {
  State state;
  const unsigned long long t = threadIdx.x;
  curand_init(0x123456789abcull + t / 2, t * t * t * 1000003, t * 77, &state);
  Draws &d = out[t];
  d.bits = curand(&state), d.uniform = curand_uniform(&state);
  d.normal = curand_normal(&state), d.second = curand_normal(&state), d.fine = curand_uniform_double(&state);
  skipahead(1001ull, &state);
  d.later = curand(&state);
}

template <class State> void show(const char *name) {
  Draws *memory, draws[4];
  cudaMalloc(&memory, sizeof draws);
  draw<State><<<1, 4>>>(memory);
  cudaMemcpy(draws, memory, sizeof draws, cudaMemcpyDeviceToHost);
  for (const Draws &d : draws)
    printf("%s: %u %.7f %.3f %.3f %.15f %u\n", name, d.bits, d.uniform, d.normal, d.second, d.fine, d.later);
  cudaFree(memory);
}

// The host's generators are only asked for their distribution.
static void moments(curandRngType_t type, bool normal) {
  const int n = 1 << 16;
  static float values[n];
  float *memory;
  cudaMalloc(&memory, sizeof values);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  curandSetPseudoRandomGeneratorSeed(generator, 42);
  normal ? curandGenerateNormal(generator, memory, n, 3, 2) : curandGenerateUniform(generator, memory, n);
  cudaMemcpy(values, memory, sizeof values, cudaMemcpyDeviceToHost);
  double sum = 0, squares = 0;
  for (float value : values) sum += value, squares += value * value;
  printf("mean %.1f, second moment %.*f\n", sum / n, normal ? 0 : 1, squares / n);
  curandDestroyGenerator(generator);
  cudaFree(memory);
}

int main() {
  show<curandState>("xorwow");
  show<curandStatePhilox4_32_10_t>("philox");
  moments(CURAND_RNG_PSEUDO_DEFAULT, false);
  moments(CURAND_RNG_PSEUDO_PHILOX4_32_10, true);
  return 0;
}
