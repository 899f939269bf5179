// The warp operations where warps are CUDA's own: each is the intrinsic of the same name.
#ifndef XLATE_COMMON_WARP_NATIVE_H
#define XLATE_COMMON_WARP_NATIVE_H

#include "base.h"

#define XLATE_NATIVE(name)                                                                     \
  template <class... Arguments>                                                                \
  XLATE_DEVICE auto xlate_##name(Arguments... arguments) -> decltype(__##name(arguments...)) { \
    return __##name(arguments...);                                                             \
  }
// An operation on one value of any type. Types that CUDA has no overload for move as 32-bit words.
#define XLATE_NATIVE_SHUFFLE(name, Lane)                                                             \
  template <class T>                                                                                 \
  XLATE_DEVICE T xlate_##name(unsigned mask, XLATE_MAYBE_UNSET T value, Lane lane, int width = 32) { \
    return xlate::by_words(value, [=](int word) { return __##name(mask, word, lane, width); });      \
  }

XLATE_NATIVE_SHUFFLE(shfl_sync, int)
XLATE_NATIVE_SHUFFLE(shfl_up_sync, unsigned)
XLATE_NATIVE_SHUFFLE(shfl_down_sync, unsigned)
XLATE_NATIVE_SHUFFLE(shfl_xor_sync, int)

XLATE_DEVICE unsigned xlate_lane_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) & 31;
}
XLATE_DEVICE unsigned xlate_activemask() { return __activemask(); }
XLATE_DEVICE void xlate_syncwarp(unsigned mask = ~0u) { __syncwarp(mask); }
XLATE_DEVICE unsigned xlate_ballot_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate); }
XLATE_DEVICE int xlate_any_sync(unsigned mask, int predicate) { return __any_sync(mask, predicate); }
XLATE_DEVICE int xlate_all_sync(unsigned mask, int predicate) { return __all_sync(mask, predicate); }

#if !defined(XLATE_NVCC) || !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
XLATE_NATIVE(match_any_sync)
XLATE_NATIVE(match_all_sync)
#endif
#if !defined(XLATE_NVCC) || !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
XLATE_NATIVE(reduce_add_sync)
XLATE_NATIVE(reduce_min_sync)
XLATE_NATIVE(reduce_max_sync)
XLATE_NATIVE(reduce_and_sync)
XLATE_NATIVE(reduce_or_sync)
XLATE_NATIVE(reduce_xor_sync)
#endif

#endif  // XLATE_COMMON_WARP_NATIVE_H
