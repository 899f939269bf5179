// The memory that is watched, with the stamps of its latest accesses.
#ifndef XLATE_EMU_CHECK_REGIONS_H
#define XLATE_EMU_CHECK_REGIONS_H

#include "stamps.h"

#pragma GCC visibility push(hidden)
namespace xlate::emu::check {

// A stamp for each granule of a region. Granules start large, and shrink to fit the accesses that are recorded.
struct Track {
  Stamp *cells = nullptr;
  unsigned shift = 12;

  struct Span {
    Stamp *first, *stop;
    Stamp *begin() const { return first; }
    Stamp *end() const { return stop; }
  };
  // The cells that some bytes touch.
  Span over(size_t offset, size_t bytes) const {
    return cells ? Span{cells + (offset >> shift), cells + ((offset + bytes - 1) >> shift) + 1} : Span{};
  }
  // The same, after making sure that they stand for no other bytes.
  Span exactly(size_t offset, size_t bytes, size_t capacity) {
    const size_t edges = offset | (offset + bytes == capacity ? 0 : bytes);
    if (!cells || edges & ((size_t(1) << shift) - 1)) refine(edges, capacity);
    return over(offset, bytes);
  }
  void refine(size_t edges, size_t capacity);
  void clear(size_t capacity);
};

enum class Space : uint8_t {
  ignored,  // stacks, arguments, constants and the emulator's own variables
  device,
  heap,  // from `malloc` in a kernel
  shared,
  symbol,
  managed_symbol,
  managed,
  pinned,
  pageable,  // watched only where a copy has brought memory that was never written
};

// Unwritten memory holds this, so that a write by code which is not instrumented, such as `sincosf`, shows too.
constexpr unsigned char fresh_byte = 0xa5;

struct Region {
  uintptr_t begin = 0;
  size_t limit = 0;  // the bytes that may be accessed: none once it is freed
  Space space = Space::ignored;
  bool is_shared = false, is_freed = false;
  bool is_plain = false;             // whether `writes` and `reads` exist, and are all that a kernel's access needs
  bool has_gaps = false;             // whether a copy has ever brought memory that was never written
  bool is_dirty = false;             // whether the running block has used this shared memory
  unsigned char fresh = fresh_byte;  // 0 in device memory that is too large to fill
  Track writes, reads;
  Track strong_writes;
  Track other_reads;  // those that a read in an unordered stream has taken the place of
  size_t capacity = 0;
  const char *name = "";
  SiteId allocated_at = 0, freed_at = 0;

  bool holds(uintptr_t address, size_t bytes) const {
    return address - begin < limit && bytes <= limit - (address - begin);
  }
  bool is_on_host() const { return space == Space::pinned || space == Space::pageable; }
  // Whether it has contents before anything writes to it, or may get them unseen.
  bool starts_written() const { return is_on_host() || space == Space::symbol || space == Space::managed_symbol; }
};

// The lowering aligns symbols to this, so that an access past the end of one is in no other.
constexpr size_t symbol_spacing = 32768;

// All allocations are in one range, far apart, and an address is used again only when that range is used up.
extern uintptr_t arena_begin, arena_bytes;
// By a hash of the page, whether a region outside the arena may be there.
extern bool watched_pages[1 << 20];
inline bool is_in_arena(uintptr_t address) { return address - arena_begin < arena_bytes; }
inline bool may_be_watched(uintptr_t address) { return is_in_arena(address) || watched_pages[address >> 12 & 0xfffff]; }

// The region that an address is in or, within the arena, nearest to. It may be freed.
Region *region_at(uintptr_t address);
Region &allocate_region(size_t bytes, Space space, SiteId site);
void release_region(Region &region, SiteId site);
Region &watch_pageable(uintptr_t address, size_t bytes);
void forget_pageable(uintptr_t address, size_t bytes);
void mark_dirty(Region &shared);
// For a block that starts: shared memory is fresh again, and the dynamic one is as large as the launch says.
void renew_shared_memory();

}  // namespace xlate::emu::check
#pragma GCC visibility pop

#endif  // XLATE_EMU_CHECK_REGIONS_H
