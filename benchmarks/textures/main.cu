// Reads of textures in the shapes that texture units take from plain memory. Each line has a hash of what was read.
#include <cstdio>
#include <vector>

constexpr int kSide = 512, kCount = kSide * kSide, kReads = 32;

__device__ unsigned bits(float x) { return __float_as_uint(x); }
__device__ unsigned bits(float4 v) { return bits(v.x) + 3 * bits(v.y) + 5 * bits(v.z) + 7 * bits(v.w); }
__device__ unsigned bits(int x) { return x; }

// The places lie on a slanted line, and some of them outside.
template <class T>
__global__ void sample(unsigned *hash, cudaTextureObject_t texture, float scale) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = -kReads / 2; k < kReads / 2; ++k)
    sum = 31 * sum + bits(tex2D<T>(texture, (i % kSide + k * 0.375f) * scale, (i / kSide + k * 0.625f) * scale));
  hash[i] = sum;
}

template <class T>
__global__ void fetch(unsigned *hash, cudaTextureObject_t texture) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = 0; k < kReads; ++k) sum = 31 * sum + bits(tex1Dfetch<T>(texture, i + 33 * k));
  hash[i] = sum;
}

void report(const char *name, unsigned *hash) {
  std::vector<unsigned> all(kCount);
  cudaMemcpy(all.data(), hash, kCount * sizeof *hash, cudaMemcpyDeviceToHost);
  unsigned sum = 0;
  for (unsigned each : all) sum = 31 * sum + each;
  printf("%-16s %08x\n", name, sum);
}

template <class Texel, class Channel, class Read>
void run(const char *name, cudaTextureReadMode reads, cudaTextureFilterMode filter) {
  std::vector<Channel> channels(kCount * sizeof(Texel) / sizeof(Channel));
  for (size_t i = 0; i < channels.size(); ++i) channels[i] = Channel(int(i * 2654435761u >> 9 & 255) - 100);
  const size_t row = kSide * sizeof(Texel);
  unsigned *hash;
  void *memory;
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMalloc(&hash, kCount * sizeof *hash), cudaMalloc(&memory, kSide * row);
  cudaMallocArray(&array, &format, kSide, kSide);
  cudaMemcpy(memory, channels.data(), kSide * row, cudaMemcpyHostToDevice);
  cudaMemcpy2DToArray(array, 0, 0, channels.data(), row, row, kSide, cudaMemcpyHostToDevice);

  cudaTextureObject_t texture;
  cudaResourceDesc plane = {}, line = {};
  cudaTextureDesc how = {};
  how.readMode = reads;
  line.resType = cudaResourceTypeLinear;
  line.res.linear.devPtr = memory, line.res.linear.desc = format, line.res.linear.sizeInBytes = kSide * row;
  cudaCreateTextureObject(&texture, &line, &how, nullptr);
  fetch<Read><<<kCount / 256, 256>>>(hash, texture);
  report(name, hash), cudaDestroyTextureObject(texture);

  plane.resType = cudaResourceTypeArray, plane.res.array.array = array;
  for (auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
    how.addressMode[0] = how.addressMode[1] = mode, how.filterMode = filter;
    how.normalizedCoords = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    cudaCreateTextureObject(&texture, &plane, &how, nullptr);
    sample<Read><<<kCount / 256, 256>>>(hash, texture, how.normalizedCoords ? 1.0f / kSide : 1);
    report(name, hash), cudaDestroyTextureObject(texture);
  }
  cudaFree(hash), cudaFree(memory), cudaFreeArray(array);
}

int main() {
  run<float, float, float>("float, filtered", cudaReadModeElementType, cudaFilterModeLinear);
  run<float4, float, float4>("float4", cudaReadModeElementType, cudaFilterModePoint);
  run<uchar4, unsigned char, float4>("uchar4, filtered", cudaReadModeNormalizedFloat, cudaFilterModeLinear);
  run<short, short, float>("short, filtered", cudaReadModeNormalizedFloat, cudaFilterModeLinear);
  run<int, int, int>("int", cudaReadModeElementType, cudaFilterModePoint);
}
