// CUDA as it was written before version 9.
#include <cstdio>

texture<int, 1> line, unused;
static texture<unsigned char, cudaTextureType2D, cudaReadModeNormalizedFloat> image(0, cudaFilterModePoint);
surface<void, 2> canvas;
__constant__ int offset;
#include "reads.cuh"

__global__ void paint() { surf2Dwrite((unsigned char)(51 + 102 * threadIdx.x), canvas, threadIdx.x, 0); }

__global__ void look(int *out) {
  const int mine = FETCH(line, threadIdx.x), next = __shfl_down(mine, 1), votes = __ballot(mine > 5);
  if (threadIdx.x == 0) out[0] = twice(next) + first_of(line) + offset, out[1] = votes, out[2] = 100 * SHADE(1.0f) + 0.5f;
}

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int values[4] = {3, 6, 4, 9}, extra = 100, *in, *out;
  cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(offset, &extra, sizeof extra);
  cudaArray *array;
  cudaMallocArray(&array, &image.channelDesc, 2, 1, cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(canvas, array);
  paint<<<1, 2>>>();
  cudaBindTexture(0, line, in);
  cudaBindTextureToArray(image, array);
  for (int round = 0; round < 2; ++round) {
    look<<<1, 4>>>(out);
    cudaThreadSynchronize();
    cudaMemcpy(values, out, 3 * sizeof(int), cudaMemcpyDeviceToHost);
    printf("result: %d %d %d %d\n", values[0], values[1], values[2], properties.clockRate > 0);
    image.filterMode = cudaFilterModeLinear;  // holds at once, with no new binding
  }
}
