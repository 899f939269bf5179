// Order between the threads of one kernel: by barriers, by warp operations, and by fences with atomics or flags.
//
// A thread *publishes* with a strong write after a fence, and *acquires* with a strong read of such a write. It then
// comes after all that was published up to that time, through whichever address. That is more order than CUDA
// promises, so it hides a wrong choice of lock, and never invents a race.
#include <link.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "../runtime/internal.h"
#include "accesses.h"
#include "log.h"
#include "order.h"

namespace xlate::emu::check {
namespace {

constexpr unsigned max_lanes = 64;

// The times before which a fence has covered a thread's own accesses, its warp's and its block's.
struct Covered {
  Stamp own, warp, block;
  bool operator==(const Covered &other) const { return own == other.own && warp == other.warp && block == other.block; }
};

struct Publication {
  Stamp stamp;
  Covered covered[2];  // by Reach
};

// Times from an earlier block do no harm here, except in `acquired`.
struct Thread {
  Stamp acquired, met;
  Covered covered[2], published[2];
};

struct Warp {
  Stamp met;  // all lanes together
  // [a][b] is the time before which the accesses of lane b come before lane a.
  std::unique_ptr<Stamp[][max_lanes]> known;
};

struct Block {
  uint64_t number;
  Stamp began, barrier, acquired, newest_acquired;
  Stamp covered[2], last_fence[2];
  // Whether only its barriers have ordered its threads since the last of them.
  bool is_simple;
  std::vector<Region *> own_memory;
  Warp warps[max_block_threads / 32];
  Thread threads[max_block_threads];
};

struct Grid {
  Configuration configuration;
  Shape shape;
  Region arguments;
  Stamp barrier;
  std::vector<std::pair<Stamp, uint64_t>> stretches;  // since when which block ran
  std::unordered_map<uint64_t, std::vector<Publication>> publications;
};

// Blocks run one at a time, in the order in which they ask.
class Turns {
 public:
  void take() {
    std::unique_lock<std::mutex> lock(mutex_);
    std::condition_variable mine;
    queue_.push_back(&mine);
    mine.wait(lock, [&] { return queue_.front() == &mine; });
  }
  void give() {
    const std::lock_guard<std::mutex> lock(mutex_);
    queue_.pop_front();
    if (!queue_.empty()) queue_.front()->notify_one();
  }

 private:
  std::mutex mutex_;
  std::deque<std::condition_variable *> queue_;
};

Grid *grid;
Turns *turns;
thread_local Block *block;

Thread &self() { return block->threads[rank_of(running.own)]; }
unsigned warp_of(Stamp stamp) { return rank_of(stamp) >> __builtin_ctz(grid->shape.lanes); }
unsigned lane_of(Stamp stamp) { return rank_of(stamp) & (grid->shape.lanes - 1); }

Index index_in(Index size, uint64_t number) {
  return {unsigned(number % size.x), unsigned(number / size.x % size.y), unsigned(number / size.x / size.y)};
}

uint64_t block_number_at(Stamp stamp) {
  if (stamp >= running.stretch) return block->number;
  const auto after = std::upper_bound(grid->stretches.begin(), grid->stretches.end(), std::make_pair(stamp, never));
  return after == grid->stretches.begin() ? 0 : std::prev(after)->second;
}

void update_running() {
  running.barrier = running.settled[1] = block->barrier;
  running.valid[1] = block->began;
  const bool is_simple = block->is_simple && !block->acquired && running.stretch == block->began;
  running.unordered = is_simple ? std::max(running.work, grid->barrier) : time_of(running.own);
}

void resume_block() {
  turns->take();
  running.stretch = tick();
  grid->stretches.push_back({running.stretch, block->number});
  set_stacks(reinterpret_cast<const char *>(block->own_memory[0]->begin), block->own_memory[0]->limit);
}

// After an event that orders only some of the block's threads.
Stamp tick_for_some() {
  settle_write();
  block->is_simple = false;
  return running.unordered = tick();
}

Region *ignored(const void *begin, size_t bytes) {
  Region *const region = new Region;
  region->begin = reinterpret_cast<uintptr_t>(begin), region->limit = bytes;
  return region;
}

int add_thread_variables(dl_phdr_info *module, size_t, void *) {
  for (int i = 0; i < module->dlpi_phnum; ++i)
    if (module->dlpi_phdr[i].p_type == PT_TLS && module->dlpi_tls_data)
      block->own_memory.push_back(ignored(module->dlpi_tls_data, module->dlpi_phdr[i].p_memsz));
  return 0;
}

bool was_published(Stamp earlier, uint64_t by_block) {
  const Stamp acquired = std::max(self().acquired, block->acquired);
  const auto found = acquired > earlier ? grid->publications.find(by_block) : grid->publications.end();
  if (found == grid->publications.end()) return false;
  const auto &list = found->second;
  auto each = std::partition_point(list.begin(), list.end(), [&](const Publication &p) { return p.stamp < earlier; });
  for (; each != list.end() && time_of(each->stamp) <= acquired; ++each) {
    const Covered &covered = each->covered[by_block == block->number ? of_block : of_device];
    if (earlier < covered.block || (warp_of(earlier) == warp_of(each->stamp) && earlier < covered.warp) ||
        (rank_of(earlier) == rank_of(each->stamp) && earlier < covered.own))
      return true;
  }
  return false;
}

void share_clocks(Warp &warp, uint64_t group, Stamp now) {
  const unsigned lanes = grid->shape.lanes;
  if (!warp.known) warp.known.reset(new Stamp[max_lanes][max_lanes]());
  Stamp joined[max_lanes];
  for (unsigned lane = 0; lane < lanes; ++lane) joined[lane] = group >> lane & 1 ? now : 0;
  for (uint64_t others = ~group & (never >> (max_lanes - lanes)); others; others &= others - 1)
    for (uint64_t left = group, lane = __builtin_ctzll(others); left; left &= left - 1)
      joined[lane] = std::max(joined[lane], warp.known[__builtin_ctzll(left)][lane]);
  for (; group; group &= group - 1) std::copy_n(joined, lanes, warp.known[__builtin_ctzll(group)]);
}

}  // namespace

Shape block_shape() { return grid->shape; }
size_t dynamic_shared_bytes() { return grid ? grid->configuration.shared_bytes : 0; }
Index block_at(Stamp stamp) { return index_in(grid->configuration.grid, block_number_at(stamp)); }
Index thread_at(Stamp stamp) { return index_in(grid->configuration.block, rank_of(stamp)); }

Distance distance_to(Stamp stamp) {
  if (block_number_at(stamp) != block->number) return Distance::grid;
  return warp_of(stamp) == warp_of(running.own) ? Distance::warp : Distance::block;
}

Region *own_memory_at(uintptr_t address) {
  for (Region *region : block->own_memory)
    if (region->holds(address, 1)) return region;
  return grid->arguments.holds(address, 1) ? &grid->arguments : nullptr;
}

bool is_ordered_in_kernel(Stamp earlier) {
  if (earlier < grid->barrier) return true;
  const uint64_t by_block = block_number_at(earlier);
  if (by_block == block->number) {
    if (earlier < block->barrier || rank_of(earlier) == rank_of(running.own)) return true;
    const Warp &warp = block->warps[warp_of(running.own)];
    if (warp_of(earlier) == warp_of(running.own) &&
        (earlier < warp.met || (warp.known && earlier < warp.known[lane_of(running.own)][lane_of(earlier)])))
      return true;
  }
  return was_published(earlier, by_block);
}

void begin_grid(const Kernel &kernel, const Configuration &configuration) {
  if (!grid) grid = new Grid, turns = new Turns;
  const Index size = configuration.block;
  grid->configuration = configuration, grid->shape = {size.x * size.y * size.z, kernel.lanes}, grid->barrier = 0;
  grid->arguments.begin = reinterpret_cast<uintptr_t>(kernel.arguments), grid->arguments.limit = kernel.argument_bytes;
  grid->stretches.clear(), grid->publications.clear();
  work_at(running.own)->kernel = kernel.name;
  count_launch();
}

void begin_block(const char *stacks, size_t bytes) {
  if (!block) {
    block = new Block();
    block->own_memory.push_back(ignored(stacks, bytes));
    dl_iterate_phdr(add_thread_variables, nullptr);
  }
  block->number = block_index.x + grid_size.x * (block_index.y + uint64_t(grid_size.y) * block_index.z);
  resume_block();
  if (block->newest_acquired)
    for (Thread &thread : block->threads) thread.acquired = 0;
  block->began = block->barrier = running.stretch;
  block->acquired = block->newest_acquired = 0, block->is_simple = true;
  renew_shared_memory();
  reset_divergence();
  update_running();
}

void end_block() { settle_write(), turns->give(); }

void pass_turn() {
  const Stamp rank = running.own & rank_field;
  end_block();
  resume_block();
  running.own = time_of(running.own) | rank;
  update_running();
}

void enter_thread(unsigned x, unsigned y, unsigned z) {
  settle_write();
  running.own = time_of(running.own) | Stamp(x + block_size.x * (y + block_size.y * z)) << rank_shift;
}

void open_barrier() {
  settle_write();
  check_barrier();
  const Stamp now = tick();
  for (const Reach reach : {of_block, of_device})
    if (block->last_fence[reach] > block->barrier) block->covered[reach] = now;
  block->barrier = now, block->acquired = block->newest_acquired, block->is_simple = true;
  update_running();
}

void open_grid_barrier() {
  grid->barrier = tick();
  if (running.settled[0] >= running.work) running.settled[0] = grid->barrier;
}

void meet_in_warp(unsigned number, uint64_t group, uint64_t live, uint64_t mask, uint64_t sources) {
  check_meeting(number, group, live, mask, sources);
  const Stamp now = tick_for_some();
  if (group == live)
    block->warps[number].met = now;
  else
    share_clocks(block->warps[number], group, now);
  Thread *const lanes = block->threads + number * grid->shape.lanes;
  Stamp acquired = 0;
  bool fenced[2] = {};
  for (uint64_t left = group; left; left &= left - 1) {
    const Thread &lane = lanes[__builtin_ctzll(left)];
    acquired = std::max(acquired, lane.acquired);
    for (const Reach reach : {of_block, of_device})
      fenced[reach] |= lane.covered[reach].own > std::max(lane.met, block->began);
  }
  for (uint64_t left = group; left; left &= left - 1) {
    Thread &lane = lanes[__builtin_ctzll(left)];
    lane.acquired = acquired, lane.met = now;
    for (const Reach reach : {of_block, of_device})
      if (fenced[reach]) lane.covered[reach].warp = now;
  }
}

void fence(Reach widest) {
  const Stamp now = tick_for_some();
  running.may_release = true;
  for (int reach = of_block; reach <= widest; ++reach) {
    self().covered[reach].own = block->last_fence[reach] = now;
    self().covered[reach].warp = self().met;
    block->covered[reach] = block->barrier;
  }
}

bool has_fenced() {
  const Covered &covered = self().covered[of_block];
  return std::max({covered.own, covered.warp, block->covered[of_block]}) > block->began;
}

bool publish() {
  Thread &thread = self();
  if (!has_fenced()) return thread.acquired || block->acquired;
  for (const Reach reach : {of_block, of_device}) thread.covered[reach].block = block->covered[reach];
  if (!std::equal(thread.covered, thread.covered + 2, thread.published)) {
    std::copy_n(thread.covered, 2, thread.published);
    tick_for_some();
    grid->publications[block->number].push_back({running.own, {thread.covered[0], thread.covered[1]}});
  }
  return true;
}

void acquire(Stamp release) {
  if (time_of(release) <= std::max(self().acquired, block->acquired)) return;
  self().acquired = time_of(release);
  block->newest_acquired = std::max(block->newest_acquired, time_of(release));
  tick_for_some();
}

}  // namespace xlate::emu::check
