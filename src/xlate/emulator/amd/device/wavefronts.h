// What the lanes of a wavefront do together.
#ifndef XLATE_EMU_AMD_DEVICE_WAVEFRONTS_H
#define XLATE_EMU_AMD_DEVICE_WAVEFRONTS_H

#include <new>

#include "../runtime/dispatch.h"

namespace xlate::emu::amd {

#define XLATE_INLINED __attribute__((always_inline)) inline

XLATE_INLINED void meet(WarpOp operation, uint64_t value = 0) { hand_over(arrive_in_lockstep(operation, value)); }

// ---- The places of lanes, which convergence.py keeps ----

XLATE_DEFINE(Scope *, caller_scope, "scope.caller", ()) { return innermost; }
XLATE_DEFINE(void, open_scope, "scope.open", (void *memory, Scope *outer)) { innermost = outer, new (memory) Scope; }
XLATE_DEFINE(void, next_iteration, "scope.iterate", (Scope * loop)) { ++loop->iteration; }
XLATE_DEFINE(void, mark, "scope.mark", (Scope * scope, unsigned at)) { scope->statement = at, innermost = scope; }
// In a loop that may be waiting for another wavefront.
XLATE_DEFINE(void, pause, "scope.pause", (Scope * loop)) {
  if (loop->iteration % 64 == 0) meet(WarpOp::pause);
}

// ---- Lanes ----

XLATE_DEFINE(unsigned, width, "amdgcn.wavefrontsize", ()) { return dispatch->kernel->lanes; }
inline unsigned lane() {
  return (thread_index.x + block_size.x * (thread_index.y + block_size.y * thread_index.z)) & (width() - 1);
}
inline uint64_t lanes_below() { return (uint64_t(1) << lane()) - 1; }

XLATE_DEFINE(unsigned, count_low, "amdgcn.mbcnt.lo", (unsigned mask, unsigned base)) {
  return base + __builtin_popcount(mask & unsigned(lanes_below()));
}
XLATE_DEFINE(unsigned, count_high, "amdgcn.mbcnt.hi", (unsigned mask, unsigned base)) {
  return base + __builtin_popcount(mask & unsigned(lanes_below() >> 32));
}
XLATE_DEFINE(bool, own_bit, "amdgcn.inverse.ballot.any", (uint64_t mask)) { return mask >> lane() & 1; }

// ---- Meetings ----

XLATE_DEFINE(void, block_barrier, "amdgcn.s.barrier", ()) { meet(WarpOp::barrier); }
XLATE_DEFINE(void, wave_barrier, "amdgcn.wave.barrier", ()) { meet(WarpOp::step); }

XLATE_DEFINE(uint64_t, ballot, "amdgcn.ballot.any", (bool vote)) {
  return meet(WarpOp::exchange, vote), exchanged.votes;
}

constexpr unsigned no_lane = 64;

// The value of lane `source`, or `otherwise` if that lane is not active.
XLATE_INLINED uint64_t from_lane(uint64_t value, unsigned source, uint64_t otherwise = 0) {
  meet(WarpOp::exchange, value);
  return source < no_lane && exchanged.lanes >> source & 1 ? exchanged.values[source] : otherwise;
}

XLATE_DEFINE(uint64_t, read_first_lane, "amdgcn.readfirstlane.any", (uint64_t value)) {
  return meet(WarpOp::exchange, value), exchanged.values[__builtin_ctzll(exchanged.lanes)];
}
XLATE_DEFINE(uint64_t, read_lane, "amdgcn.readlane.any", (uint64_t value, unsigned source)) {
  return from_lane(value, source & (width() - 1));
}
XLATE_DEFINE(uint64_t, write_lane, "amdgcn.writelane.any", (uint64_t value, unsigned target, uint64_t old)) {
  return lane() == (target & (width() - 1)) ? value : old;
}

XLATE_DEFINE(unsigned, pull, "amdgcn.ds.bpermute", (unsigned address, unsigned value)) {
  return from_lane(value, address / 4 & (width() - 1));
}
// Of several lanes that send to one, the highest wins.
XLATE_DEFINE(unsigned, push, "amdgcn.ds.permute", (unsigned address, unsigned value)) {
  meet(WarpOp::exchange, uint64_t(address / 4 & (width() - 1)) << 32 | value);
  for (unsigned source = width(); source-- > 0;)
    if (exchanged.lanes >> source & 1 && exchanged.values[source] >> 32 == lane()) return exchanged.values[source];
  return 0;
}

inline unsigned in_quad(unsigned own, unsigned pattern) { return (own & ~3u) | (pattern >> 2 * (own & 3) & 3); }

XLATE_DEFINE(unsigned, swizzle, "amdgcn.ds.swizzle", (unsigned value, unsigned pattern)) {
  const unsigned own = lane(), low = pattern & 31, middle = pattern >> 5 & 31, high = pattern >> 10 & 31;
  if (pattern >= 0xe000) lacks("llvm.amdgcn.ds.swizzle in FFT mode");
  const unsigned rotated = (own & low) | ((pattern & 0x400 ? own - middle : own + middle) & ~low);
  const unsigned source = pattern >= 0xc000   ? rotated
                          : pattern >= 0x8000 ? in_quad(own, pattern)
                                              : ((own & low) | middle) ^ high;
  return from_lane(value, (own & 32) | (source & 31));
}

// A row has 16 lanes.
inline unsigned source_of_dpp(unsigned own, unsigned control) {
  const unsigned row = own & ~15u, column = own & 15, count = control & 15;
  if (control < 0x100) return in_quad(own, control);
  switch (control & ~15u) {
    case 0x100:  // row_shl
      return column + count < 16 ? own + count : no_lane;
    case 0x110:  // row_shr
      return column >= count ? own - count : no_lane;
    case 0x120:  // row_ror
      return row | ((own - count) & 15);
    case 0x150:  // row_share, or row_newbcast
      return row | count;
    case 0x160:  // row_xmask
      return own ^ count;
  }
  switch (control) {
    case 0x130:  // wave_shl
      return own + 1;
    case 0x134:  // wave_rol
      return (own + 1) & 63;
    case 0x138:  // wave_shr
      return own - 1;
    case 0x13c:  // wave_ror
      return (own - 1) & 63;
    case 0x140:  // row_mirror
      return own ^ 15;
    case 0x141:  // row_half_mirror
      return own ^ 7;
    case 0x142:  // row_bcast:15
      return row - 1;
    case 0x143:  // row_bcast:31
      return own > 31 ? 31 : no_lane;
  }
  lacks("llvm.amdgcn.update.dpp with this control");
}

XLATE_INLINED uint64_t dpp(uint64_t old, uint64_t value, unsigned control, unsigned rows, unsigned banks, bool zeroes) {
  const unsigned own = lane();
  const uint64_t moved = from_lane(value, source_of_dpp(own, control), zeroes ? 0 : old);
  return rows >> own / 16 & banks >> own / 4 % 4 & 1 ? moved : old;
}
XLATE_DEFINE(uint64_t, update_dpp, "amdgcn.update.dpp.any",
             (uint64_t old, uint64_t value, unsigned control, unsigned rows, unsigned banks, bool zeroes)) {
  return dpp(old, value, control, rows, banks, zeroes);
}
XLATE_DEFINE(uint64_t, move_dpp, "amdgcn.mov.dpp.any",
             (uint64_t value, unsigned control, unsigned rows, unsigned banks, bool zeroes)) {
  return dpp(value, value, control, rows, banks, zeroes);
}
XLATE_DEFINE(uint64_t, move_dpp8, "amdgcn.mov.dpp8.any", (uint64_t value, unsigned choices)) {
  return from_lane(value, (lane() & ~7u) | (choices >> 3 * (lane() & 7) & 7));
}

// Each lane of a row has four bits of `low` and `high`, which choose a lane of its own row, or of the one beside it.
#define XLATE_PERMUTE_ROWS(name, other_row)                                                      \
  XLATE_DEFINE(uint64_t, name, "amdgcn." #name ".any",                                           \
               (uint64_t old, uint64_t value, unsigned low, unsigned high, bool, bool zeroes)) { \
    const unsigned own = lane(), chosen = (uint64_t(high) << 32 | low) >> 4 * (own & 15) & 15;   \
    return from_lane(value, ((own & ~15u) ^ other_row) | chosen, zeroes ? 0 : old);              \
  }
XLATE_PERMUTE_ROWS(permlane16, 0)
XLATE_PERMUTE_ROWS(permlanex16, 16)

}  // namespace xlate::emu::amd

#endif  // XLATE_EMU_AMD_DEVICE_WAVEFRONTS_H
