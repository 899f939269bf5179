// Names that macros build reach the right function, whether HIP's name differs by its prefix or by more.
#include <cstdio>
#include <cuda_runtime.h>

#define API(name, ...) cuda##name(__VA_ARGS__)
#define COPY(to, from, n, way) cudaMemcpy(to, from, n, cudaMemcpy##way)
#define LATER(call, ...) call##Async(__VA_ARGS__, stream)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define ATTRIBUTE(which) JOIN(cudaDevAttr, which)
#define COUNTED(call, ...) (++calls_##call, call(__VA_ARGS__))
#define SHUFFLE(kind, v, by) __shfl_##kind##_sync(0xffffffff, v, by)
#define KERNEL(name, op) \
  __global__ void name##_kernel(int *p) { p[threadIdx.x] = SHUFFLE(op, p[threadIdx.x], 3) + JOIN(make_, int2)(1, 2).y; }

KERNEL(rise, up)
KERNEL(fall, down)
static int calls_cudaFree;

int main() {
  int *d, *h, limit = 0;
  JOIN(cuda, Stream_t) stream;
  API(StreamCreate, &stream);
  API(Malloc, &d, 64 * sizeof(int));
  API(MallocHost, &h, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) h[i] = i;
  COPY(d, h, 64 * sizeof(int), HostToDevice);
  rise_kernel<<<1, 64, 0, stream>>>(d);
  JOIN(fall, _kernel)<<<1, 64, 0, stream>>>(d);
  LATER(cudaMemcpy, h, d, 64 * sizeof(int), cudaMemcpyDeviceToHost);
  API(StreamSynchronize, stream);
  cudaDeviceGetAttribute(&limit, ATTRIBUTE(MaxThreadsPerBlock), 0);
  COUNTED(cudaFree, d);
  printf("%d %d %d %d %d, limit %d, frees %d\n", h[0], h[28], h[31], h[32], h[63], limit, calls_cudaFree);
  API(FreeHost, h);
  return 0;
}
