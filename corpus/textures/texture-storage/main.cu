// Copies to, from and between arrays; surfaces; fetches out of range; and what creating a texture refuses.
#include <cstdio>
#include <cuda_runtime.h>

static void show(const char *tag, const int *values, int count) {
  printf("%s:", tag);
  for (int i = 0; i < count; ++i) printf(" %d", values[i]);
  printf("\n");
}

static void show(const char *tag, cudaArray_t array) {
  int values[12];
  cudaMemcpy2DFromArray(values, 4 * sizeof(int), array, 0, 0, 4 * sizeof(int), 3, cudaMemcpyDeviceToHost);
  show(tag, values, 12);
}

static cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
  return resource;
}

__global__ void shift(cudaSurfaceObject_t to, cudaSurfaceObject_t from) {
  const int x = threadIdx.x, y = threadIdx.y;
  int right;
  surf2Dread(&right, from, (x + 1) * sizeof(int), y, cudaBoundaryModeZero);
  const int above = surf2Dread<int>(from, x * sizeof(int), y - 1, cudaBoundaryModeClamp);
  surf2Dwrite(100 * right + above, to, x * sizeof(int), y);
  surf2Dwrite(-1, to, (x + 4) * sizeof(int), y, cudaBoundaryModeZero);
}

__global__ void paint(cudaSurfaceObject_t volume) {
  const uchar2 texel = make_uchar2(threadIdx.x + 10 * threadIdx.y, threadIdx.z);
  surf3Dwrite(texel, volume, threadIdx.x * sizeof texel, threadIdx.y, threadIdx.z);
}

__global__ void look(int *out, cudaTextureObject_t volume, cudaTextureObject_t shorts) {
  const int i = threadIdx.x;
  uchar2 texel;
  tex3D(&texel, volume, i % 3, i % 2, i / 3);
  out[i] = texel.x + 100 * texel.y;
  out[6 + i] = tex1Dfetch<short>(shorts, i - 1);
}

int main() {
  int numbers[12], back[12] = {};
  for (int i = 0; i < 12; ++i) numbers[i] = i + 1;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t first, second;
  cudaMallocArray(&first, &format, 4, 3, cudaArraySurfaceLoadStore);
  cudaMallocArray(&second, &format, 4, 3, cudaArraySurfaceLoadStore);
  cudaMemcpyToArray(first, 0, 0, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  show("filled", first);
  cudaMemcpyToArray(first, 2 * sizeof(int), 0, numbers + 4, 7 * sizeof(int), cudaMemcpyHostToDevice);
  show("across rows", first);
  cudaMemcpy2DToArrayAsync(first, sizeof(int), 1, numbers, 3 * sizeof(int), 2 * sizeof(int), 2, cudaMemcpyHostToDevice);
  cudaMemcpyFromArray(back, first, 3 * sizeof(int), 0, 8 * sizeof(int), cudaMemcpyDeviceToHost);
  show("read across rows", back, 8);
  cudaMemcpy2DArrayToArray(second, 0, 0, first, 0, 0, 4 * sizeof(int), 3);
  show("copied", second);
  printf("too tall: %d\n", cudaMemcpy2DToArray(first, 0, 2, numbers, 16, 16, 2, cudaMemcpyHostToDevice));

  cudaResourceDesc from = resource_of(first), to = resource_of(second);
  cudaSurfaceObject_t source, target;
  cudaCreateSurfaceObject(&source, &from);
  cudaCreateSurfaceObject(&target, &to);
  shift<<<1, dim3(4, 3)>>>(target, source);
  show("shifted", second);

  const cudaChannelFormatDesc pairs = cudaCreateChannelDesc(8, 8, 0, 0, cudaChannelFormatKindUnsigned);
  cudaArray_t volume;
  cudaMalloc3DArray(&volume, &pairs, make_cudaExtent(3, 2, 2), cudaArraySurfaceLoadStore);
  cudaChannelFormatDesc found;
  cudaExtent size;
  unsigned flags;
  cudaArrayGetInfo(&found, &size, &flags, volume);
  printf("volume: %zu %zu %zu, %d %d %d, kind %d, flags %u\n", size.width, size.height, size.depth, found.x, found.y,
         found.z, int(found.f), flags);
  cudaResourceDesc painted = resource_of(volume), linear = {};
  cudaSurfaceObject_t canvas;
  cudaCreateSurfaceObject(&canvas, &painted);
  paint<<<1, dim3(3, 2, 2)>>>(canvas);
  uchar2 corner[2];
  cudaMemcpy3DParms part = {};
  part.srcArray = volume, part.srcPos = make_cudaPos(1, 1, 1);
  part.dstPtr = make_cudaPitchedPtr(corner, sizeof corner, 2, 1);
  part.extent = make_cudaExtent(2, 1, 1), part.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&part);
  printf("corner: %d %d %d %d\n", corner[0].x, corner[0].y, corner[1].x, corner[1].y);

  const short values[6] = {-3, 5, -7, 9, 11, 13};
  short *memory;
  int *out;
  cudaMalloc(&memory, sizeof values), cudaMalloc(&out, sizeof back);
  cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
  linear.resType = cudaResourceTypeLinear, linear.res.linear.devPtr = memory;
  linear.res.linear.desc = cudaCreateChannelDesc<short>(), linear.res.linear.sizeInBytes = 4 * sizeof(short);
  cudaTextureDesc plain = {}, filtered = {}, scaled = {};
  cudaTextureObject_t of_volume, of_shorts, refused;
  cudaCreateTextureObject(&of_volume, &painted, &plain, nullptr);
  cudaCreateTextureObject(&of_shorts, &linear, &plain, nullptr);
  look<<<1, 6>>>(out, of_volume, of_shorts);
  cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost);
  show("texels and fetches", back, 12);

  filtered.filterMode = cudaFilterModeLinear, scaled.readMode = cudaReadModeNormalizedFloat;
  printf("filtered integers: %d\n", cudaCreateTextureObject(&refused, &from, &filtered, nullptr));
  printf("normalized 32 bits: %d\n", cudaCreateTextureObject(&refused, &from, &scaled, nullptr));
  const cudaChannelFormatDesc three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  cudaArray_t never;
  printf("three channels: %d\n", cudaMallocArray(&never, &three, 4, 4));

  cudaDestroyTextureObject(of_volume), cudaDestroyTextureObject(of_shorts);
  cudaDestroySurfaceObject(source), cudaDestroySurfaceObject(target), cudaDestroySurfaceObject(canvas);
  cudaFreeArray(first), cudaFreeArray(second), cudaFreeArray(volume), cudaFree(memory), cudaFree(out);
  return 0;
}
