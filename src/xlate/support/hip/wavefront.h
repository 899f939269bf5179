// CUDA's warp operations on an AMD wavefront of 32 or 64 lanes. The lanes of a wavefront run in lockstep, so a
// mask has no lanes to wait for: it only selects.
#ifndef XLATE_HIP_WAVEFRONT_H
#define XLATE_HIP_WAVEFRONT_H

#include "../common/cuda_dialect.h"
#include "../common/base.h"

XLATE_DEVICE unsigned xlate_lane_id() { return __lane_id() & 31; }

XLATE_DEVICE unsigned xlate_ballot_sync(unsigned mask, int predicate) {
  return static_cast<unsigned>(__ballot(predicate) >> (__lane_id() & 32)) & mask;
}
XLATE_DEVICE unsigned xlate_activemask() { return xlate_ballot_sync(~0u, 1); }
XLATE_DEVICE int xlate_any_sync(unsigned mask, int predicate) { return xlate_ballot_sync(mask, predicate) != 0; }
XLATE_DEVICE int xlate_all_sync(unsigned mask, int predicate) { return xlate_ballot_sync(mask, !predicate) == 0; }

XLATE_DEVICE void xlate_syncwarp(unsigned = ~0u) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// CUDA reads only the low five bits of a lane operand.
#define XLATE_SHUFFLE(name, Lane)                                                                      \
  template <class T>                                                                                   \
  XLATE_DEVICE T xlate_##name##_sync(unsigned, XLATE_MAYBE_UNSET T value, Lane lane, int width = 32) { \
    return xlate::by_words(value, [=](int word) { return __##name(word, lane & 31, width); });         \
  }
XLATE_SHUFFLE(shfl, int)
XLATE_SHUFFLE(shfl_up, unsigned)
XLATE_SHUFFLE(shfl_down, unsigned)
XLATE_SHUFFLE(shfl_xor, int)

template <class T>
XLATE_DEVICE unsigned xlate_match_any_sync(unsigned mask, T value) {
  const uint64_t own = xlate::bits_as<uint64_t>(value);
  unsigned peers = 0;
  for (unsigned left = xlate_ballot_sync(mask, 1); left != 0;) {
    const bool same = xlate_shfl_sync(mask, own, __builtin_ctz(left)) == own;
    const unsigned group = xlate_ballot_sync(left, same);
    if (same) peers = group;
    left &= ~group;
  }
  return peers;
}

template <class T>
XLATE_DEVICE unsigned xlate_match_all_sync(unsigned mask, T value, int *all_equal) {
  const unsigned present = xlate_ballot_sync(mask, 1);
  *all_equal = xlate_match_any_sync(mask, value) == present;
  return *all_equal ? mask : 0;
}

#include "../common/warp_reduce.h"

#endif  // XLATE_HIP_WAVEFRONT_H
