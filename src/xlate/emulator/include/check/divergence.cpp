// Barriers and warp operations that not all of their threads reach.
//
// A thread that has exited holds up neither, and is no defect by itself. One that went around the barrier and on to
// the code after it is. The lowering puts a mark there, and that thread has passed the mark more often than the others.
#include <algorithm>
#include <vector>

#include "../runtime/internal.h"
#include "log.h"
#include "order.h"

namespace xlate::emu::check {
namespace {

struct Mark {
  uint64_t id;
  std::vector<unsigned> passes;  // by each thread, since the last barrier
  bool is_passed = false;
  // What is wrong if a thread passes it now.
  Finding suspicion = {};
  bool reads_absent_lane = false;
};

struct Block {
  std::vector<Mark> marks;
  Party first_arrival;
  unsigned arrivals = 0, round = 0;
  unsigned arrived_in[max_block_threads] = {};  // the round
  SiteId waits_at[max_block_threads] = {};
};

thread_local Block *block;

Party waiting(const char *action, unsigned rank) {
  return {action, time_of(running.own) | Stamp(rank) << rank_shift | Stamp(block->waits_at[rank]) << site_shift};
}

// Of the threads from `first` to `stop`, has one that is absent passed a mark more often than all that are present?
template <class Present>
bool went_around(const Mark &mark, unsigned first, unsigned stop, Present is_present) {
  unsigned most[2] = {};
  for (unsigned rank = first; mark.is_passed && rank < stop; ++rank) {
    const int presence = is_present(rank);
    if (presence >= 0) most[presence] = std::max(most[presence], mark.passes[rank]);
  }
  return most[0] > most[1];
}

}  // namespace

void reset_divergence() {
  if (!block) block = new Block;
  block->marks.clear(), block->arrivals = 0, ++block->round;
}

void arrive_at_barrier() {
  const Party arrival = acting("barrier");
  block->arrived_in[rank_of(arrival.stamp)] = block->round;
  if (block->arrivals++ == 0)
    block->first_arrival = arrival;
  else if (site_of(arrival.stamp) != site_of(block->first_arrival.stamp))
    report({"divergent-barrier", "elsewhere", arrival, block->first_arrival});
}

void check_barrier() {
  const unsigned threads = block_shape().threads;
  const auto has_arrived = [](unsigned rank) { return block->arrived_in[rank] == block->round; };
  for (Mark &mark : block->marks) {
    if (block->arrivals < threads && went_around(mark, 0, threads, has_arrived))
      mark.suspicion = {"divergent-barrier", "", block->first_arrival};
    if (mark.is_passed) std::fill(mark.passes.begin(), mark.passes.end(), 0), mark.is_passed = false;
  }
  block->arrivals = 0, ++block->round;
}

void arrive_in_warp(uint64_t mask) {
  if (!mask) return;
  const unsigned rank = rank_of(running.own);
  block->waits_at[rank] = site_here();
  if (!(mask >> rank % block_shape().lanes & 1))
    report({"warp-mask", "without-self", waiting("warp", rank), {}, nullptr, 0, 0, mask});
}

void report_mask(unsigned rank, uint64_t mask) {
  report({"warp-mask", "elsewhere", waiting("warp", rank), {}, nullptr, 0, 0, mask});
}

void check_meeting(unsigned warp, uint64_t group, uint64_t live, uint64_t mask, uint64_t sources) {
  const auto [threads, lanes] = block_shape();
  const unsigned first = warp * lanes, stop = std::min(first + lanes, threads);
  const uint64_t exited = mask & ~live & never >> (64 - (stop - first));
  if (!exited) return;
  const Party party = waiting("warp", first + __builtin_ctzll(group));
  const auto presence = [&](unsigned rank) {
    return group >> (rank - first) & 1 ? 1 : exited >> (rank - first) & 1 ? 0 : -1;
  };
  for (Mark &mark : block->marks)
    if (went_around(mark, first, stop, presence)) {
      mark.suspicion = {"warp-mask", "", party, {}, nullptr, 0, 0, mask};
      mark.reads_absent_lane |= (sources & exited) != 0;
    }
  if (sources & exited) report({"warp-mask", "exited-source", party, {}, nullptr, 0, 0, mask});
}

void rejoin(uint64_t id, bool is_last) {
  if (!on_device) return;
  auto &marks = block->marks;
  auto mark = std::find_if(marks.begin(), marks.end(), [&](const Mark &each) { return each.id == id; });
  if (mark == marks.end()) mark = marks.insert(mark, {id, std::vector<unsigned>(block_shape().threads)});
  ++mark->passes[rank_of(running.own)], mark->is_passed = true;
  if (mark->suspicion.kind) {
    mark->suspicion.detail = is_last && !mark->reads_absent_lane ? "skipped-at-end" : "skipped";
    report(mark->suspicion);
    mark->suspicion = {};
  }
}

}  // namespace xlate::emu::check
