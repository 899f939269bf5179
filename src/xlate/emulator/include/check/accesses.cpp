#include "accesses.h"

#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "order.h"

namespace xlate::emu::check {

bool has_unsettled_write;
RecentRead recent_reads[16];

namespace {

// A write that races with another, with all that it is in conflict with.
struct Unsettled {
  const void *address;
  std::vector<char> before;
  std::vector<Finding> findings;
};

Unsettled &unsettled() {
  static Unsettled *instance = new Unsettled;
  return *instance;
}

const char *action_of(Stamp flags, bool writes) {
  return (flags & (strong | is_volatile)) == strong && writes ? "atomic" : writes ? "write" : "read";
}

struct Segment {
  Region region;
  bool is_writable;
};

// The part of the program's own files that an address is in.
Segment *segment_at(uintptr_t address) {
  static auto &known = *new std::vector<Segment *>;
  const auto holds = [=](const Segment *segment) { return segment->region.holds(address, 1); };
  const auto add = [](dl_phdr_info *module, size_t, void *wanted) {
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto &header = module->dlpi_phdr[i];
      Segment segment = {{}, (header.p_flags & PF_W) != 0};
      segment.region.begin = module->dlpi_addr + header.p_vaddr, segment.region.limit = header.p_memsz;
      if (header.p_type == PT_LOAD && segment.region.holds(reinterpret_cast<uintptr_t>(wanted), 1))
        return known.push_back(new Segment(segment)), 1;
    }
    return 0;
  };
  const auto found = std::find_if(known.begin(), known.end(), holds);
  if (found != known.end()) return *found;
  return dl_iterate_phdr(add, reinterpret_cast<void *>(address)) ? known.back() : nullptr;
}

bool is_mapped(uintptr_t address) {
  unsigned char resident;
  return mincore(reinterpret_cast<void *>(address & -uintptr_t(4096)), 1, &resident) == 0;
}

// A kernel's access of memory that is not the device's.
void check_stray(uintptr_t address, size_t bytes, const Party &party, Site &site) {
  const Region &last = *site.region;
  const bool was_symbol = last.space == Space::symbol || last.space == Space::managed_symbol;
  if (was_symbol && address - last.begin + symbol_spacing / 2 < last.limit + symbol_spacing)
    return report({"out-of-bounds", "", party, {}, &last, address, bytes});
  if (Segment *segment = segment_at(address)) {
    // Symbols lie between the other variables, so those are looked up each time.
    if (!segment->is_writable) site.region = &segment->region;
    return;
  }
  const bool is_hosts = !is_in_arena(address) && is_mapped(address);
  report({is_hosts ? "host-memory-in-kernel" : "out-of-bounds", "", party, {}, nullptr, address, bytes});
}

bool is_only_devices(const Region &region) {
  return region.space == Space::device || region.space == Space::heap || region.space == Space::shared;
}

// The host has a copy of each symbol, with the value that it started with.
bool is_stale_on_host(const Region &symbol, size_t offset, size_t bytes) {
  for (const Track *track : {&symbol.writes, &symbol.strong_writes})
    for (const Stamp cell : track->over(offset, bytes))
      if (cell) return true;
  return false;
}

// The first access in a track that the running one is in no order with, and must be.
Stamp conflict_in(const Track &track, size_t offset, size_t bytes, Stamp flags, bool shared) {
  Stamp cleared = 0;
  for (const Stamp cell : track.over(offset, bytes)) {
    if (cell == cleared || cell & flags & strong || is_ordered(cell, shared)) {
      cleared = cell;
      continue;
    }
    // Code that uses volatile memory within a warp counts on its lanes keeping step.
    if (!((cell | flags) & is_volatile && cell >= running.work && distance_to(cell) == Distance::warp)) return cell;
  }
  return 0;
}

Finding conflict(const Party &party, Stamp earlier, bool wrote, const Region &region, size_t offset, size_t bytes) {
  static const char *const distances[] = {"warp", "block", "grid"};
  const bool is_race = earlier >= running.work;
  const char *const detail = is_race ? distances[int(distance_to(earlier))] : "";
  const Party other = {action_of(earlier, wrote), earlier};
  return {is_race ? "race" : "missing-sync", detail, party, other, &region, region.begin + offset, bytes};
}

void find_conflicts(const Region &region, size_t offset, size_t bytes, Access access, const Party &party) {
  bool is_deferred = false;
  const auto look_in = [&](const Track &track, bool wrote) {
    const Stamp earlier = conflict_in(track, offset, bytes, access.flags, region.is_shared);
    if (!earlier) return;
    const Finding finding = conflict(party, earlier, wrote, region, offset, bytes);
    is_deferred |= &track == &region.writes && !access.reads && running.work != never;
    is_deferred ? unsettled().findings.push_back(finding) : report(finding);
  };
  look_in(region.writes, true);
  if (!(access.flags & strong)) look_in(region.strong_writes, true);
  if (access.writes) look_in(region.reads, false), look_in(region.other_reads, false);
  if (is_deferred) {
    const char *const start = reinterpret_cast<const char *>(region.begin + offset);
    unsettled().address = start, unsettled().before.assign(start, start + bytes);
    has_unsettled_write = true;
  }
}

// Two volatile accesses do not race. But a value that passes between warps this way, with no fence, is seldom a flag.
void note_volatile_exchange(const Region &region, size_t offset, size_t bytes, const Party &party) {
  const Stamp earlier = *region.strong_writes.over(offset, bytes).first;
  if ((earlier & (is_volatile | releases)) != is_volatile || is_ordered(earlier, true)) return;
  Finding finding = conflict(party, earlier, true, region, offset, bytes);
  if (distance_to(earlier) != Distance::warp) finding.detail = "volatile", report(finding);
}

// Returns whether the access reads what a releasing write left.
bool take_in_flags(const Region &region, size_t offset, size_t bytes) {
  bool is_released = false;
  for (const Stamp cell : region.strong_writes.over(offset, bytes)) {
    if (!(cell & releases) || cell < running.valid[region.is_shared]) continue;
    if (cell < running.work)
      learn_of_work(cell);
    else if (on_device)
      acquire(cell), is_released = true;
  }
  return is_released;
}

void record_read(Region &region, size_t offset, size_t bytes, Stamp stamp) {
  const Track::Span span = region.reads.exactly(offset, bytes, region.capacity);
  for (Stamp &cell : span) {
    if (!is_ordered(cell, region.is_shared)) {
      if (cell >= running.work && (!(cell & strong) || stamp & strong)) continue;
      const size_t start = size_t(&cell - region.reads.cells) << region.reads.shift;
      const size_t length = std::min(size_t(1) << region.reads.shift, region.capacity - start);
      if (cell < running.work)
        for (Stamp &kept : region.other_reads.exactly(start, length, region.capacity)) kept = cell;
    }
    cell = stamp;
  }
}

void record_access(Region &region, size_t offset, size_t bytes, Access access, Stamp stamp) {
  // All work that is submitted later comes after the host's access.
  const bool is_hosts = running.work == never;
  if (!access.writes) {
    if (!is_hosts) record_read(region, offset, bytes, stamp);
  } else if (!is_hosts || !region.starts_written() || region.has_gaps) {
    Track &track = stamp & strong && !is_hosts ? region.strong_writes : region.writes;
    const Track::Span span = track.exactly(offset, bytes, region.capacity);
    std::fill(span.first, span.stop, is_hosts ? long_ago : stamp);
  }
  if (!on_device) return void(region.is_plain &= !region.other_reads.cells);
  if (region.is_shared && !region.is_dirty) mark_dirty(region);
  for (Track *track : {&region.writes, &region.reads})
    if (!track->cells) track->refine(0, region.capacity);
  region.is_plain = !region.strong_writes.cells && !region.other_reads.cells;
}

// The common atomic operation: on written memory, among others of its kind, and with no fence.
bool is_plain_atomic(Region &region, uintptr_t address, size_t bytes, SiteId site) {
  const size_t offset = address - region.begin;
  const Track &writes = region.writes, &reads = region.reads, &atomics = region.strong_writes;
  if (!region.holds(address, bytes) || (region.is_shared && !region.is_dirty) || !atomics.cells || !writes.cells ||
      !reads.cells || region.other_reads.cells || bytes != size_t(1) << atomics.shift ||
      std::min(writes.shift, reads.shift) < atomics.shift || offset & (bytes - 1) || has_unsettled_write ||
      running.may_release)
    return false;
  const Stamp written = writes.cells[offset >> writes.shift], valid = running.valid[region.is_shared];
  Stamp &cell = atomics.cells[offset >> atomics.shift];
  if (cell & releases || (cell < valid && (written < valid || written & copies_nothing)) ||
      !is_surely_ordered(written, region.is_shared) ||
      !is_surely_ordered(reads.cells[offset >> reads.shift], region.is_shared))
    return false;
  return cell = running.own | Stamp(site) << site_shift | strong, true;
}

}  // namespace

bool is_unwritten(const Region &region, size_t offset, size_t bytes) {
  const Stamp valid = running.valid[region.is_shared];
  for (const Stamp cell : region.strong_writes.over(offset, bytes))
    if (cell >= valid) return false;
  bool is_copy = false;
  for (const Stamp cell : region.writes.over(offset, bytes)) {
    if (cell >= valid ? !(cell & copies_nothing) : region.starts_written()) return false;
    is_copy |= cell >= valid;
  }
  if (!is_copy && region.starts_written()) return false;
  const auto *const start = reinterpret_cast<const unsigned char *>(region.begin + offset);
  return std::all_of(start, start + bytes, [&](unsigned char byte) { return byte == region.fresh; });
}

void judge_write() {
  Unsettled &write = unsettled();
  const bool is_same = std::memcmp(write.address, write.before.data(), write.before.size()) == 0;
  for (Finding &finding : write.findings) {
    if (is_same) finding.kind = "same-value";
    report(finding);
  }
  write.findings.clear(), has_unsettled_write = false;
}

Region *check_bounds(uintptr_t address, size_t bytes, const Party &party, SiteId id) {
  Site &site = sites[id];
  Region *region = site.region;
  if (!region->holds(address, bytes)) {
    region = on_device ? own_memory_at(address) : nullptr;
    if (!region) region = region_at(address);
  }
  if (!region || (on_device && region->space == Space::pageable)) {
    if (on_device) check_stray(address, bytes, party, site);
    return nullptr;
  }
  if (region->space == Space::ignored) return site.region = region, nullptr;
  if (region->holds(address, bytes)) return site.region = region;
  const bool is_after_free = region->is_freed && address - region->begin < region->capacity;
  // The host's own memory goes on beyond the part of it that is watched.
  if (on_device || is_in_arena(address))
    report({is_after_free ? "use-after-free" : "out-of-bounds", "", party, {}, region, address, bytes});
  return nullptr;
}

void check_order(Region &region, size_t offset, size_t bytes, Access access, SiteId site) {
  const uintptr_t address = region.begin + offset;
  if (access.writes) settle_write();
  // A plain write after a fence, where others use atomics, opens a lock or resets a counter.
  if (on_device && access.writes && !access.flags && region.strong_writes.cells &&
      *region.strong_writes.over(offset, bytes).first >= std::max(running.work, running.valid[region.is_shared]) &&
      has_fenced())
    access.flags = strong | is_volatile;
  if (access.flags & strong && access.reads && take_in_flags(region, offset, bytes)) access.flags |= releases;
  if (access.flags & strong && access.writes && on_device && publish()) access.flags |= releases;
  Party party = acting(action_of(access.flags, access.writes), site);
  party.stamp |= access.flags;
  find_conflicts(region, offset, bytes, access, party);
  if (access.flags & is_volatile && access.reads && region.is_shared && region.strong_writes.cells)
    note_volatile_exchange(region, offset, bytes, party);
  if (access.reads && !access.only_moves && is_unwritten(region, offset, bytes)) {
    report({"uninitialized-read", "", party, {}, &region, address, bytes});
    // The program goes on with the zeros that it may be counting on.
    std::memset(reinterpret_cast<void *>(address), 0, bytes);
  }
  if (on_device && !access.writes && !access.flags) recent_read(address) = {address, party.stamp};
  record_access(region, offset, bytes, access, party.stamp);
}

void check_free(const Region &region, SiteId site) {
  find_conflicts(region, 0, region.limit, {true, true}, acting("free", site));
}

void check_access(uintptr_t address, size_t bytes, Access access, SiteId site) {
  const Party party = acting(action_of(access.flags, access.writes), site);
  Region *const region = bytes ? check_bounds(address, bytes, party, site) : nullptr;
  if (!region) return;
  const size_t offset = address - region->begin;
  if (!on_device && (is_only_devices(*region) || region->space == Space::symbol)) {
    if (region->space != Space::symbol || access.writes || is_stale_on_host(*region, offset, bytes))
      report({"device-memory-on-host", "", party, {}, region, address, bytes});
    return;
  }
  check_order(*region, offset, bytes, access, site);
}

void check_instruction(uintptr_t address, size_t bytes, Access access, uintptr_t instruction) {
  if (!on_device && !may_be_watched(address)) return;
  // A host thread may be setting the flag for which another thread's kernel waits.
  if (const Guard guard{(access.flags & strong) != 0}) check_access(address, bytes, access, site_at(instruction));
}

void atomic(const void *pointer, size_t bytes, bool uses_old_value) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
  if (!on_device) return;
  const RecentRead &read = recent_read(address);
  if (read.address == address && read.stamp >= running.barrier && rank_of(read.stamp) == rank_of(running.own))
    report_peek(site_of(read.stamp));
  const SiteId site = site_here();
  if (!is_plain_atomic(*sites[site].region, address, bytes, site))
    check_access(address, bytes, {true, true, strong, !uses_old_value}, site);
}

}  // namespace xlate::emu::check
