// Happens-before: between the work of streams (work.cpp), and between a kernel's threads (threads.cpp).
#ifndef XLATE_EMU_CHECK_ORDER_H
#define XLATE_EMU_CHECK_ORDER_H

#include "regions.h"

#pragma GCC visibility push(hidden)
namespace xlate::emu::check {

// A launch, a copy, a fill or a callback.
struct Work {
  Stamp end;
  size_t stream;
  SiteId site;
  const char *kernel;  // empty for the others
  bool is_launch;      // whether the first line of `site` is the kernel's own
};

// Keeps other host threads out of the checker. A kernel's threads need none: their launch holds one.
class Guard {
 public:
  // One that is `optional` does not wait.
  explicit Guard(bool optional = false);
  Guard(const Guard &) = delete;
  ~Guard();
  explicit operator bool() const { return is_locked_ || on_device; }

 private:
  bool is_locked_;
};

// The work that made a stamp. Null for the host, and for work that the host has waited for.
Work *work_at(Stamp stamp);
bool is_ordered_across_work(Stamp earlier);
// What is running has seen a flag that other work set, and so comes after that work.
void learn_of_work(Stamp flag);

// These take stamps of the running kernel.
bool is_ordered_in_kernel(Stamp earlier);
Index block_at(Stamp stamp);
Index thread_at(Stamp stamp);
enum class Distance { warp, block, grid };
Distance distance_to(Stamp stamp);

inline bool is_ordered(Stamp earlier, bool shared) {
  if (is_surely_ordered(earlier, shared)) return true;
  return earlier < running.work ? is_ordered_across_work(earlier) : !on_device || is_ordered_in_kernel(earlier);
}

enum Reach { of_block, of_device };
void fence(Reach reach);
bool has_fenced();
// Called before a strong write. Returns whether it releases anything.
bool publish();
// Called for a strong read of what a releasing write left.
void acquire(Stamp release);

// The memory of the running thread that is not watched, if the address is in it.
Region *own_memory_at(uintptr_t address);
size_t dynamic_shared_bytes();

// For divergence.cpp.
struct Shape {
  unsigned threads, lanes;
};
Shape block_shape();
void reset_divergence();
void check_barrier();
void check_meeting(unsigned warp, uint64_t group, uint64_t live, uint64_t mask, uint64_t sources);

}  // namespace xlate::emu::check
#pragma GCC visibility pop

#endif  // XLATE_EMU_CHECK_ORDER_H
