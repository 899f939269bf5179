#include <cstdio>
#include <cuda/atomic>

template <int Kind>
__global__ void mirror(int *cells, int *wrong) {
  const int i = threadIdx.x, opposite = blockDim.x - 1 - i;
  cells[i] = Kind * 1000 + i;
  if (Kind == 1) __threadfence();
  if (Kind == 2) __threadfence_system();
  if (Kind == 3) __threadfence_block();
  if (Kind == 4) cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
  __syncthreads();
  if (Kind == 5) __threadfence();
  if (cells[opposite] != Kind * 1000 + opposite) atomicAdd(wrong, 1);
}

template <int Kind>
void run(int *cells) {
  int wrong = -1;
  cudaMemset(cells, 0, 257 * sizeof(int));
  mirror<Kind><<<1, 256>>>(cells, cells + 256);
  cudaMemcpy(&wrong, cells + 256, sizeof wrong, cudaMemcpyDeviceToHost);
  printf("kind %d: %d threads read too early\n", Kind, wrong);
}

int main() {
  int *cells;
  cudaMalloc(&cells, 257 * sizeof(int));
  run<1>(cells), run<2>(cells), run<3>(cells), run<4>(cells), run<5>(cells);
}
