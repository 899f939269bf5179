// libcu++'s barriers, latches, semaphores and pipelines. Asynchronous copies are made at once.
//
// Threads wait by spinning. Where those of a block cannot, the includer defines XLATE_ONLY_BLOCK_WAITS(is_over): the
// whole block then meets at each wait for a barrier, and the macro stops a program for which that was not enough.
#ifndef XLATE_COMMON_BARRIER_OBJECTS_H
#define XLATE_COMMON_BARRIER_OBJECTS_H

#include "atomic_objects.h"
#include "copies.h"

namespace XLATE_LIBCU {
namespace xlate_detail {

struct no_completion {
  XLATE_ANYWHERE void operator()() const {}
};

}  // namespace xlate_detail

template <thread_scope Scope, class Completion = xlate_detail::no_completion>
class barrier {
  atomic<int, Scope> expected_, pending_, phase_;
  Completion completion_;

 public:
  typedef int arrival_token;
  barrier() = default;
  XLATE_ANYWHERE explicit barrier(ptrdiff_t expected, Completion completion = Completion())
      : expected_(int(expected)), pending_(int(expected)), phase_(0), completion_(completion) {}
  XLATE_ANYWHERE friend void init(barrier *to, ptrdiff_t expected, Completion completion = Completion()) {
    to->expected_ = to->pending_ = int(expected), to->phase_ = 0;
    __builtin_memcpy(static_cast<void *>(&to->completion_), &completion, sizeof completion);
  }
  XLATE_ANYWHERE static constexpr ptrdiff_t(max)() { return (1 << 20) - 1; }

  XLATE_ANYWHERE arrival_token arrive(ptrdiff_t count = 1) {
    const int phase = phase_;
    if ((pending_ -= int(count)) == 0) completion_(), pending_ = int(expected_), ++phase_;
    return phase;
  }
  XLATE_ANYWHERE void arrive_and_drop() { --expected_, arrive(); }
  XLATE_ANYWHERE void arrive_and_wait() { wait(arrive()); }
  XLATE_ANYWHERE void wait(arrival_token &&phase) const { wait_parity(phase & 1); }
  XLATE_ANYWHERE void wait_parity(bool parity) const {
#ifdef XLATE_ONLY_BLOCK_WAITS
    XLATE_BARRIER();
    if (Scope == thread_scope_block)
      XLATE_ONLY_BLOCK_WAITS((phase_ & 1) != parity);
    else
#endif
      while ((phase_ & 1) == parity) continue;
  }
};

template <thread_scope Scope>
class latch {
  atomic<ptrdiff_t, Scope> left_;

 public:
  XLATE_ANYWHERE constexpr explicit latch(ptrdiff_t expected) : left_(expected) {}
  XLATE_ANYWHERE void count_down(ptrdiff_t count = 1) { left_ -= count; }
  XLATE_ANYWHERE bool try_wait() const { return left_ == 0; }
  XLATE_ANYWHERE void wait() const {
    while (!try_wait()) continue;
  }
  XLATE_ANYWHERE void arrive_and_wait(ptrdiff_t count = 1) { count_down(count), wait(); }
};

template <thread_scope Scope, ptrdiff_t Most = INT32_MAX>
class counting_semaphore {
  atomic<int, Scope> free_;

 public:
  XLATE_ANYWHERE constexpr explicit counting_semaphore(ptrdiff_t count = 0) : free_(int(count)) {}
  XLATE_ANYWHERE static constexpr ptrdiff_t(max)() { return Most; }
  XLATE_ANYWHERE void release(ptrdiff_t count = 1) { free_ += int(count); }
  XLATE_ANYWHERE bool try_acquire() {
    for (int seen = free_; seen > 0;)
      if (free_.compare_exchange_strong(seen, seen - 1)) return true;
    return false;
  }
  XLATE_ANYWHERE void acquire() {
    while (!try_acquire()) continue;
  }
};
template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  XLATE_ANYWHERE constexpr explicit aligned_size_t(size_t bytes) : value(bytes) {}
  XLATE_ANYWHERE constexpr operator size_t() const { return value; }
};

template <thread_scope Scope, uint8_t Stages>
struct pipeline_shared_state {};

// Each thread both produces and consumes. It waits for its group where it takes a stage, in either role.
template <thread_scope Scope>
class pipeline {
  bool is_for_block_;

  XLATE_DEVICE void meet() const {
    if (Scope == thread_scope_thread) return;
    if (is_for_block_)
      XLATE_BARRIER();
    else
      XLATE_WARP(syncwarp)(lanes_);
  }
  unsigned lanes_;

 public:
  XLATE_DEVICE explicit pipeline(unsigned threads)
      : is_for_block_(threads > 32 || threads == XLATE_BLOCK_SIZE.x * XLATE_BLOCK_SIZE.y * XLATE_BLOCK_SIZE.z),
        lanes_(Scope == thread_scope_thread || is_for_block_
                   ? 0
                   : ~0u >> (32 - threads) << (XLATE_WARP(lane_id)() & -threads)) {}
  XLATE_DEVICE void producer_acquire() { meet(); }
  XLATE_DEVICE void producer_commit() {}
  XLATE_DEVICE void consumer_wait() { meet(); }
  XLATE_DEVICE void consumer_release() {}
  XLATE_DEVICE bool quit() { return false; }
};

XLATE_DEVICE pipeline<thread_scope_thread> make_pipeline() { return pipeline<thread_scope_thread>(1); }
template <class Group, thread_scope Scope, uint8_t Stages>
XLATE_DEVICE pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *) {
  return pipeline<Scope>(group.size());
}
template <uint8_t Prior>
XLATE_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
template <class Barrier>
XLATE_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread> &, Barrier &) {}

template <class Waiter>
XLATE_DEVICE void memcpy_async(void *to, const void *from, size_t bytes, Waiter &) {
  ::xlate::copy_together(to, from, bytes, 0, 1);
}
template <class Group, class Waiter>
XLATE_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes, Waiter &) {
  ::xlate::copy_together(to, from, bytes, group.thread_rank(), group.size());
}

}  // namespace XLATE_LIBCU

XLATE_BEGIN_INTRINSICS

XLATE_DEVICE void XLATE_NAME(pipeline_memcpy_async)(void *to, const void *from, size_t bytes, size_t zeros = 0) {
  ::xlate::copy_and_pad(to, from, bytes, zeros);
}
XLATE_DEVICE void XLATE_NAME(pipeline_commit)() {}
XLATE_DEVICE void XLATE_NAME(pipeline_wait_prior)(size_t) {}

XLATE_END_INTRINSICS

#endif  // XLATE_COMMON_BARRIER_OBJECTS_H
