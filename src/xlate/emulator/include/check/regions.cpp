#include "regions.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <vector>

#include "../runtime/internal.h"
#include "log.h"
#include "order.h"

namespace xlate::emu::check {

uintptr_t arena_begin, arena_bytes;
bool watched_pages[1 << 20];

namespace {

constexpr size_t page = 4096, huge_page = 2 << 20, max_freed = 1 << 16, max_filled = 256 << 20;

uintptr_t rounded_up(uintptr_t value, uintptr_t unit) { return (value + unit - 1) & -unit; }

void *reserve(size_t bytes) {
  void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

size_t cell_count(size_t capacity, unsigned shift) { return ((capacity - 1) >> shift) + 1; }

Stamp *new_cells(size_t count) {
  const size_t bytes = count * sizeof(Stamp);
  void *cells = bytes < huge_page ? std::calloc(bytes, 1) : reserve(bytes);
  if (!cells) fatal("there is no memory for %zu MiB of the checker's notes", bytes >> 20);
  if (bytes >= huge_page) madvise(cells, bytes, MADV_HUGEPAGE);
  return static_cast<Stamp *>(cells);
}

struct Regions {
  std::map<uintptr_t, Region *> by_address;
  std::deque<uintptr_t> freed;
  // Sites point to regions, so a region is used again and never deleted.
  std::deque<Region *> spare;
  uintptr_t cursor = 0;
};

Regions &regions() {
  static Regions *instance = new Regions;
  return *instance;
}

void drop_stamps(Region &region) {
  for (Track *track : {&region.writes, &region.reads, &region.strong_writes, &region.other_reads})
    track->clear(region.capacity);
  region.limit = 0, region.is_plain = false;
}

auto erase(std::map<uintptr_t, Region *>::iterator place) {
  drop_stamps(*place->second);
  regions().spare.push_back(place->second);
  return regions().by_address.erase(place);
}

// The first region that ends after an address.
auto first_after(uintptr_t address) {
  auto place = regions().by_address.upper_bound(address);
  if (place == regions().by_address.begin()) return place;
  const Region &before = *std::prev(place)->second;
  return address < before.begin + before.capacity ? std::prev(place) : place;
}

Region &add(uintptr_t address, size_t bytes, Space space) {
  auto &spare = regions().spare;
  Region &region = spare.empty() ? *new Region : *spare.back();
  if (!spare.empty()) spare.pop_back();
  region = {};
  region.begin = address, region.limit = region.capacity = bytes, region.space = space;
  region.is_shared = space == Space::shared;
  if (!is_in_arena(address))
    for (uintptr_t at = address / page; at <= (address + bytes - 1) / page; ++at) watched_pages[at & 0xfffff] = true;
  return *(regions().by_address[address] = &region);
}

void reserve_arena() {
  for (size_t bytes = size_t(4) << 40; bytes >= total_memory; bytes /= 2)
    if (void *memory = reserve(bytes)) {
      madvise(memory, bytes, MADV_DONTDUMP);
      regions().cursor = arena_begin = reinterpret_cast<uintptr_t>(memory), arena_bytes = bytes;
      return;
    }
  fatal("the checker cannot reserve %zu GiB of address space", total_memory >> 30);
}

// The start of unused room with a `gap` on each side.
uintptr_t find_room(size_t bytes, size_t gap) {
  if (!arena_bytes) reserve_arena();
  uintptr_t &cursor = regions().cursor;
  for (int rounds = 0; rounds < 2;) {
    const uintptr_t start = rounded_up(cursor + gap, std::min(gap, page)), stop = start + bytes + gap;
    const auto next = first_after(cursor);
    if (!is_in_arena(stop))
      cursor = arena_begin, ++rounds;
    else if (next == regions().by_address.end() || next->first >= stop)
      return cursor = stop, start;
    else if (next->second->is_freed)
      erase(next);
    else
      cursor = next->first + next->second->capacity + gap;
  }
  fatal("the checker's address space is used up");
}

thread_local Region *dynamic_shared;
thread_local std::vector<Region *> *dirty;

}  // namespace

void Track::refine(size_t edges, size_t capacity) {
  Track finer{nullptr, unsigned(__builtin_ctzll(edges | size_t(1) << shift))};
  const size_t count = cell_count(capacity, finer.shift), parts = size_t(1) << (shift - finer.shift);
  finer.cells = new_cells(count);
  for (size_t old = 0; cells && old * parts < count; ++old)
    if (cells[old]) std::fill_n(finer.cells + old * parts, std::min(parts, count - old * parts), cells[old]);
  clear(capacity);
  *this = finer;
}

void Track::clear(size_t capacity) {
  const size_t bytes = cells ? cell_count(capacity, shift) * sizeof(Stamp) : 0;
  bytes < huge_page ? std::free(cells) : void(munmap(cells, bytes));
  *this = {};
}

Region *region_at(uintptr_t address) {
  const auto &all = regions().by_address;
  const auto next = first_after(address);
  if (next != all.end() && next->first <= address) return next->second;
  if (!is_in_arena(address)) return nullptr;
  Region *after = next != all.end() && is_in_arena(next->first) ? next->second : nullptr;
  Region *before = next != all.begin() && is_in_arena(std::prev(next)->first) ? std::prev(next)->second : nullptr;
  if (!before || !after) return before ? before : after;
  return address - before->begin - before->capacity < after->begin - address ? before : after;
}

Region &allocate_region(size_t bytes, Space space, SiteId site) {
  const size_t gap = space == Space::heap ? 256 : std::clamp<size_t>(bytes, 256 << 10, 64 << 20);
  Region &region = add(find_room(bytes, gap), bytes, space);
  region.allocated_at = site;
  if (bytes > max_filled && space == Space::device)
    region.fresh = 0;
  else if (space != Space::pinned)
    std::memset(reinterpret_cast<void *>(region.begin), fresh_byte, bytes);
  return region;
}

void release_region(Region &region, SiteId site) {
  drop_stamps(region);
  region.is_freed = true, region.freed_at = site;
  const uintptr_t first = rounded_up(region.begin, page), end = region.begin + region.capacity;
  const uintptr_t stop = region.space == Space::heap ? end & -page : rounded_up(end, page);
  if (first < stop) madvise(reinterpret_cast<void *>(first), stop - first, MADV_DONTNEED);
  auto &freed = regions().freed;
  freed.push_back(region.begin);
  if (freed.size() <= max_freed) return;
  const auto oldest = regions().by_address.find(freed.front());
  if (oldest != regions().by_address.end() && oldest->second->is_freed) erase(oldest);
  freed.pop_front();
}

void forget_pageable(uintptr_t address, size_t bytes) {
  for (auto at = first_after(address); at != regions().by_address.end() && at->first < address + bytes;)
    at = at->second->space == Space::pageable ? erase(at) : std::next(at);
}

Region &watch_pageable(uintptr_t address, size_t bytes) {
  forget_pageable(address, bytes);
  const auto next = first_after(address);
  const bool is_cut_short = next != regions().by_address.end() && next->first < address + bytes;
  return add(address, is_cut_short ? next->first - address : bytes, Space::pageable);
}

void mark_dirty(Region &shared) { shared.is_dirty = true, dirty->push_back(&shared); }

void renew_shared_memory() {
  if (!dirty) dirty = new std::vector<Region *>;
  for (Region *region : *dirty) {
    std::memset(reinterpret_cast<void *>(region->begin), fresh_byte, region->limit);
    region->is_dirty = region->is_plain = false;
  }
  dirty->clear();
  if (dynamic_shared) dynamic_shared->limit = dynamic_shared_bytes();
}

void *allocate(size_t bytes, Memory kind) {
  const Guard guard;
  const Space space = kind == Memory::device ? Space::device : kind == Memory::host ? Space::pinned : Space::managed;
  return reinterpret_cast<void *>(allocate_region(bytes, space, site_here()).begin);
}

void set_pinned(void *pointer, size_t bytes) {
  const Guard guard;
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
  if (!pointer || is_in_arena(address)) return;
  forget_pageable(address, bytes);
  const auto next = first_after(address);
  const bool is_last = next == regions().by_address.end();
  if (bytes && (is_last || next->first >= address + bytes))
    add(address, bytes, Space::pinned).allocated_at = site_here();
  else if (!bytes && !is_last && next->first == address && next->second->space == Space::pinned)
    erase(next);
}

bool is_host_memory(const void *pointer) {
  const Guard guard;
  const Region *region = region_at(reinterpret_cast<uintptr_t>(pointer));
  return !region || region->is_on_host();
}

bool is_pageable(const void *pointer) {
  const Guard guard;
  const Region *region = region_at(reinterpret_cast<uintptr_t>(pointer));
  return !region || region->space == Space::pageable;
}

bool add_symbol(const volatile void *address, size_t bytes, const char *name, bool is_managed) {
  const Guard guard;
  const uintptr_t begin = reinterpret_cast<uintptr_t>(address);
  if (bytes && !region_at(begin)) add(begin, bytes, is_managed ? Space::managed_symbol : Space::symbol).name = name;
  return true;
}

void *shared_memory(size_t bytes, const char *name) {
  const Guard guard;
  if (!name && dynamic_shared) return reinterpret_cast<void *>(dynamic_shared->begin);
  Region &region = allocate_region(name ? std::max<size_t>(bytes, 1) : max_shared_bytes, Space::shared, 0);
  if (name)
    region.name = name;
  else
    dynamic_shared = &region, region.limit = dynamic_shared_bytes();
  return reinterpret_cast<void *>(region.begin);
}

}  // namespace xlate::emu::check
