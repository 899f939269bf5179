// The emulator's HIP runtime, as on an AMD GPU. It offers only what HIP 6.4 does.
#ifndef XLATE_EMU_HIP_HIP_HIP_RUNTIME_H
#define XLATE_EMU_HIP_HIP_HIP_RUNTIME_H

#define XLATE_EMU_HIP
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION 60400000

#ifdef __cplusplus
// A program may include this inside `extern "C"`.
extern "C++" {
#include "../../api_modules.h"
#include "../../api_graphs.h"
#include "../../api_library_types.h"
#include "../../api_textures.h"
#undef XLATE_API
#undef XLATE_OWN
#undef XLATE_STATUS

#define HIP_SYMBOL(symbol) symbol

#ifdef XLATE_EMU_LOWERING
#include "../../atomics.h"
#include "../../intrinsics.h"
#include "../../lowering.h"
#include "../../warp.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  (xlate::emu::configure(grid, block, shared_bytes, stream), (kernel)(__VA_ARGS__))
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// These have HIP's types, which are not always CUDA's.
inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
inline float __saturatef(float x) { return x < 0 ? 0 : x > 1 ? 1 : x; }
template <class T>
T __ldg(const T *from) {
  return *from;
}

#define XLATE_MIN_MAX(T)                            \
  inline T(min)(T a, T b) { return a < b ? a : b; } \
  inline T(max)(T a, T b) { return a > b ? a : b; }
XLATE_MIN_MAX(int)
XLATE_MIN_MAX(unsigned)
XLATE_MIN_MAX(long)
XLATE_MIN_MAX(unsigned long)
XLATE_MIN_MAX(long long)
XLATE_MIN_MAX(unsigned long long)
inline float(min)(float a, float b) { return fminf(a, b); }
inline float(max)(float a, float b) { return fmaxf(a, b); }
inline double(min)(double a, double b) { return fmin(a, b); }
inline double(max)(double a, double b) { return fmax(a, b); }

#define XLATE_NEAREST(T, prefix, fma_name)                \
  inline T __##prefix##add_rn(T a, T b) { return a + b; } \
  inline T __##prefix##sub_rn(T a, T b) { return a - b; } \
  inline T __##prefix##mul_rn(T a, T b) { return a * b; } \
  inline T __##prefix##div_rn(T a, T b) { return a / b; } \
  inline T __##prefix##rcp_rn(T a) { return 1 / a; }      \
  inline T __##prefix##sqrt_rn(T a) { return sqrt(a); }   \
  inline T __##fma_name##_rn(T a, T b, T c) { return fma(a, b, c); }
XLATE_NEAREST(float, f, fmaf)
XLATE_NEAREST(double, d, fma)
#endif
}
#else
#include <xlate_hip_for_c.h>

#include "../../qualifiers.h"
#endif

#endif  // XLATE_EMU_HIP_HIP_HIP_RUNTIME_H
