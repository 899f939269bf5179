#include <cstdio>

typedef int (*Step)(int);
namespace steps {
__device__ int next(int x) { return x + 1; }
__device__ int square(int x) { return x * x; }
template <int N> __device__ int times(int x) { return N * x; }
struct Policy { static constexpr Step step = square; };
}  // namespace steps

__device__ const Step fixed = steps::next;
constexpr Step unchanged = &steps::times<3>;

template <Step Function> __device__ int with(int x) { return Function(x); }
__device__ int apply(Step step, int x) { return step(x); }

__global__ void run(int *out, int x) {
  auto local = steps::square;
  int (*const pointer)(int) = steps::times<7>;
  out[0] = local(x) + (*pointer)(x);
  out[1] = fixed(x) + unchanged(x);
  out[2] = steps::Policy::step(x + 1);
  out[3] = with<steps::next>(x) + apply(local, 2);
}

int main() {
  int *out;
  cudaMallocManaged(&out, 4 * sizeof *out);
  run<<<1, 1>>>(out, 5);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
}
