#include <cstdio>
#include <initializer_list>

template <class T, int Step>
__global__ void fill(T *out, int first) {
  out[threadIdx.x] = first + Step * threadIdx.x;
}

template <class T, int Step>
__global__ void reverse(T *out) {
  extern __shared__ char bytes[];
  T *copy = (T *)bytes;
  copy[threadIdx.x] = out[threadIdx.x] + Step;
  __syncthreads();
  out[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
}

__global__ void negate(int *out) { out[threadIdx.x] *= -1; }

#define BY_STEP(kernel, ...)      \
  do {                            \
    if (wide)                     \
      kernel<int, 10>__VA_ARGS__; \
    else                          \
      kernel<int, 1> __VA_ARGS__; \
  } while (false)
#define CHECKED(kernel, ...) (kernel __VA_ARGS__, cudaGetLastError())

int main() {
  int *out, found[4];
  cudaMalloc(&out, sizeof found);
  for (bool wide : {false, true}) {
    BY_STEP(fill, <<<1, 4>>>(out, 5));
    BY_STEP(reverse,
            <<<dim3(1), 4, sizeof found, 0>>>(out));
    int status = CHECKED(negate, <<<(1), (2)>>>(out)) == cudaSuccess;
    cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
    printf("%d: %d %d %d %d\n", status, found[0], found[1], found[2], found[3]);
  }
}
