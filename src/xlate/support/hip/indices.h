// The built-in indices as whole values. In CUDA they are a uint3 or a dim3, and each of those converts to the other.
// In HIP they are empty classes that convert to dim3 alone.
#ifndef XLATE_HIP_INDICES_H
#define XLATE_HIP_INDICES_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_NVIDIA__
typedef uint3 xlate_uint3;
typedef dim3 xlate_dim3;
#else
struct xlate_uint3 : uint3 {
  template <class Index>
  __device__ explicit xlate_uint3(const Index &index) : uint3(make_uint3(index.x, index.y, index.z)) {}
  __device__ operator dim3() const { return dim3(x, y, z); }
};

struct xlate_dim3 : dim3 {
  template <class Index>
  __device__ explicit xlate_dim3(const Index &index) : dim3(index.x, index.y, index.z) {}
  __device__ operator uint3() const { return make_uint3(x, y, z); }
};
#endif
#endif

#endif  // XLATE_HIP_INDICES_H
