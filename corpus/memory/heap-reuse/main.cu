// The device heap hands freed blocks out again, and runs destructors. A class that host code
// uses too allocates on the side where it runs.
#include <cstdio>
#include <cstdlib>

struct Counted {
  int *destroyed = nullptr;
  __host__ __device__ ~Counted() {
    if (destroyed) ++*destroyed;
  }
};

template <class T> struct Buffer {
  T *items;
  __host__ __device__ explicit Buffer(int count) : items(new T[count]) {}
  __host__ __device__ ~Buffer() { delete[] items; }
};

__host__ __device__ int destroy_some(int count) {
  int destroyed = 0;
  {
    Buffer<Counted> buffer(count);
    for (int i = 0; i < count; ++i) buffer.items[i].destroyed = &destroyed;
  }
  Counted *one[] = {new Counted{&destroyed}, nullptr};
  delete one[0], delete one[1];
  return destroyed;
}

// In all it asks for far more than the heap holds.
__global__ void churn(int *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int right = 0;
  for (int round = 0; round < 200; ++round) {
    const int count = 1 + (t * 7 + round * 13) % 4000;
    int *numbers = static_cast<int *>(malloc(count * sizeof(int)));
    if (!numbers) continue;
    numbers[0] = numbers[count - 1] = t;
    const int destroyed = destroy_some(round % 3);
    right += numbers[0] == t && numbers[count - 1] == t && destroyed == round % 3 + 1 && size_t(numbers) % 16 == 0;
    free(numbers);
  }
  atomicAdd(out, right);
}

int main() {
  size_t limit = 0;
  int *out, right;
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
  cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
  cudaMalloc(&out, sizeof right), cudaMemset(out, 0, sizeof right);
  churn<<<4, 32>>>(out);
  cudaMemcpy(&right, out, sizeof right, cudaMemcpyDeviceToHost);
  printf("right %d, on the host %d, limit %zu\n", right, destroy_some(4), limit >> 20);
}
