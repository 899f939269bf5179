// One access of memory. What is inline here settles the common one: plain, in bounds, and surely ordered.
#ifndef XLATE_EMU_CHECK_ACCESSES_H
#define XLATE_EMU_CHECK_ACCESSES_H

#include "log.h"

#pragma GCC visibility push(hidden)
namespace xlate::emu::check {

struct Access {
  bool reads, writes;
  uint8_t flags = 0;  // those of a stamp
  // A copy moves bytes whether they were written or not.
  bool only_moves = false;
};
constexpr Access reading = {true, false}, writing = {false, true};

// For an access of the program's code, before it happens.
void check_access(uintptr_t address, size_t bytes, Access access, SiteId site);
// The same with the site of an instruction, which takes a guard only where the memory is watched.
void check_instruction(uintptr_t address, size_t bytes, Access access, uintptr_t instruction);
// For any access. Returns the region if the access is within one that is watched.
Region *check_bounds(uintptr_t address, size_t bytes, const Party &party, SiteId site);
void check_order(Region &region, size_t offset, size_t bytes, Access access, SiteId site);
void check_free(const Region &region, SiteId site);
bool is_unwritten(const Region &region, size_t offset, size_t bytes);

// A write that races with another is judged when its value is there.
extern bool has_unsettled_write;
void judge_write();
inline void settle_write() {
  if (__builtin_expect(has_unsettled_write, false)) judge_write();
}

// The last few plain reads, by their address.
struct RecentRead {
  uintptr_t address;
  Stamp stamp;
};
extern RecentRead recent_reads[16];
inline RecentRead &recent_read(uintptr_t address) { return recent_reads[address >> 2 & 15]; }

// False if the access needs `check_instruction`.
template <size_t Bytes, bool Writes>
__attribute__((always_inline)) inline bool is_settled_quickly(uintptr_t address, uintptr_t instruction) {
  if (!on_device && !may_be_watched(address)) return true;
  SiteId id = home_of(instruction);
  if (sites[id].key != instruction && sites[id = (id + 1) % site_count].key != instruction) return false;
  const Region &region = *sites[id].region;
  const size_t offset = address - region.begin;
  if (offset >= region.limit) return false;
  if (region.space == Space::ignored) return true;
  // Pinned memory is the host's own while no work is under way, unless a copy has left gaps in it.
  if (!on_device)
    return region.space == Space::pinned && !region.has_gaps && running.settled[0] == never &&
           offset + Bytes <= region.limit;
  constexpr unsigned shift = __builtin_ctzll(Bytes);
  const Track &own = Writes ? region.writes : region.reads, &other = Writes ? region.reads : region.writes;
  if (!region.is_plain || own.shift != shift || other.shift < shift || offset % Bytes || offset + Bytes > region.limit)
    return false;
  const bool shared = region.is_shared;
  const Stamp stamp = running.own | Stamp(id) << site_shift, opposed = other.cells[offset >> other.shift];
  Stamp &cell = own.cells[offset >> shift];
  if (!is_surely_ordered(opposed, shared)) return false;
  if (Writes) {
    if (has_unsettled_write || !is_surely_ordered(cell, shared)) return false;
    return cell = stamp, true;
  }
  if (opposed & copies_nothing || (opposed < running.valid[shared] && !region.starts_written())) return false;
  recent_read(address) = {address, stamp};
  // Of two reads in no order the first is kept. A later write is least likely to come after that one.
  if (is_surely_ordered(cell, shared)) return cell = stamp, true;
  return cell >= running.unordered && !(cell & strong);
}

}  // namespace xlate::emu::check
#pragma GCC visibility pop

#endif  // XLATE_EMU_CHECK_ACCESSES_H
