// Three-dimensional copies, symbols at an offset, launch arguments, graphs and the driver API.
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

__device__ int cells[6] = {1, 2, 3, 4, 5, 6};
__managed__ int shared_count;

__global__ void bump(cudaPitchedPtr box) {
  char *row = (char *)box.ptr + (threadIdx.z * box.ysize + threadIdx.y) * box.pitch;
  ((short *)row)[threadIdx.x] += 100 * threadIdx.z;
}
__global__ void put(int *p, float v, const int *extra = nullptr) { atomicAdd(p, int(2 * v) + (extra ? *extra : 0)); }
__global__ void put(int *p, int2 v) { atomicAdd(p, v.x * v.y); }
template <class T, int K> __global__ void times(T *p) { *p *= K, ++shared_count; }

static int fetch(const int *d) {
  int h;
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  return h;
}

int main() {
  short host[3][4][5], part[2][2][3];
  for (int i = 0; i < 60; ++i) host[i / 20][i / 5 % 4][i % 5] = i;
  cudaPitchedPtr box;
  cudaMalloc3D(&box, make_cudaExtent(sizeof host[0][0], 4, 3));
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = make_cudaPitchedPtr(host, sizeof host[0][0], 5, 4);
  copy.dstPtr = box;
  copy.extent = make_cudaExtent(sizeof host[0][0], 4, 3);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaMemset2D((char *)box.ptr + 6 * box.pitch, box.pitch, 0, 6, 1);
  bump<<<1, dim3(5, 4, 3)>>>(box);
  copy.srcPtr = box;
  copy.srcPos = make_cudaPos(2, 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(part, sizeof part[0][0], 3, 2);
  copy.extent = make_cudaExtent(sizeof part[0][0], 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  for (int i = 0; i < 12; ++i) printf("%d ", part[i / 6][i / 3 % 2][i % 3]);
  printf("\nnarrow pitch refused: %d\n", cudaMemcpy2D(part, 2, box.ptr, box.pitch, 4, 2, cudaMemcpyDeviceToHost) != cudaSuccess);

  int *d, nine = 9, calls = 0;
  size_t bytes;
  cudaMemcpyToSymbol(cells, &nine, sizeof nine, 2 * sizeof(int));
  cudaGetSymbolAddress((void **)&d, cells);
  cudaGetSymbolSize(&bytes, cells);
  printf("symbol: %d of %zu bytes, overrun refused: %d\n", fetch(d + 2), bytes, cudaMemcpyToSymbol(cells, host, 28) != cudaSuccess);

  put<<<2, 3>>>(d, ++calls, 0);
  put<<<1, 1>>>(d, {3, 7});
  put<<<1, 1>>>(d, 1.75, d + 2);
  printf("arguments: %d after %d call\n", fetch(d), calls);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  void *arguments[] = {&d};
  cudaLaunchKernel((void *)times<int, 3>, 1, 1, arguments, 0, stream);
  put<<<1, 1, 0, stream>>>(d, 0.5f);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  printf("graph: %d after %d launches\n", fetch(d), shared_count);

  CUdeviceptr memory;
  const int seed[2] = {20, 22};
  int back[2];
  cuMemAlloc(&memory, sizeof seed);
  cuMemcpyHtoD(memory, seed, sizeof seed);
  times<int, 2><<<1, 1>>>((int *)memory);
  CUresult result = cuMemcpyDtoH(back, memory, sizeof back);
  printf("driver: %d %d, success %d\n", back[0], back[1], result == CUDA_SUCCESS);
  cuMemFree(memory);
  return 0;
}
