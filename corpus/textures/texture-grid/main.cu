// Every shape of texture, with every address mode, filter and kind of coordinate, and the texel formats.
#include <cstdio>
#include <cuda_runtime.h>
#include <vector>

enum Shape { Line, Plane, Volume, Lines, Planes, Pitched, Gathered };
const char *const kShapes[] = {"1D", "2D", "3D", "1D layered", "2D layered", "pitched", "gather"};
const char *const kModes[] = {"wrap", "clamp", "mirror", "border"};
constexpr int kWidth = 5, kHeight = 3, kDepth = 4, kSamples = 12;

static unsigned state = 1;
static unsigned draw(unsigned limit) { return ((state = state * 1664525u + 1013904223u) >> 8) % limit; }

__global__ void sample(float *out, cudaTextureObject_t texture, Shape shape, const float3 *places) {
  const int i = threadIdx.x, layer = i % (kDepth + 1);
  const float3 p = places[i];
  float4 v;
  if (shape == Line) v = tex1D<float4>(texture, p.x);
  else if (shape == Volume) v = tex3D<float4>(texture, p.x, p.y, p.z);
  else if (shape == Lines) v = tex1DLayered<float4>(texture, p.x, layer);
  else if (shape == Planes) v = tex2DLayered<float4>(texture, p.x, p.y, layer);
  else if (shape == Gathered) v = tex2Dgather<float4>(texture, p.x, p.y, 1);
  else v = tex2D<float4>(texture, p.x, p.y);
  out[i] = i % 4 == 0 ? v.x : i % 4 == 1 ? v.y : i % 4 == 2 ? v.z : v.w;
}

// Half of the places are inside the texture.
static float place(int i, int size, bool normalized) {
  const float at = i % 2 ? draw(1024 * size) / 1024.0f : draw(4096 * size) / 1024.0f - 1.5f * size;
  return normalized ? float(int(at / size * 4096)) / 4096 : at;
}

template <class Texel> void grid(const char *format_name, Shape shape, int lowest, int range, float scale) {
  const bool flat = shape == Line || shape == Lines, deep = shape == Volume || shape == Lines || shape == Planes;
  const size_t height = flat ? 1 : kHeight, depth = deep ? kDepth : 1, row = kWidth * sizeof(Texel);
  std::vector<Texel> texels(kWidth * height * depth);
  for (Texel &t : texels) {
    t.x = (lowest + int(draw(range))) * scale, t.y = (lowest + int(draw(range))) * scale;
    t.z = (lowest + int(draw(range))) * scale, t.w = (lowest + int(draw(range))) * scale;
  }
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaResourceDesc resource = {};
  cudaArray_t array = nullptr;
  void *memory = nullptr;
  if (shape == Pitched) {
    size_t pitch;
    cudaMallocPitch(&memory, &pitch, row, height);
    cudaMemcpy2D(memory, pitch, texels.data(), row, row, height, cudaMemcpyHostToDevice);
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = memory, resource.res.pitch2D.desc = format;
    resource.res.pitch2D.width = kWidth, resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
  } else {
    const unsigned flags = shape == Lines || shape == Planes ? cudaArrayLayered
                           : shape == Gathered               ? cudaArrayTextureGather
                                                             : cudaArrayDefault;
    cudaMalloc3DArray(&array, &format, make_cudaExtent(kWidth, flat ? 0 : height, deep ? depth : 0), flags);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), row, kWidth, height);
    copy.dstArray = array, copy.extent = make_cudaExtent(kWidth, height, depth), copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
  }
  float3 *places;
  float *out;
  cudaMalloc(&places, kSamples * sizeof(float3));
  cudaMalloc(&out, kSamples * sizeof(float));
  for (int setup = 0; setup < 16; ++setup) {
    const int mode = setup % 4, linear = setup / 4 % 2, normalized = setup / 8;
    if (scale == 1 && mode != setup / 4) continue;  // the formats need no full grid
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = cudaTextureAddressMode(mode);
    how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    how.readMode = scale == 1 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    how.normalizedCoords = normalized;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    float3 at[kSamples];
    for (int i = 0; i < kSamples; ++i) {
      at[i].x = place(i, kWidth, normalized);
      at[i].y = place(i | (i % 4 == 2), kHeight, normalized);
      at[i].z = place(i | (i % 3 == 0), kDepth, normalized);
    }
    cudaMemcpy(places, at, sizeof at, cudaMemcpyHostToDevice);
    sample<<<1, kSamples>>>(out, texture, shape, places);
    float values[kSamples];
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    printf("%s %s %s %s%s:", format_name, kShapes[shape], kModes[mode], linear ? "linear" : "point",
           normalized ? " normalized" : "");
    for (float value : values) printf(" %.9g", value);
    printf("\n");
    cudaDestroyTextureObject(texture);
  }
  cudaFreeArray(array), cudaFree(memory), cudaFree(places), cudaFree(out);
}

int main() {
  for (int shape = Line; shape <= Gathered; ++shape) grid<float4>("float", Shape(shape), -512, 1024, 0.25f);
  for (Shape shape : {Line, Plane, Volume}) {
    grid<uchar4>("uchar", shape, 0, 256, 1);
    grid<char4>("char", shape, -128, 256, 1);
    grid<ushort4>("ushort", shape, 0, 65536, 1);
    grid<short4>("short", shape, -32768, 65536, 1);
  }
  printf("%s\n", cudaGetErrorString(cudaGetLastError()));
  return 0;
}
