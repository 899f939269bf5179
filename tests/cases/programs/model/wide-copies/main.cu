#include <cstdio>

__device__ int4 *kept;
__device__ int4 table[8];
#define COPY(to, from) *(int4 *)&(to) = *(const int4 *)&(from)

template <class T>
__device__ void move(T *to, const int *from) {
  to[0] = ((const int4 *)from)[0];
}

__global__ void shuffle(const int *in, int *out) {
  __shared__ __align__(16) int tile[32];
  int i = threadIdx.x, next = i;
  if (i >= 8) return;
  COPY(tile[4 * i], in[4 * i]);
  __syncthreads();
  table[i] = reinterpret_cast<int4 *>(tile)[7 - i];
  if (i == 0) kept = (int4 *)&out[32], *kept = *(int4 *)tile, move(kept + 1, &tile[8]);
  __syncthreads();
  ((int4 *)out)[next++] = table[i];
  if (i == 0) ((int4 *)out)[10] = ((int4 *)out)[11] = *(int4 *)&tile[4];
  if (i == 0) out[48] = in[((int4 *)tile)->y];
}

int main() {
  int values[49], *in, *out;
  for (int i = 0; i < 49; ++i) values[i] = 3 * i % 32;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  shuffle<<<1, 32>>>(in, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  for (int value : values) printf("%d ", value);
  printf("\n");
}
