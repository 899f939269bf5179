// CUDA's operations on 32-lane warps, for kernels that are launched with xlate::warps.
#ifndef XLATE_SYCL_WARP_H
#define XLATE_SYCL_WARP_H

#include "extensions.h"

#if defined(__SYCL_DEVICE_ONLY__) && !defined(XLATE_NATIVE_WORK_GROUPS) && !defined(__OPTIMIZE__)
#error "Compile with -O1 or more: without it, sub-group operations in branches give wrong results"
#endif

namespace xlate {
// These take values of any type.
namespace lanes {

XLATE_DEVICE unsigned lane_id() { return vendor::lane(); }
XLATE_DEVICE unsigned activemask() { return vendor::active_lanes(); }
XLATE_DEVICE void syncwarp(unsigned mask = ~0u) { vendor::join_lanes(mask); }

XLATE_DEVICE unsigned ballot_sync(unsigned mask, int predicate) { return vendor::ballot(mask, predicate); }
XLATE_DEVICE int any_sync(unsigned mask, int predicate) { return ballot_sync(mask, predicate) != 0; }
XLATE_DEVICE int all_sync(unsigned mask, int predicate) { return ballot_sync(mask, !predicate) == 0; }
XLATE_DEVICE int uni_sync(unsigned mask, int predicate) {
  return all_sync(mask, predicate) | all_sync(mask, !predicate);
}

template <class T>
XLATE_DEVICE T read(unsigned mask, T value, unsigned source) {
  return by_words(value, [=](int word) { return vendor::read_lane(mask, word, source); });
}

#ifdef XLATE_NVIDIA_ARCH
// The instruction finds the source lane itself. `last` is the end of a segment that a lane must not read beyond.
#define XLATE_NATIVE_SHUFFLE(name, Operand, mode, last)                                            \
  template <class T>                                                                               \
  XLATE_DEVICE T name(unsigned mask, XLATE_MAYBE_UNSET T value, Operand operand, int width = 32) { \
    return by_words(value, [=](int word) {                                                         \
      return __nvvm_shfl_sync_##mode##_i32(mask, word, operand, (32 - width) << 8 | last);         \
    });                                                                                            \
  }
XLATE_NATIVE_SHUFFLE(shfl_sync, int, idx, 31)
XLATE_NATIVE_SHUFFLE(shfl_up_sync, unsigned, up, 0)
XLATE_NATIVE_SHUFFLE(shfl_down_sync, unsigned, down, 31)
XLATE_NATIVE_SHUFFLE(shfl_xor_sync, int, bfly, 31)
#else
// Only the low five bits of an operand count. A lane whose source is outside its segment keeps its own value.
template <class T>
XLATE_DEVICE T shfl_sync(unsigned mask, XLATE_MAYBE_UNSET T value, int source, int width = 32) {
  return read(mask, value, (lane_id() & -width) | (source & (width - 1)));
}
template <class T>
XLATE_DEVICE T shfl_up_sync(unsigned mask, XLATE_MAYBE_UNSET T value, unsigned delta, int width = 32) {
  return read(mask, value, lane_id() - ((lane_id() & (width - 1)) >= (delta & 31) ? delta & 31 : 0));
}
template <class T>
XLATE_DEVICE T shfl_down_sync(unsigned mask, XLATE_MAYBE_UNSET T value, unsigned delta, int width = 32) {
  const unsigned source = lane_id() + (delta & 31);
  return read(mask, value, source <= (lane_id() | (width - 1)) ? source : lane_id());
}
template <class T>
XLATE_DEVICE T shfl_xor_sync(unsigned mask, XLATE_MAYBE_UNSET T value, int bits, int width = 32) {
  const unsigned source = lane_id() ^ (bits & 31);
  return read(mask, value, source <= (lane_id() | (width - 1)) ? source : lane_id());
}
#endif

template <class T>
XLATE_DEVICE unsigned match_any_sync(unsigned mask, T value) {
  const uint64_t own = bits_as<uint64_t>(value);
#if defined(XLATE_NVIDIA_ARCH) && XLATE_NVIDIA_ARCH >= 700
  return sizeof(T) > 4 ? __nvvm_match_any_sync_i64(mask, own) : __nvvm_match_any_sync_i32(mask, unsigned(own));
#endif
  unsigned peers = 0;
  for (unsigned left = ballot_sync(mask, 1); left != 0;) {
    const bool same = read(mask, own, __builtin_ctz(left)) == own;
    const unsigned group = ballot_sync(mask, same);
    if (same) peers = group;
    left &= ~group;
  }
  return peers;
}
template <class T>
XLATE_DEVICE unsigned match_all_sync(unsigned mask, T value, int *all_equal) {
  *all_equal = match_any_sync(mask, value) == ballot_sync(mask, 1);
  return *all_equal ? mask : 0;
}

}  // namespace lanes

using lanes::activemask, lanes::all_sync, lanes::any_sync, lanes::ballot_sync, lanes::lane_id, lanes::match_all_sync,
    lanes::match_any_sync, lanes::syncwarp, lanes::uni_sync;

// The forms without a mask involve the lanes that are active.
XLATE_DEVICE unsigned ballot(int predicate) { return ballot_sync(activemask(), predicate); }
XLATE_DEVICE int any(int predicate) { return any_sync(activemask(), predicate); }
XLATE_DEVICE int all(int predicate) { return all_sync(activemask(), predicate); }

// Overloads for CUDA's types alone, so that arguments are promoted alike and a program's own overloads are chosen.
#define XLATE_SHUFFLE(T, name, Operand)                                                                   \
  XLATE_DEVICE T name##_sync(unsigned mask, XLATE_MAYBE_UNSET T value, Operand operand, int width = 32) { \
    return lanes::name##_sync(mask, value, operand, width);                                               \
  }                                                                                                       \
  XLATE_DEVICE T name(XLATE_MAYBE_UNSET T value, Operand operand, int width = 32) {                       \
    return name##_sync(activemask(), value, operand, width);                                              \
  }
#define XLATE_SHUFFLES(T)               \
  XLATE_SHUFFLE(T, shfl, int)           \
  XLATE_SHUFFLE(T, shfl_up, unsigned)   \
  XLATE_SHUFFLE(T, shfl_down, unsigned) \
  XLATE_SHUFFLE(T, shfl_xor, int)

XLATE_SHUFFLES(int)
XLATE_SHUFFLES(unsigned)
XLATE_SHUFFLES(long)
XLATE_SHUFFLES(unsigned long)
XLATE_SHUFFLES(long long)
XLATE_SHUFFLES(unsigned long long)
XLATE_SHUFFLES(float)
XLATE_SHUFFLES(double)

}  // namespace xlate

#include "../common/warp_reduce.h"

#endif  // XLATE_SYCL_WARP_H
