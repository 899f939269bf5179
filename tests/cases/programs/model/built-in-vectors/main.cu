// The layout of CUDA's vector types, and the built-in indices as whole values.
#include <cstddef>
#include <cstdio>
#include <utility>

template <class T> struct Tagged { char tag; T value; };
#define LAYOUT(T) printf(" %d/%d/%d", int(sizeof(T)), int(alignof(T)), int(offsetof(Tagged<T>, value)));
#define LAYOUTS(T) printf(#T ":"); LAYOUT(T##1) LAYOUT(T##2) LAYOUT(T##3) LAYOUT(T##4) puts("");

typedef double4 real4;
struct Body { int id; real4 position; ulonglong4 key; };
__host__ __device__ double4 operator*(double4 a, double b) { return {a.x * b, a.y + b, a.z, a.w}; }
__host__ __device__ double4 make_double4(double3 v, double w) { return make_double4(v.x, v.y, v.z, w); }

__global__ void move(Body *bodies, Tagged<long4> step, const double *plain) {
  __shared__ double4 tile[2];
  double4 partial = {1.5}, named = {.x = 2, .y = 3};
  tile[threadIdx.x] = *reinterpret_cast<const double4 *>(plain + 2);
  __syncthreads();
  Body &body = bodies[threadIdx.x];
  body.position = make_double4(make_double3(partial.x + partial.w, named.y, tile[1 - threadIdx.x].z), 4) * 2;
  body.key = make_ulonglong4(step.value.w, sizeof(Body), offsetof(Body, key), sizeof step);
}

struct Place { int id; uint3 block; dim3 size; };
__device__ uint3 where() { return blockIdx; }
__device__ uint3 extent() { return gridDim; }
__device__ unsigned sum(const uint3 &v) { return v.x + 10 * v.y + 100 * v.z; }
__device__ unsigned volume(dim3 v) { return v.x * v.y * v.z; }
__device__ int kind(uint3) { return 1; }
__device__ int kind(dim3) { return 2; }
__device__ uint3 operator+(uint3 a, uint3 b) { return make_uint3(a.x + b.x, a.y + b.y, a.z + b.z); }
__device__ unsigned operator%(dim3 a, dim3 b) { return a.x * b.x + a.y * b.y; }
template <class T> __device__ unsigned bumped(T v) { return ++v.x + sizeof v; }
#define HERE threadIdx
#define SUM(v) sum(v)

__global__ void indices(unsigned *out) {
  if (threadIdx.y != 2 || threadIdx.x != 1 || blockIdx.x != 3) return;
  uint3 size = blockDim, copy(threadIdx), braced{blockIdx};
  dim3 wide = threadIdx;
  auto mine = threadIdx;
  mine.x += 4;
  Place place = {7, blockIdx, threadIdx};
  *out++ = sum(where()), *out++ = sum(extent()), *out++ = sum(size), *out++ = sum(copy), *out++ = sum(braced);
  *out++ = sum(threadIdx), *out++ = sum(blockDim), *out++ = volume(blockDim), *out++ = volume(threadIdx) + wide.y;
  *out++ = kind(blockIdx), *out++ = kind(gridDim), *out++ = sum(threadIdx + blockIdx), *out++ = sum(copy + blockDim);
  *out++ = blockIdx % blockDim, *out++ = bumped(threadIdx), *out++ = sum(mine), *out++ = sum(place.block) + place.size.y;
  *out++ = SUM(blockIdx) + sum(HERE) + HERE.y, *out++ = sum(size.x > 1 ? threadIdx : copy);
  mine = where();
  *out++ = sum(mine);
}

int main() {
  LAYOUTS(char) LAYOUTS(uchar) LAYOUTS(short) LAYOUTS(ushort) LAYOUTS(int) LAYOUTS(uint)
  LAYOUTS(long) LAYOUTS(ulong) LAYOUTS(longlong) LAYOUTS(ulonglong) LAYOUTS(float) LAYOUTS(double)
  LAYOUT(double4_16a) LAYOUT(double4_32a) LAYOUT(long4_16a) LAYOUT(ulonglong4_32a) LAYOUT(dim3)
  printf(" %d\n", int(sizeof(std::pair<int, longlong4>)));

  const double numbers[6] = {0, 1, 2, 3, 4, 5};
  double *plain;
  Body bodies[2], *on_device;
  cudaMalloc(&plain, sizeof numbers);
  cudaMalloc(&on_device, sizeof bodies);
  cudaMemcpy(plain, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  move<<<1, 2>>>(on_device, Tagged<long4>{'a', {1, 2, 3, 9}}, plain);
  cudaMemcpy(bodies, on_device, sizeof bodies, cudaMemcpyDeviceToHost);
  const auto [x, y, z, w] = bodies[1].position;
  const ulonglong4 key = bodies[1].key;
  printf("%g %g %g %g; %llu %llu %llu %llu\n", x, y, z, w, key.x, key.y, key.z, key.w);

  unsigned results[20], *out;
  const dim3 blockDim(2, 3), gridDim(4);
  cudaMalloc(&out, sizeof results);
  indices<<<gridDim, blockDim>>>(out);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  for (unsigned each : results) printf("%u ", each);
  puts("");
}
