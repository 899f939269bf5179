// Who made an access, where and when, in one word; and whether that was before what is running now.
//
// One thing runs at a time, and a counter ticks at each start of work and at each synchronisation. So a time names the
// piece of work and the block that ran then, and happens-before comes down to comparisons of times.
#ifndef XLATE_EMU_CHECK_STAMPS_H
#define XLATE_EMU_CHECK_STAMPS_H

#include "../runtime/checks.h"

#pragma GCC visibility push(hidden)
namespace xlate::emu::check {

// From the top: 34 bits of time, 10 of the thread's rank, 17 of the site, and 3 flags. A time is a stamp too.
using Stamp = uint64_t;
using SiteId = uint32_t;
constexpr unsigned site_bits = 17, site_shift = 3, rank_shift = site_shift + site_bits;
constexpr Stamp one_tick = Stamp(1) << 30, rank_field = one_tick - (Stamp(1) << rank_shift), never = ~Stamp(0);
// Before all work.
constexpr Stamp long_ago = one_tick;

// An atomic or volatile access. Two of them do not race.
constexpr Stamp strong = 1;
constexpr Stamp is_volatile = 2;
// On a strong write: it follows a fence. On a plain one: it copied memory that was never written.
constexpr Stamp releases = 4, copies_nothing = 4;

inline unsigned rank_of(Stamp stamp) { return (stamp & rank_field) >> rank_shift; }
inline SiteId site_of(Stamp stamp) { return stamp >> site_shift & ((1u << site_bits) - 1); }
inline Stamp time_of(Stamp stamp) { return stamp & -one_tick; }

// What is running: a kernel's thread, other work of a stream, or the host. Arrays are for [other, shared] memory.
struct Running {
  Stamp own = 2 * one_tick;                // its time and rank
  Stamp settled[2] = {never, never};       // all that is older is ordered before it
  Stamp valid[2] = {long_ago, long_ago};   // what is older belongs to an earlier block
  Stamp work = never;                      // when its work began; never for the host
  Stamp stretch = never, barrier = never;  // since when its block has run alone, and has not met at a barrier
  Stamp unordered = never;                 // what is newer is not ordered before it, unless `is_surely_ordered`
  bool may_release = false;                // whether any thread of its kernel has passed a fence
};
extern Running running;

// Returns the new time. All stamps so far are older.
Stamp tick();

inline bool is_surely_ordered(Stamp earlier, bool shared) {
  return earlier < running.settled[shared] ||
         (earlier >= running.stretch && (earlier < running.barrier || !((earlier ^ running.own) & rank_field)));
}

}  // namespace xlate::emu::check
#pragma GCC visibility pop

#endif  // XLATE_EMU_CHECK_STAMPS_H
