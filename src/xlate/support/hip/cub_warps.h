// The parts of CUB that count in warps. hipCUB's count in wavefronts, which may have 64 lanes.
#ifndef XLATE_HIP_CUB_WARPS_H
#define XLATE_HIP_CUB_WARPS_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <limits.h>

#include <hipcub/hipcub.hpp>

#include "warp.h"

namespace xlate {
XLATE_DEVICE int rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

// Where a thread's item is when each warp's items are striped over its `lanes`.
XLATE_DEVICE int warp_striped(int rank, int item, int items, int lanes = 32) {
  return rank / lanes * lanes * items + item * lanes + rank % lanes;
}
}  // namespace xlate

XLATE_DEVICE unsigned xlate_WarpId() { return xlate::rank_in_block() / 32; }
XLATE_DEVICE unsigned xlate_LaneMaskLt() { return (1u << xlate_lane_id()) - 1; }
XLATE_DEVICE unsigned xlate_LaneMaskLe() { return (2u << xlate_lane_id()) - 1; }
XLATE_DEVICE unsigned xlate_LaneMaskGt() { return ~xlate_LaneMaskLe(); }
XLATE_DEVICE unsigned xlate_LaneMaskGe() { return ~xlate_LaneMaskLt(); }

template <class T, int Items, class Iterator>
XLATE_DEVICE void xlate_LoadDirectWarpStriped(int rank, Iterator from, T (&items)[Items], int valid = INT_MAX) {
  for (int i = 0; i < Items; ++i)
    if (xlate::warp_striped(rank, i, Items) < valid) items[i] = from[xlate::warp_striped(rank, i, Items)];
}
template <class T, class Default, int Items, class Iterator>
XLATE_DEVICE void xlate_LoadDirectWarpStriped(int rank, Iterator from, T (&items)[Items], int valid, Default beyond) {
  for (T &item : items) item = beyond;
  xlate_LoadDirectWarpStriped(rank, from, items, valid);
}
template <class T, int Items, class Iterator>
XLATE_DEVICE void xlate_StoreDirectWarpStriped(int rank, Iterator to, T (&items)[Items], int valid = INT_MAX) {
  for (int i = 0; i < Items; ++i)
    if (xlate::warp_striped(rank, i, Items) < valid) to[xlate::warp_striped(rank, i, Items)] = items[i];
}

template <class T, int X, int Items, bool Slices = false, int Y = 1, int Z = 1, int Architecture = 0>
class xlate_BlockExchange : public hipcub::BlockExchange<T, X, Items, Slices, Y, Z> {
  typedef hipcub::BlockExchange<T, X, Items, Slices, Y, Z> Base;
  static constexpr int lanes = X * Y * Z < 32 ? X * Y * Z : 32;

 public:
  using Base::Base;

  template <class Output>
  XLATE_DEVICE void WarpStripedToBlocked(T (&given)[Items], Output (&taken)[Items]) {
    int ranks[Items];
    for (int i = 0; i < Items; ++i) ranks[i] = xlate::warp_striped(xlate::rank_in_block(), i, Items, lanes);
    Base::ScatterToBlocked(given, taken, ranks);
  }
  template <class Output>
  XLATE_DEVICE void BlockedToWarpStriped(T (&given)[Items], Output (&taken)[Items]) {
    const int lane = xlate::rank_in_block() % lanes, first = xlate::rank_in_block() - lane;
    int ranks[Items];
    for (int i = 0; i < Items; ++i)
      ranks[i] = (first + (lane * Items + i) % lanes) * Items + (lane * Items + i) / lanes;
    Base::ScatterToBlocked(given, taken, ranks);
  }
  XLATE_DEVICE void WarpStripedToBlocked(T (&items)[Items]) { WarpStripedToBlocked(items, items); }
  XLATE_DEVICE void BlockedToWarpStriped(T (&items)[Items]) { BlockedToWarpStriped(items, items); }
};
#endif

#endif  // XLATE_HIP_CUB_WARPS_H
