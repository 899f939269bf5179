// The vectors of 32 bytes as CUDA has them, aligned to 16. HIP aligns its own to 32, which moves the members of
// every struct that holds one. This header is C too.
#ifndef XLATE_HIP_WIDE_VECTORS_H
#define XLATE_HIP_WIDE_VECTORS_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>
#define XLATE_WIDE_FUNCTION static __host__ __device__ __inline__ __attribute__((unused))
#else
#define XLATE_WIDE_FUNCTION static __inline__ __attribute__((unused))
#endif

#define XLATE_WIDE_VECTOR(name, T, alignment)                              \
  typedef struct __attribute__((aligned(alignment))) xlate_##name {        \
    T x, y, z, w;                                                          \
  } xlate_##name;                                                          \
  XLATE_WIDE_FUNCTION xlate_##name xlate_make_##name(T x, T y, T z, T w) { \
    xlate_##name vector = {x, y, z, w};                                    \
    return vector;                                                         \
  }
#define XLATE_WIDE_VECTORS(name, T) XLATE_WIDE_VECTOR(name, T, 16) XLATE_WIDE_VECTOR(name##_32a, T, 32)

XLATE_WIDE_VECTORS(double4, double)
XLATE_WIDE_VECTORS(long4, long)
XLATE_WIDE_VECTORS(ulong4, unsigned long)
XLATE_WIDE_VECTORS(longlong4, long long)
XLATE_WIDE_VECTORS(ulonglong4, unsigned long long)

#ifdef __cplusplus
// For the results of HIP's libraries.
extern "C++" {
template <class Vector>
XLATE_WIDE_FUNCTION xlate_double4 xlate_as_double4(const Vector &v) {
  return xlate_make_double4(v.x, v.y, v.z, v.w);
}
}
#endif

#endif  // XLATE_HIP_WIDE_VECTORS_H
