// One block's threads. They run as a plain loop until one has to wait; from then on each is a fiber.
#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "fiber.h"
#include "internal.h"

namespace xlate::emu {

__thread Scope *innermost;
__thread bool on_device, plain_loop, may_overtake;
__thread unsigned polls;
__thread Tally released;
__thread Exchange exchanged;
__thread Index thread_index, block_index, block_size, grid_size, loop_end;

namespace {

using Lanes = uint64_t;
// Room for CUDA's 512 KiB of local memory. The odd size spreads the stacks' tops over the cache's sets.
constexpr size_t stack_bytes = (576 << 10) + 320;
constexpr size_t arena_bytes = (max_block_threads + 1) * stack_bytes;

unsigned first(Lanes lanes) { return __builtin_ctzll(lanes); }
unsigned last(Lanes lanes) { return 63 - __builtin_clzll(lanes); }

Index index_of(unsigned rank) {
  const Index size = block_size;
  return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
}

struct Thread {
  Fiber fiber;
  Index index;
  Scope *place;
  bool started;
  WarpOp operation;
  unsigned source;
  Lanes mask;
  uint64_t value, result;
};

// Each live lane is in one of the other sets, or is the one that is running.
struct Warp {
  Lanes live, runnable, in_operation, polling, at_barrier;
  unsigned patience;
};

bool same_place(const Scope *a, const Scope *b) {
  for (; a && b; a = a->outer, b = b->outer)
    if (a->iteration != b->iteration || a->statement != b->statement) return false;
  return a == b;
}

std::vector<uint64_t> path(const Scope *scope) {
  std::vector<uint64_t> links;
  for (; scope; scope = scope->outer) links.push_back(uint64_t(scope->iteration) << 32 | scope->statement);
  std::reverse(links.begin(), links.end());
  return links;
}

class Block {
 public:
  Block() {
    void *memory =
        mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fatal("cannot reserve %zu MiB of address space for stacks", arena_bytes >> 20);
#ifdef MADV_NOHUGEPAGE
    madvise(memory, arena_bytes, MADV_NOHUGEPAGE);
#endif
    arena_ = static_cast<char *>(memory);
  }
  ~Block() { munmap(arena_, arena_bytes); }

  void run(const Kernel &kernel) {
    kernel_ = &kernel;
    thread_index = {0, 0, 0}, loop_end = block_size;
    Scope *const host_place = innermost;
    innermost = nullptr;
    plain_loop = on_device = true;
    may_overtake = schedule_seed() != 0;
    random_ = schedule_seed() + (uint64_t(block_index.x + block_index.y) << 32);
    loop_.prepare(arena_ + max_block_threads * stack_bytes, stack_bytes, enter);
    if (checking) check::begin_block(arena_, arena_bytes);
    hand_over(caller_.leave_for(loop_));
    if (checking) check::end_block();
    plain_loop = on_device = may_overtake = false;
    innermost = host_place;
  }

  Handover arrive_at_barrier(bool predicate) {
    leave_plain_loop();
    if (checking) check::arrive_at_barrier();
    ++gathering_.arrived;
    gathering_.agreed += predicate;
    return suspend(&Warp::at_barrier);
  }

  uint64_t wait_in_warp(WarpOp operation, Lanes mask, uint64_t value, unsigned source) {
    leave_plain_loop();
    if (checking) check::arrive_in_warp(mask);
    Thread &self = *running_;
    self.operation = operation, self.mask = mask, self.value = value, self.source = source;
    hand_over(suspend(&Warp::in_operation));
    return self.result;
  }

  Handover arrive_in_lockstep(WarpOp operation, uint64_t value) {
    leave_plain_loop();
    running_->operation = operation, running_->value = value;
    return suspend(&Warp::in_operation);
  }

  void let_others_run() {
    leave_plain_loop();
    hand_over(suspend(&Warp::polling));
  }

  // Only in a block's first rounds: many more would look like spinning, and start further blocks.
  void let_others_overtake() {
    if (!plain_loop && idle_rounds_ >= 16) may_overtake = false;
    while ((plain_loop || idle_rounds_ < 16) && (random_ = scramble(random_ + 1)) % 2) let_others_run();
  }

  bool holds(const void *address) const { return address >= arena_ && address < arena_ + arena_bytes; }

  [[noreturn]] void exit_thread() {
    leave_plain_loop();
    warps_[warp_].live &= ~lane_bit_;
    hand_over(resume_next());
    __builtin_unreachable();
  }

 private:
  static void enter();

  // The plain loop of the adverse schedule: one thread at a time, from the last.
  void run_backwards() {
    for (unsigned rank = block_size.x * block_size.y * block_size.z; plain_loop && rank-- > 0;) {
      const Index index = thread_index = index_of(rank);
      loop_end = {index.x + 1, index.y + 1, index.z + 1};
      kernel_->run_threads(kernel_->arguments);
    }
  }

  // The threads that had their turn before the running one have finished, and the others have not begun.
  void leave_plain_loop() {
    if (__builtin_expect(plain_loop, false)) start_fibers();
  }

  __attribute__((noinline)) void start_fibers() {
    plain_loop = false;
    lanes_ = kernel_->lanes;
    const Index size = block_size;
    const unsigned count = size.x * size.y * size.z;
    const unsigned own = thread_index.x + size.x * (thread_index.y + size.y * thread_index.z);
    warp_count_ = (count + lanes_ - 1) / lanes_;
    std::fill_n(warps_, warp_count_, Warp{});
    loop_end = size;
    Index index = backwards_ ? Index{0, 0, 0} : thread_index;
    for (unsigned rank = backwards_ ? 0 : own; rank < (backwards_ ? own + 1 : count); ++rank) {
      threads_[rank].index = index, threads_[rank].started = rank == own, threads_[rank].place = nullptr;
      Warp &warp = warps_[rank >> first(lanes_)];
      warp.runnable = warp.live |= Lanes(1) << (rank & (lanes_ - 1));
      if (++index.x == size.x && (index.x = 0, ++index.y == size.y)) index.y = 0, ++index.z;
    }
    running_ = &threads_[own], warp_ = own / lanes_, lane_bit_ = Lanes(1) << own % lanes_;
    warps_[warp_].runnable &= ~lane_bit_;
    gathering_ = {}, idle_rounds_ = 0;
  }

  Handover suspend(Lanes Warp::*set) {
    warps_[warp_].*set |= lane_bit_;
    running_->place = innermost;
    return resume_next();
  }

  __attribute__((always_inline)) Handover resume_next() {
    Thread *const previous = running_;
    if (!warps_[warp_].runnable && !find_runnable_warp()) return previous->fiber.leave_for(caller_);
    Warp &warp = warps_[warp_];
    const unsigned lane = backwards_ ? last(warp.runnable) : first(warp.runnable), rank = warp_ * lanes_ + lane;
    lane_bit_ = Lanes(1) << lane;
    warp.runnable ^= lane_bit_;
    running_ = &threads_[rank];
    thread_index = running_->index;
    innermost = running_->place;
    if (checking) check::enter_thread(thread_index.x, thread_index.y, thread_index.z);
    if (!running_->started) {
      running_->started = true;
      running_->fiber.prepare(arena_ + rank * stack_bytes, stack_bytes, enter);
    }
    return running_ == previous ? Handover{} : previous->fiber.leave_for(running_->fiber);
  }

  // False when every thread has exited.
  __attribute__((noinline)) bool find_runnable_warp() {
    for (;;) {
      for (; warp_ < warp_count_; backwards_ ? --warp_ : ++warp_) {  // below 0 it wraps
        Warp &warp = warps_[warp_];
        if (warp.runnable) return true;
        if (warp.in_operation && (kernel_->in_lockstep ? advance_hindmost(warp) : complete_operations(warp)))
          return true;
      }
      warp_ = backwards_ ? warp_count_ - 1 : 0;
      if (!end_round()) return false;
    }
  }

  bool end_round() {
    Lanes live = 0, polling = 0, in_operation = 0;
    for (unsigned w = 0; w < warp_count_; ++w)
      live |= warps_[w].live, polling |= warps_[w].polling, in_operation |= warps_[w].in_operation;
    if (in_operation && !polling && !kernel_->in_lockstep) report_deadlock();
    if (polling && ++idle_rounds_ % 64 == 0) start_another_block();
    if (checking && !polling && live) check::open_barrier();
    if (!polling) released = gathering_, gathering_ = {};
    for (unsigned w = 0; w < warp_count_; ++w) {
      Lanes &woken = polling ? warps_[w].polling : warps_[w].at_barrier;
      warps_[w].runnable = woken, woken = 0;
    }
    return live != 0;
  }

  // A wavefront is at one place at a time, so its other lanes stand still while some wait.
  bool advance_hindmost(Warp &warp) {
    if (warp.polling || warp.at_barrier) return false;
    const Thread *const lanes = &threads_[warp_ * lanes_];
    const Lanes group = hindmost(lanes, warp.in_operation);
    const WarpOp operation = lanes[first(group)].operation;
    if (operation == WarpOp::exchange) {
      exchanged.lanes = group;
      exchanged.votes = select(lanes, group, [](const Thread &t) { return t.value != 0; });
      for (Lanes left = group; left; left &= left - 1) exchanged.values[first(left)] = lanes[first(left)].value;
    }
    warp.in_operation &= ~group;
    (operation == WarpOp::barrier ? warp.at_barrier
     : operation == WarpOp::pause ? warp.polling
                                  : warp.runnable) = group;
    return warp.runnable != 0;
  }

  bool complete_operations(Warp &warp) {
    Thread *const lanes = &threads_[warp_ * lanes_];
    Lanes unmasked = 0;
    for (Lanes left = warp.in_operation; left;) {
      const Thread &leader = lanes[first(left)];
      const Lanes group = select(
          lanes, left, [&](const Thread &t) { return t.mask == leader.mask && t.operation == leader.operation; });
      left &= ~group;
      if (!leader.mask)
        unmasked |= group;
      else if (!(leader.mask & warp.live & ~group))
        complete(warp, lanes, group);
    }
    if (warp.runnable) return true;
    // A lane that polls may yet arrive, unless it is waiting for one of those that are held here.
    // That is common where lanes only keep step, as in a lock's critical section, and rare otherwise.
    if (!unmasked && warp.polling) return false;
    if (warp.polling && ++warp.patience < (lanes[first(unmasked)].operation == WarpOp::step ? 4u : 4096u)) return false;
    // Hardware lets lanes pass whose masks disagree, as long as all of them are there.
    if (!unmasked && warp.in_operation == warp.live) {
      unmasked = warp.in_operation;
      if (checking) check::report_mask(warp_ * lanes_ + first(unmasked), lanes[first(unmasked)].mask);
    }
    if (unmasked) complete(warp, lanes, hindmost(lanes, unmasked));
    return warp.runnable != 0;
  }

  template <class Predicate>
  static Lanes select(const Thread *lanes, Lanes among, Predicate predicate) {
    Lanes chosen = 0;
    for (; among; among &= among - 1) chosen |= Lanes(predicate(lanes[first(among)])) << first(among);
    return chosen;
  }

  // The lanes of `among` that are least far through the program.
  static Lanes hindmost(const Thread *lanes, Lanes among) {
    Lanes best = 0;
    while (among) {
      const Thread &leader = lanes[first(among)];
      const Lanes group = select(lanes, among, [&](const Thread &t) {
        return t.operation == leader.operation && same_place(t.place, leader.place);
      });
      if (!best || path(leader.place) < path(lanes[first(best)].place)) best = group;
      among &= ~group;
    }
    return best;
  }

  void complete(Warp &warp, Thread *lanes, Lanes group) const {
    const WarpOp operation = lanes[first(group)].operation;
    if (checking) {
      Lanes sources = 0;
      for (Lanes left = operation == WarpOp::shuffle ? group : 0; left; left &= left - 1)
        sources |= Lanes(1) << lanes[first(left)].source;
      check::meet_in_warp(warp_, group, warp.live, lanes[first(group)].mask, sources);
    }
    const Lanes votes =
        operation == WarpOp::ballot ? select(lanes, group, [](const Thread &t) { return t.value != 0; }) : 0;
    for (Lanes left = group; left; left &= left - 1) {
      Thread &self = lanes[first(left)];
      self.result = votes;
      if (operation == WarpOp::shuffle) self.result = group >> self.source & 1 ? lanes[self.source].value : 0;
      if (operation == WarpOp::match)
        self.result = select(lanes, group, [&](const Thread &t) { return t.value == self.value; });
    }
    warp.patience = 0;
    warp.in_operation &= ~group;
    warp.runnable |= group;
  }

  [[noreturn]] void report_deadlock() const {
    const Warp *warp = std::find_if(warps_, warps_ + warp_count_, [](const Warp &w) { return w.in_operation != 0; });
    const Thread &stuck = threads_[(warp - warps_) * lanes_ + first(warp->in_operation)];
    if (checking) check::report_mask(&stuck - threads_, stuck.mask);
    fatal(
        "deadlock in kernel %s, block (%u,%u,%u): thread (%u,%u,%u) waits in a warp operation for the lanes %#llx, "
        "but the lanes %#llx wait at a block barrier",
        kernel_->name, block_index.x, block_index.y, block_index.z, stuck.index.x, stuck.index.y, stuck.index.z,
        static_cast<unsigned long long>(stuck.mask), static_cast<unsigned long long>(warp->at_barrier));
  }

  const bool backwards_ = is_adverse();
  char *arena_;
  const Kernel *kernel_ = nullptr;
  Fiber caller_, loop_;
  Thread *running_ = nullptr;
  Lanes lane_bit_ = 0;
  uint64_t random_ = 0;
  unsigned lanes_ = 32, warp_ = 0, warp_count_ = 0, idle_rounds_ = 0;
  Tally gathering_{};
  Warp warps_[max_block_threads / 32];
  Thread threads_[max_block_threads];
};

__thread Block *current;

void Block::enter() {
  Block &block = *current;
  if (plain_loop && block.backwards_)
    block.run_backwards();
  else
    block.kernel_->run_threads(block.kernel_->arguments);
  if (plain_loop) hand_over(block.loop_.leave_for(block.caller_));
  block.exit_thread();
}

Block &in_kernel(const char *what) {
  if (!on_device) fatal("host code reached %s", what);
  return *current;
}

}  // namespace

void run_block(const Kernel &kernel) {
  if (!current) {
    static thread_local struct Owner {
      std::unique_ptr<Block> block;
      ~Owner() { current = nullptr; }
    } owner;
    owner.block = std::make_unique<Block>();
    current = owner.block.get();
  }
  current->run(kernel);
}

Handover arrive_at_barrier(bool predicate) { return in_kernel("a block barrier").arrive_at_barrier(predicate); }

uint64_t warp_operation(WarpOp operation, uint64_t mask, uint64_t value, unsigned source) {
  return in_kernel("a warp operation").wait_in_warp(operation, mask, value, source);
}

Handover arrive_in_lockstep(WarpOp operation, uint64_t value) { return current->arrive_in_lockstep(operation, value); }

void yield() {
  if (on_device) current->let_others_run();
}

void be_overtaken() { current->let_others_overtake(); }

void kill_thread(int status) {
  if (status) fail_kernel(status);
  in_kernel("a trap").exit_thread();
}

bool is_on_stack(const void *address) { return current->holds(address); }

void *dynamic_shared_memory() {
  if (checking) return check::shared_memory(0, nullptr);
  alignas(1024) static __thread char memory[max_shared_bytes];
  return memory;
}

}  // namespace xlate::emu
