// One name, many variables.
#include <cstdio>
#include <cuda_runtime.h>

namespace coarse { __constant__ int step = 10; }
namespace fine { __device__ int step; }
namespace host { int step = 3; }

#ifdef SMALL_TABLE
const int bias = 1;
#else
__constant__ int bias;
#endif

#define NEXT(x) ((x) + step)

struct Walker {
  int step;
  __device__ int next(int x) const { return NEXT(x); }
};

namespace coarse {
__device__ int next(int x) { return NEXT(x); }
}

__global__ void walk(int *out) {
  __shared__ int seen[4];
  using fine::step;
  seen[threadIdx.x] = NEXT(threadIdx.x);
  __syncthreads();
  auto last = [=](int step) { return seen[3] * step; };
  out[threadIdx.x] = Walker{1000}.next(coarse::next(last(2))) + seen[threadIdx.x] + bias;
}

int main() {
  using namespace host;
  int *out, result[4], five = 5;
  cudaMalloc(&out, sizeof result);
  cudaMemcpyToSymbol(fine::step, &step, sizeof step);
  cudaMemcpyToSymbol(bias, &five, sizeof five);
  walk<<<1, 4>>>(out);
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", result[0], result[3], NEXT(1));
}
