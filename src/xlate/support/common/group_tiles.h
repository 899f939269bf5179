// Cooperative groups' tiles, whose size is a constant.
//
// Where the includer defines XLATE_TILES_WAIT_FOR_BLOCK, tiles of several warps can only wait together.
#ifndef XLATE_COMMON_GROUP_TILES_H
#define XLATE_COMMON_GROUP_TILES_H

#include "groups.h"

namespace XLATE_GROUPS {

template <unsigned Size>
class wide_tile;

// A tile within a warp.
template <unsigned Size>
class narrow_tile : public coalesced_group {
 public:
  XLATE_ON_DEVICE explicit narrow_tile(const thread_group &parent, unsigned) : coalesced_group(parent, Size) {}
  template <unsigned Whole>
  XLATE_ON_DEVICE explicit narrow_tile(const wide_tile<Whole> &parent, unsigned)
      : coalesced_group(coalesced_group(thread_block(), Size).lane_mask(), parent.thread_rank() / Size, Whole / Size) {}

  XLATE_ON_DEVICE static constexpr unsigned size() { return Size; }
  XLATE_ON_DEVICE static constexpr unsigned num_threads() { return Size; }
  XLATE_ON_DEVICE static unsigned thread_rank() { return XLATE_WARP(lane_id)() & (Size - 1); }
  XLATE_ON_DEVICE unsigned ballot(int predicate) const {
    return XLATE_WARP(ballot_sync)(mask_, predicate) >> (XLATE_WARP(lane_id)() & -Size);
  }

  template <class T>
  XLATE_ON_DEVICE T shfl(const T &value, int rank) const {
    return XLATE_WARP(shfl_sync)(mask_, value, rank, Size);
  }
  template <class T>
  XLATE_ON_DEVICE T shfl_up(const T &value, unsigned delta) const {
    return XLATE_WARP(shfl_up_sync)(mask_, value, delta, Size);
  }
  template <class T>
  XLATE_ON_DEVICE T shfl_down(const T &value, unsigned delta) const {
    return XLATE_WARP(shfl_down_sync)(mask_, value, delta, Size);
  }
  template <class T>
  XLATE_ON_DEVICE T shfl_xor(const T &value, unsigned bits) const {
    return XLATE_WARP(shfl_xor_sync)(mask_, value, bits, Size);
  }
};

// A tile of several warps, which meet in shared memory.
template <unsigned Size>
class wide_tile {
  struct memory {
    unsigned arrivals[1024 / Size], words[32];
  };
  XLATE_DEVICE static memory &shared() {
    XLATE_SHARED(memory, of_block);
    return of_block;
  }
  unsigned meta_rank_, meta_size_;

 public:
  template <class Parent>
  XLATE_ON_DEVICE explicit wide_tile(const Parent &parent, unsigned)
      : meta_rank_(parent.thread_rank() / Size), meta_size_(parent.size() / Size) {
    parent.sync();
    if (thread_rank() == 0) shared().arrivals[thread_block::thread_rank() / Size] = 0;
    parent.sync();
  }

  XLATE_ON_DEVICE static constexpr unsigned size() { return Size; }
  XLATE_ON_DEVICE static constexpr unsigned num_threads() { return Size; }
  XLATE_ON_DEVICE static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  XLATE_ON_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  XLATE_ON_DEVICE unsigned meta_group_size() const { return meta_size_; }

  XLATE_ON_DEVICE static void sync() {
#ifdef XLATE_TILES_WAIT_FOR_BLOCK
    XLATE_BARRIER();
#else
    unsigned *const arrivals = &shared().arrivals[thread_block::thread_rank() / Size];
    XLATE_BLOCK_FENCE();
    const unsigned round = XLATE_ATOMIC_ADD_TO(arrivals, 1u) / Size;
    while (XLATE_ATOMIC_ADD_TO(arrivals, 0u) / Size == round) continue;
    XLATE_BLOCK_FENCE();
#endif
  }

  // Lane l gets the value of the thread that `gives` in the tile's warp l, counted round.
  template <class T>
  XLATE_ON_DEVICE static T gather(T value, bool gives) {
    const unsigned rank = thread_block::thread_rank(), first = rank / Size * (Size / 32);
    return ::xlate::by_words(value, [=](int word) {
      if (gives) shared().words[rank / 32] = word;
      sync();
      word = shared().words[first + rank % (Size / 32)];
      return sync(), word;
    });
  }

  template <class T>
  XLATE_ON_DEVICE static T shfl(const T &value, unsigned rank) {
    return XLATE_WARP(shfl_sync)(~0u, gather(value, thread_rank() % 32 == rank % 32), rank % Size / 32);
  }
  XLATE_ON_DEVICE static int any(int predicate) {
    return XLATE_WARP(any_sync)(~0u, gather(XLATE_WARP(any_sync)(~0u, predicate), thread_rank() % 32 == 0));
  }
  XLATE_ON_DEVICE static int all(int predicate) { return !any(!predicate); }
};

template <unsigned Size>
using tile_of = typename std::conditional<Size <= 32, narrow_tile<Size>, wide_tile<Size>>::type;

template <unsigned Size, class Parent = void>
class thread_block_tile : public tile_of<Size> {
  static_assert(Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two");

 public:
  template <class Group>
  XLATE_ON_DEVICE explicit thread_block_tile(const Group &parent, unsigned) : tile_of<Size>(parent, Size) {}
  template <class Other>
  XLATE_ON_DEVICE thread_block_tile(const thread_block_tile<Size, Other> &other) : tile_of<Size>(other) {}
};

XLATE_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block(), 1); }

template <unsigned Size, class Parent>
XLATE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent, Size);
}

}  // namespace XLATE_GROUPS

#endif  // XLATE_COMMON_GROUP_TILES_H
