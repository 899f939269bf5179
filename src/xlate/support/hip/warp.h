// CUDA's 32-lane warps in HIP. A 64-lane wavefront acts as two independent warps, so masks stay 32 bits wide and
// lane arithmetic such as `threadIdx.x % 32` keeps its meaning. On NVIDIA each function is the native intrinsic.
#ifndef XLATE_HIP_WARP_H
#define XLATE_HIP_WARP_H

#ifdef __cplusplus
constexpr int xlate_warpSize = 32;
#endif

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include "../common/cuda_dialect.h"
#include "../common/warp_native.h"
#else
#include "wavefront.h"
#endif

// The forms without a mask, from before CUDA 9, involve the lanes that are active.
#define XLATE_UNMASKED_SHUFFLE(name, Lane)                                            \
  template <class T>                                                                  \
  XLATE_DEVICE T xlate_##name(XLATE_MAYBE_UNSET T value, Lane lane, int width = 32) { \
    return xlate_##name##_sync(xlate_activemask(), value, lane, width);               \
  }
XLATE_UNMASKED_SHUFFLE(shfl, int)
XLATE_UNMASKED_SHUFFLE(shfl_up, unsigned)
XLATE_UNMASKED_SHUFFLE(shfl_down, unsigned)
XLATE_UNMASKED_SHUFFLE(shfl_xor, int)

XLATE_DEVICE unsigned xlate_ballot(int predicate) { return xlate_ballot_sync(xlate_activemask(), predicate); }
XLATE_DEVICE int xlate_any(int predicate) { return xlate_any_sync(xlate_activemask(), predicate); }
XLATE_DEVICE int xlate_all(int predicate) { return xlate_all_sync(xlate_activemask(), predicate); }
XLATE_DEVICE int xlate_uni_sync(unsigned mask, int predicate) {
  const unsigned votes = xlate_ballot_sync(mask, predicate), voters = xlate_ballot_sync(mask, 1);
  return votes == 0 || votes == voters;
}

#endif

#endif  // XLATE_HIP_WARP_H
