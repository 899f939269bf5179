// Cooperative groups with CUDA's interface and 32-lane warps, on top of the warp operations.
// The includer defines XLATE_GROUPS, the namespace, and XLATE_GRID_SYNC().
#ifndef XLATE_COMMON_GROUPS_H
#define XLATE_COMMON_GROUPS_H

#include "base.h"

namespace XLATE_GROUPS {

class thread_group {
 public:
  XLATE_ON_DEVICE unsigned long long size() const {
    return scope_ == lanes ? __builtin_popcount(mask_) : scope_ == block ? block_size() : grid_blocks() * block_size();
  }
  XLATE_ON_DEVICE unsigned long long num_threads() const { return size(); }
  XLATE_ON_DEVICE unsigned long long thread_rank() const {
    return scope_ == lanes ? lane_rank() : scope_ == block ? block_rank() : grid_rank() * block_size() + block_rank();
  }
  XLATE_ON_DEVICE void sync() const {
    if (scope_ == lanes) XLATE_WARP(syncwarp)(mask_);
    if (scope_ == block) XLATE_BARRIER();
    if (scope_ == grid) XLATE_GRID_SYNC();
  }

 protected:
  enum Scope { lanes, block, grid };
  XLATE_ON_DEVICE explicit thread_group(Scope scope, unsigned mask = 0) : scope_(scope), mask_(mask) {}
  XLATE_ON_DEVICE static unsigned block_size() { return XLATE_BLOCK_SIZE.x * XLATE_BLOCK_SIZE.y * XLATE_BLOCK_SIZE.z; }
  XLATE_ON_DEVICE static unsigned block_rank() {
    return XLATE_THREAD_INDEX.x +
           XLATE_BLOCK_SIZE.x * (XLATE_THREAD_INDEX.y + XLATE_BLOCK_SIZE.y * XLATE_THREAD_INDEX.z);
  }
  XLATE_ON_DEVICE static unsigned long long grid_blocks() {
    return 1ull * XLATE_GRID_SIZE.x * XLATE_GRID_SIZE.y * XLATE_GRID_SIZE.z;
  }
  XLATE_ON_DEVICE static unsigned long long grid_rank() {
    return XLATE_BLOCK_INDEX.x +
           XLATE_GRID_SIZE.x * (XLATE_BLOCK_INDEX.y + 1ull * XLATE_GRID_SIZE.y * XLATE_BLOCK_INDEX.z);
  }
  XLATE_ON_DEVICE unsigned lane_rank() const { return __builtin_popcount(mask_ & ((1u << XLATE_WARP(lane_id)()) - 1)); }

  friend class coalesced_group;
  Scope scope_;
  unsigned mask_;
};

class thread_block : public thread_group {
 public:
  XLATE_ON_DEVICE thread_block() : thread_group(block) {}
  XLATE_ON_DEVICE static void sync() { XLATE_BARRIER(); }
  XLATE_ON_DEVICE static unsigned size() { return block_size(); }
  XLATE_ON_DEVICE static unsigned num_threads() { return block_size(); }
  XLATE_ON_DEVICE static unsigned thread_rank() { return block_rank(); }
  XLATE_ON_DEVICE static dim3 group_index() {
    return dim3(XLATE_BLOCK_INDEX.x, XLATE_BLOCK_INDEX.y, XLATE_BLOCK_INDEX.z);
  }
  XLATE_ON_DEVICE static dim3 thread_index() {
    return dim3(XLATE_THREAD_INDEX.x, XLATE_THREAD_INDEX.y, XLATE_THREAD_INDEX.z);
  }
  XLATE_ON_DEVICE static dim3 group_dim() { return dim3(XLATE_BLOCK_SIZE.x, XLATE_BLOCK_SIZE.y, XLATE_BLOCK_SIZE.z); }
  XLATE_ON_DEVICE static dim3 dim_threads() { return group_dim(); }
};

class grid_group : public thread_group {
 public:
  XLATE_ON_DEVICE grid_group() : thread_group(grid) {}
  XLATE_ON_DEVICE bool is_valid() const { return true; }
  XLATE_ON_DEVICE static unsigned long long num_blocks() { return grid_blocks(); }
  XLATE_ON_DEVICE static unsigned long long block_rank() { return grid_rank(); }
  XLATE_ON_DEVICE static dim3 block_index() { return thread_block::group_index(); }
  XLATE_ON_DEVICE static dim3 group_dim() { return dim3(XLATE_GRID_SIZE.x, XLATE_GRID_SIZE.y, XLATE_GRID_SIZE.z); }
  XLATE_ON_DEVICE static dim3 dim_blocks() { return group_dim(); }
};

// Any set of lanes of one warp.
class coalesced_group : public thread_group {
 public:
  XLATE_ON_DEVICE explicit coalesced_group(unsigned mask, unsigned meta_rank = 0, unsigned meta_size = 1)
      : thread_group(lanes, mask), meta_rank_(meta_rank), meta_size_(meta_size) {}

  // The tile of `parent` that the calling thread is in.
  XLATE_ON_DEVICE coalesced_group(const thread_group &parent, unsigned tile_size)
      : thread_group(lanes),
        meta_rank_(unsigned(parent.thread_rank()) / tile_size),
        meta_size_((unsigned(parent.size()) + tile_size - 1) / tile_size) {
    const unsigned first = meta_rank_ * tile_size, left = unsigned(parent.size()) - first;
    if (parent.scope_ != lanes) {
      mask_ = ~0u >> (32 - (left < tile_size ? left : tile_size)) << (first & 31);
      return;
    }
    unsigned rest = parent.mask_;
    for (unsigned rank = 0; rest != 0 && rank < first + tile_size; ++rank, rest &= rest - 1)
      if (rank >= first) mask_ |= rest & (0 - rest);
  }

  XLATE_ON_DEVICE void sync() const { XLATE_WARP(syncwarp)(mask_); }
  XLATE_ON_DEVICE unsigned size() const { return __builtin_popcount(mask_); }
  XLATE_ON_DEVICE unsigned num_threads() const { return size(); }
  XLATE_ON_DEVICE unsigned thread_rank() const { return lane_rank(); }
  XLATE_ON_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  XLATE_ON_DEVICE unsigned meta_group_size() const { return meta_size_; }
  XLATE_ON_DEVICE unsigned lane_mask() const { return mask_; }

  template <class T>
  XLATE_ON_DEVICE T shfl(const T &value, unsigned rank) const {
    unsigned rest = mask_;
    for (rank %= size(); rank > 0; --rank) rest &= rest - 1;
    return XLATE_WARP(shfl_sync)(mask_, value, __builtin_ctz(rest));
  }
  template <class T>
  XLATE_ON_DEVICE T shfl_up(const T &value, unsigned delta) const {
    return shfl(value, thread_rank() >= delta ? thread_rank() - delta : thread_rank());
  }
  template <class T>
  XLATE_ON_DEVICE T shfl_down(const T &value, unsigned delta) const {
    return shfl(value, thread_rank() + delta < size() ? thread_rank() + delta : thread_rank());
  }
  XLATE_ON_DEVICE int any(int predicate) const { return XLATE_WARP(any_sync)(mask_, predicate); }
  XLATE_ON_DEVICE int all(int predicate) const { return XLATE_WARP(all_sync)(mask_, predicate); }
  XLATE_ON_DEVICE unsigned ballot(int predicate) const { return by_rank(XLATE_WARP(ballot_sync)(mask_, predicate)); }
  template <class T>
  XLATE_ON_DEVICE unsigned match_any(T value) const {
    return by_rank(XLATE_WARP(match_any_sync)(mask_, value));
  }
  template <class T>
  XLATE_ON_DEVICE unsigned match_all(T value, int &all_equal) const {
    return by_rank(XLATE_WARP(match_all_sync)(mask_, value, &all_equal));
  }

 private:
  // A set of lanes as a set of ranks.
  XLATE_ON_DEVICE unsigned by_rank(unsigned set) const {
    const unsigned shift = __builtin_ctz(mask_), run = mask_ >> shift;
    if ((run & (run + 1)) == 0) return set >> shift;
    unsigned ranks = 0, rank = 0;
    for (unsigned rest = mask_; rest != 0; rest &= rest - 1, ++rank)
      ranks |= unsigned((set & rest & (0 - rest)) != 0) << rank;
    return ranks;
  }

  unsigned meta_rank_, meta_size_;
};

// Accepted for old code. Tiles have memory of their own.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

XLATE_DEVICE thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
XLATE_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}
XLATE_DEVICE grid_group this_grid() { return grid_group(); }
XLATE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(XLATE_WARP(activemask)()); }

XLATE_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  return coalesced_group(parent, size);
}

template <class Label>
XLATE_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  return coalesced_group(XLATE_WARP(match_any_sync)(parent.lane_mask(), label));
}
XLATE_DEVICE coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  const unsigned chosen = XLATE_WARP(ballot_sync)(parent.lane_mask(), predicate);
  return coalesced_group(predicate ? chosen : parent.lane_mask() & ~chosen, predicate, 2);
}

template <class Group>
XLATE_DEVICE void sync(const Group &group) {
  group.sync();
}
template <class Group>
XLATE_DEVICE void synchronize(const Group &group) {
  group.sync();
}
template <class Group>
XLATE_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
XLATE_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace XLATE_GROUPS

#endif  // XLATE_COMMON_GROUPS_H
