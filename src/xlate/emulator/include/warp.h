// Warp operations. CUDA's wait for the lanes of their mask. HIP's act on the active lanes of a wavefront.
#ifndef XLATE_EMU_WARP_H
#define XLATE_EMU_WARP_H

#include "../../support/common/base.h"
#include "language.h"

namespace xlate {
namespace emu {

inline int lane() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize; }

// The lane that each kind of shuffle reads, within segments of `width` lanes.
inline int source_shfl(int operand, int width) { return (lane() & -width) | (operand & (width - 1)); }
inline int source_shfl_up(int operand, int width) {
  return (lane() & (width - 1)) >= operand ? lane() - operand : lane();
}
inline int source_shfl_down(int operand, int width) {
  return (lane() & (width - 1)) + operand < width ? lane() + operand : lane();
}
inline int source_shfl_xor(int operand, int width) {
  return (lane() ^ operand) < (lane() & -width) + width ? lane() ^ operand : lane();
}

// A type narrower than int is promoted, as by the vendors' overloads.
template <class T>
using Shuffled = typename std::conditional<std::is_integral<T>::value && sizeof(T) < 4, int, T>::type;

template <class T>
T shuffle(uint64_t mask, T value, int source) {
  static_assert(sizeof(T) <= 8, "a shuffle moves at most 64 bits");
  return bits_as<T>(warp_operation(WarpOp::shuffle, mask, bits_as<uint64_t>(value), source & (warpSize - 1)));
}

inline uint64_t ballot(uint64_t mask, bool predicate) { return warp_operation(WarpOp::ballot, mask, predicate); }

}  // namespace emu
}  // namespace xlate

#define XLATE_EMU_SHUFFLES(define) \
  define(shfl, int) define(shfl_up, unsigned) define(shfl_down, unsigned) define(shfl_xor, int)
#define XLATE_EMU_SHUFFLE(name, Lane)                                                                            \
  template <class T>                                                                                             \
  xlate::emu::Shuffled<T> __##name(T value, Lane operand, int width = warpSize) {                                \
    return xlate::emu::shuffle<xlate::emu::Shuffled<T>>(0, value,                                                \
                                                        xlate::emu::source_##name(operand XL_OR(&31, ), width)); \
  }
XLATE_EMU_SHUFFLES(XLATE_EMU_SHUFFLE)
inline XL_OR(unsigned, unsigned long long) __ballot(int predicate) { return xlate::emu::ballot(0, predicate); }
inline int __any(int predicate) { return __ballot(predicate) != 0; }
inline int __all(int predicate) { return __ballot(!predicate) == 0; }

#ifdef XLATE_EMU_HIP
inline unsigned __lane_id() { return xlate::emu::lane(); }
inline void xlate_emu_wave_barrier() { xlate::emu::warp_operation(xlate::emu::WarpOp::sync, 0); }
#define __builtin_amdgcn_wave_barrier xlate_emu_wave_barrier
#define __builtin_amdgcn_fence(order, scope) __atomic_signal_fence(order)
#define __builtin_amdgcn_s_sleep(cycles) xlate::emu::yield()
#endif

#if !defined(XLATE_EMU_HIP) || defined(HIP_ENABLE_WARP_SYNC_BUILTINS)

namespace xlate {
namespace emu {

#ifdef XLATE_EMU_HIP
using Lanes = unsigned long long;
// HIP's masks select lanes and wait for none.
struct Mask {
  template <class T>
  Mask(T mask) : bits(mask) {
    static_assert(sizeof(T) == 8, "The mask must be a 64-bit integer.");
  }
  Lanes bits, awaited = 0;
};
#else
using Lanes = unsigned;
struct Mask {
  Mask(unsigned mask) : bits(mask), awaited(mask) {}
  Lanes bits, awaited;
};
#endif

}  // namespace emu
}  // namespace xlate

#define XLATE_EMU_SYNC_SHUFFLE(name, Lane)                                                                       \
  template <class T>                                                                                             \
  xlate::emu::Shuffled<T> __##name##_sync(xlate::emu::Mask mask, T value, Lane operand, int width = warpSize) {  \
    return xlate::emu::shuffle<xlate::emu::Shuffled<T>>(mask.awaited, value,                                     \
                                                        xlate::emu::source_##name(operand XL_OR(&31, ), width)); \
  }
XLATE_EMU_SHUFFLES(XLATE_EMU_SYNC_SHUFFLE)
inline xlate::emu::Lanes __activemask() { return __ballot(1); }
inline xlate::emu::Lanes __ballot_sync(xlate::emu::Mask mask, int predicate) {
  return xlate::emu::ballot(mask.awaited, predicate) & mask.bits;
}
inline int __any_sync(xlate::emu::Mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(xlate::emu::Mask mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

template <class T>
xlate::emu::Lanes __match_any_sync(xlate::emu::Mask mask, T value) {
  return xlate::emu::warp_operation(xlate::emu::WarpOp::match, mask.awaited, xlate::bits_as<uint64_t>(value)) &
         mask.bits;
}
template <class T>
xlate::emu::Lanes __match_all_sync(xlate::emu::Mask mask, T value, int *all_equal) {
  const xlate::emu::Lanes present = __ballot_sync(mask, 1);
  *all_equal = __match_any_sync(mask, value) == present;
  return *all_equal ? mask.bits : 0;
}

#endif

#ifndef XLATE_EMU_HIP
inline void __syncwarp(unsigned mask = ~0u) { xlate::emu::warp_operation(xlate::emu::WarpOp::sync, mask); }
inline int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}
#include "../../support/common/warp_reduce.h"
#endif

#endif  // XLATE_EMU_WARP_H
