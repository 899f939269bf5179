// Places in the program's code, and the findings. xlate.checking.defects.log reads what is written here.
#ifndef XLATE_EMU_CHECK_LOG_H
#define XLATE_EMU_CHECK_LOG_H

#include "regions.h"

#pragma GCC visibility push(hidden)
namespace xlate::emu::check {

struct Site {
  uintptr_t key;
  Region *region;  // the last that it accessed
};
constexpr SiteId site_count = 1 << site_bits;
extern Site sites[site_count];
inline SiteId home_of(uintptr_t key) { return key >> 2 & (site_count - 1); }

// The site of an instruction. It is reported with the calls that first led to it.
SiteId site_at(uintptr_t key);
// The site of the present chain of calls.
SiteId site_here();
// For a kernel's call chain, which ends in these stacks.
void set_stacks(const char *stacks, size_t bytes);

// One side of a finding.
struct Party {
  const char *action = "";
  Stamp stamp = 0;
};

struct Finding {
  const char *kind, *detail;
  Party party, other = {};
  const Region *region = nullptr;
  uintptr_t address = 0;
  size_t bytes = 0;
  uint64_t mask = 0;
};

// The running thread, work or host as a party. The other takes the site of the present chain of calls.
inline Party acting(const char *action, SiteId site) { return {action, running.own | Stamp(site) << site_shift}; }
inline Party acting(const char *action) { return acting(action, site_here()); }

void open_log();
// Each finding is written at once, so that it outlives a crash. When it comes again it is only counted.
void report(const Finding &finding);
// Notes a plain read that an atomic operation on the same address has followed.
void report_peek(SiteId site);
void count_launch();

}  // namespace xlate::emu::check
#pragma GCC visibility pop

#endif  // XLATE_EMU_CHECK_LOG_H
