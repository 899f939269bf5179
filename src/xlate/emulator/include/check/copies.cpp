// Copies, fills and frees: those of the runtime, and those of the C library that the program calls.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

#include "accesses.h"
#include "order.h"

namespace xlate::emu::check {
namespace {

constexpr Access moving = {true, false, 0, true};

uintptr_t address_of(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// The runtime's calls may touch any memory. Returns the region, if the access is within one.
Region *check_for_runtime(const void *pointer, size_t bytes, Access access, SiteId site) {
  const uintptr_t address = address_of(pointer);
  Region *const region = check_bounds(address, bytes, acting(access.writes ? "write" : "read", site), site);
  if (region) check_order(*region, address - region->begin, bytes, access, site);
  return region;
}

SiteId site_of_work() { return work_at(running.own)->site; }

// The ranges of a source that were never written, from its start.
using Gaps = std::vector<std::pair<size_t, size_t>>;
Gaps unwritten_parts(const void *pointer, size_t bytes) {
  Gaps gaps;
  const Region *const region = may_be_watched(address_of(pointer)) ? region_at(address_of(pointer)) : nullptr;
  if (!region || !region->holds(address_of(pointer), bytes)) return gaps;
  if (region->starts_written() && !region->has_gaps) return gaps;
  const size_t first = address_of(pointer) - region->begin, stop = first + bytes;
  const unsigned shift = std::min(region->writes.shift, region->strong_writes.shift);
  const Stamp *const cells = region->writes.cells, valid = running.valid[region->is_shared];
  for (size_t at = first, next; at < stop; at = next) {
    next = std::min(((at >> shift) + 1) << shift, stop);
    const Stamp cell = cells ? cells[at >> region->writes.shift] : 0;
    if (cell >= valid && !(cell & copies_nothing)) continue;
    if (!is_unwritten(*region, at, next - at)) {
      // Writes that were not seen may have changed a part of the granule.
      next = std::min(next, (at | 3) + 1);
      if (!is_unwritten(*region, at, next - at)) continue;
    }
    if (gaps.empty() || gaps.back().second != at - first) gaps.push_back({at - first, 0});
    gaps.back().second = next - first;
  }
  return gaps;
}

// After a copy, whose writes have been recorded, its target has the source's gaps.
void carry_over(const Gaps &gaps, void *to, size_t bytes) {
  if (gaps.empty()) return;
  Region *region = region_at(address_of(to));
  if (!region || (region->space == Space::pageable && !region->holds(address_of(to), bytes)))
    region = is_in_arena(address_of(to)) ? nullptr : &watch_pageable(address_of(to), bytes);
  if (!region || !region->holds(address_of(to), bytes)) return;
  const size_t start = address_of(to) - region->begin;
  region->has_gaps = true;
  for (const auto &[first, stop] : gaps) {
    std::memset(static_cast<char *>(to) + first, region->fresh, stop - first);
    for (Stamp &cell : region->writes.exactly(start + first, stop - first, region->capacity))
      cell = std::max(cell, long_ago) | copies_nothing;
  }
}

// The stamps of pageable memory say only whether it was written.
bool is_overwritten_pageable(void *to, size_t bytes) {
  Region *const region = region_at(address_of(to));
  if (region && region->space != Space::pageable) return false;
  if (!region || !region->holds(address_of(to), bytes) || bytes == region->limit)
    return forget_pageable(address_of(to), bytes), true;
  for (Stamp &cell : region->writes.exactly(address_of(to) - region->begin, bytes, region->capacity)) cell = 0;
  return true;
}

void check_target(void *to, size_t bytes, SiteId site) {
  if (!is_overwritten_pageable(to, bytes)) check_for_runtime(to, bytes, writing, site);
}

void *move_for_program(void *to, const void *from, size_t bytes, uintptr_t instruction) {
  if (!bytes || (!on_device && !may_be_watched(address_of(to)) && !may_be_watched(address_of(from))))
    return std::memmove(to, from, bytes);
  const Guard guard;
  const SiteId site = site_at(instruction);
  check_access(address_of(from), bytes, moving, site);
  const Gaps gaps = on_device && is_pageable(to) ? Gaps() : unwritten_parts(from, bytes);
  // Each side has a site of its own, to remember its region in.
  if (on_device || !is_overwritten_pageable(to, bytes))
    check_access(address_of(to), bytes, writing, site_at(instruction + 1));
  std::memmove(to, from, bytes);
  settle_write();
  carry_over(gaps, to, bytes);
  return to;
}

void check_program_fill(void *to, size_t bytes, uintptr_t instruction) {
  if (!bytes || (!on_device && !may_be_watched(address_of(to)) && !may_be_watched(address_of(to) + bytes - 1))) return;
  const Guard guard;
  if (on_device || !is_overwritten_pageable(to, bytes))
    check_access(address_of(to), bytes, writing, site_at(instruction));
}

void *allocate_in_kernel(size_t bytes) {
  if (bytes > total_memory) return nullptr;
  return reinterpret_cast<void *>(allocate_region(std::max<size_t>(bytes, 1), Space::heap, site_here()).begin);
}

// Whether `free` or `delete` got a pointer that the C library knows nothing of. It is then dealt with.
bool is_freed_here(void *pointer) {
  if (!pointer || (!on_device && !is_in_arena(address_of(pointer)))) return false;
  const Guard guard;
  Region *const region = region_at(address_of(pointer));
  if (on_device && region && region->space == Space::heap && region->begin == address_of(pointer) && !region->is_freed)
    settle_write(), release_region(*region, site_here());
  else
    report_bad_free(pointer);
  return true;
}

}  // namespace

void copy(void *to, const void *from, size_t bytes) {
  if (!bytes) return;
  const SiteId site = site_of_work();
  if (!is_pageable(from)) check_for_runtime(from, bytes, moving, site);
  const Gaps gaps = unwritten_parts(from, bytes);
  check_target(to, bytes, site);
  std::memmove(to, from, bytes);
  settle_write();
  carry_over(gaps, to, bytes);
}

void begin_fill(void *to, size_t bytes) {
  if (bytes) check_target(to, bytes, site_of_work());
}

void release(void *pointer) {
  const Guard guard;
  Region &region = *region_at(address_of(pointer));
  const SiteId site = site_here();
  // Only a free in a stream can be too early. It is in conflict with the work of other streams, as a write would be.
  if (running.work != never) check_free(region, site);
  release_region(region, site);
}

void report_bad_free(void *pointer) {
  const Guard guard;
  const Region *region = region_at(address_of(pointer));
  if (region && region->space == Space::pageable) region = nullptr;
  const char *const detail = !region                                ? "unknown"
                             : region->begin != address_of(pointer) ? "inside"
                             : region->is_freed                     ? "twice"
                                                                    : "other-call";
  report({"bad-free", detail, acting("free"), {}, region, address_of(pointer)});
}

void report_overrun(const void *start, size_t bytes, bool writes) {
  const Guard guard;
  const Region *const region = region_at(address_of(start));
  report({"out-of-bounds", "refused", acting(writes ? "write" : "read"), {}, region, address_of(start), bytes});
}

}  // namespace xlate::emu::check

// In the program's objects these take the place of the C library's functions: xlate.emulator.instrumentation renames
// them there. They are weak, since a program may define `operator new` itself.
using namespace xlate::emu;
#define XLATE_REPLACES(Result, name) extern "C" __attribute__((weak)) Result xlate_check_##name
#define XLATE_CALLER reinterpret_cast<uintptr_t>(__builtin_return_address(0))

XLATE_REPLACES(void *, memcpy)(void *to, const void *from, size_t bytes) {
  return check::move_for_program(to, from, bytes, XLATE_CALLER);
}
XLATE_REPLACES(void *, memmove)(void *to, const void *from, size_t bytes) {
  return check::move_for_program(to, from, bytes, XLATE_CALLER);
}
XLATE_REPLACES(void *, memset)(void *to, int value, size_t bytes) {
  return check::check_program_fill(to, bytes, XLATE_CALLER), std::memset(to, value, bytes);
}
XLATE_REPLACES(size_t, fread)(void *to, size_t size, size_t count, FILE *file) {
  const size_t items = std::fread(to, size, count, file);
  return check::check_program_fill(to, items * size, XLATE_CALLER), items;
}
XLATE_REPLACES(void *, malloc)(size_t bytes) {
  return on_device ? check::allocate_in_kernel(bytes) : std::malloc(bytes);
}
XLATE_REPLACES(void, free)(void *pointer) {
  if (!check::is_freed_here(pointer)) std::free(pointer);
}
#define XLATE_NEW(name, function)                                            \
  XLATE_REPLACES(void *, name)(size_t bytes) {                               \
    return on_device ? check::allocate_in_kernel(bytes) : ::function(bytes); \
  }
#define XLATE_DELETE(name, function)                         \
  XLATE_REPLACES(void, name)(void *pointer) {                \
    if (!check::is_freed_here(pointer)) ::function(pointer); \
  }
// clang-format off
XLATE_NEW(_Znwm, operator new) XLATE_NEW(_Znam, operator new[])
XLATE_DELETE(_ZdlPv, operator delete) XLATE_DELETE(_ZdlPvm, operator delete)
XLATE_DELETE(_ZdaPv, operator delete[]) XLATE_DELETE(_ZdaPvm, operator delete[])
    // clang-format on
