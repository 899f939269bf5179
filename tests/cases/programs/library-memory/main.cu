// Prints no result. Its data lives in Thrust's vectors and goes through Thrust's and CUB's algorithms.
#include <cstdio>
#include <cub/cub.cuh>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

struct Particles {
  thrust::device_vector<float> mass;
  int count;
};

__global__ void weigh(const int *keys, float *mass) { mass[threadIdx.x] = 0.1f * keys[threadIdx.x]; }

int main() {
  const int n = 256;
  thrust::device_vector<int> keys(n);
  thrust::sequence(keys.begin(), keys.end(), 1000, -3);
  thrust::sort(keys.begin(), keys.end());
  Particles particles{thrust::device_vector<float>(n), n};
  weigh<<<1, n>>>(thrust::raw_pointer_cast(keys.data()), thrust::raw_pointer_cast(particles.mass.data()));

  thrust::device_ptr<int> sums = thrust::device_malloc<int>(n);
  void *room = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(room, bytes, keys.data().get(), sums.get(), n);
  cudaMalloc(&room, 1 << 20);
  cub::DeviceScan::InclusiveSum(room, bytes, keys.data().get(), sums.get(), n);
  cudaFree(room);
  thrust::device_free(sums);
  puts("done");
}
