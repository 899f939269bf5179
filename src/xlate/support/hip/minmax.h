// CUDA's overloads of min and max.
#ifndef XLATE_HIP_MINMAX_H
#define XLATE_HIP_MINMAX_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include "preferred.h"

#include "../common/cuda_dialect.h"
#include "../common/minmax.h"

#if defined(__clang__) && defined(__HIP__) && !defined(XLATE_EMU_LOWERING)
// For two different types, clang's own templates compare doubles and return one. The attribute makes these win.
#define XLATE_MIXED(name, choose)                                                                                \
  template <class A, class B, class T = xlate::arithmetic<A, B>, xlate::require<!std::is_same<A, B>::value> = 0> \
  __device__ constexpr T(name)(A a, B b) __attribute__((enable_if(true, ""))) {                                  \
    return xlate::choose(T(a), T(b));                                                                            \
  }
XLATE_MIXED(min, smaller_of)
XLATE_MIXED(max, larger_of)
#endif
#endif

#endif  // XLATE_HIP_MINMAX_H
