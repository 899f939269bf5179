// Reductions, scans and copies over cooperative groups.
#ifndef XLATE_COMMON_GROUP_ALGORITHMS_H
#define XLATE_COMMON_GROUP_ALGORITHMS_H

#include "copies.h"
#include "group_tiles.h"

namespace XLATE_GROUPS {

#define XLATE_GROUP_OPERATOR(name, formula)                          \
  template <class T>                                                 \
  struct name {                                                      \
    XLATE_ON_DEVICE T operator()(T a, T b) const { return formula; } \
  };
XLATE_GROUP_OPERATOR(plus, a + b)
XLATE_GROUP_OPERATOR(less, b < a ? b : a)
XLATE_GROUP_OPERATOR(greater, a < b ? b : a)
XLATE_GROUP_OPERATOR(bit_and, a &b)
XLATE_GROUP_OPERATOR(bit_or, a | b)
XLATE_GROUP_OPERATOR(bit_xor, a ^ b)

template <class T, class Operator = plus<T>>
XLATE_DEVICE T inclusive_scan(const coalesced_group &group, T value, Operator combine = Operator()) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, before);
  }
  return value;
}

template <class T, class Operator = plus<T>>
XLATE_DEVICE T exclusive_scan(const coalesced_group &group, T value, Operator combine = Operator()) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

// The order of operations is CUDA's, which matters in floating point.
template <unsigned Size, class T, class Operator>
XLATE_DEVICE auto reduce(const narrow_tile<Size> &tile, T first, Operator combine) ->
    typename std::decay<decltype(combine(first, first))>::type {
  typename std::decay<decltype(combine(first, first))>::type value = first;
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <class T, class Operator>
XLATE_DEVICE T reduce(const coalesced_group &group, T value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

// Each warp's scan, after the sums of the warps before it.
template <unsigned Size, class T, class Operator = plus<T>>
XLATE_DEVICE T inclusive_scan(const wide_tile<Size> &tile, T value, Operator combine = Operator()) {
  const thread_block_tile<32> warp(thread_block(), 32);
  const unsigned own = tile.thread_rank() / 32;
  value = inclusive_scan(warp, value, combine);
  const T sums = inclusive_scan(warp, tile.gather(value, warp.thread_rank() == 31), combine);
  const T before = warp.shfl(sums, own - 1);
  return own ? combine(value, before) : value;
}
template <unsigned Size, class T, class Operator = plus<T>>
XLATE_DEVICE T exclusive_scan(const wide_tile<Size> &tile, T value, Operator combine = Operator()) {
  const thread_block_tile<32> warp(thread_block(), 32);
  value = inclusive_scan(tile, value, combine);
  const T last_before = warp.shfl(tile.gather(value, warp.thread_rank() == 31), tile.thread_rank() / 32 - 1);
  const T before = warp.shfl_up(value, 1);
  return tile.thread_rank() == 0 ? T() : warp.thread_rank() == 0 ? last_before : before;
}
template <unsigned Size, class T, class Operator>
XLATE_DEVICE T reduce(const wide_tile<Size> &tile, T value, Operator combine) {
  const thread_block_tile<32> warp(thread_block(), 32);
  const T of_warps = tile.gather(T(reduce(warp, value, combine)), warp.thread_rank() == 0);
  return reduce(thread_block_tile<Size / 32>(thread_block(), Size / 32), of_warps, combine);
}

template <class Group, class Function, class... Arguments>
XLATE_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
XLATE_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) ->
    typename std::decay<decltype(function(arguments...))>::type {
  typename std::decay<decltype(function(arguments...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

// `to` is one of libcu++'s atomic objects. It returns the value that `to` had.
template <class Atomic, class T, class Operator>
XLATE_DEVICE T xlate_update(Atomic &to, T value, Operator combine) {
  typename Atomic::value_type old = to.load();
  while (!to.compare_exchange_weak(old, combine(old, value))) continue;
  return old;
}
template <class Group, class Atomic, class T, class Operator>
XLATE_DEVICE void reduce_update_async(const Group &group, Atomic &&to, T value, Operator combine) {
  value = reduce(group, value, combine);
  if (group.thread_rank() == 0) xlate_update(to, value, combine);
}
template <class Group, class Atomic, class T, class Operator, class = typename std::decay<Atomic>::type::value_type>
XLATE_DEVICE void reduce_store_async(const Group &group, Atomic &&to, T value, Operator combine) {
  value = reduce(group, value, combine);
  if (group.thread_rank() == 0) to.store(value);
}
template <class Group, class To, class T, class Operator>
XLATE_DEVICE void reduce_store_async(const Group &group, To *to, T value, Operator combine) {
  value = reduce(group, value, combine);
  if (group.thread_rank() == 0) *to = value;
}
template <class Group, class Atomic, class T, class Operator = plus<T>>
XLATE_DEVICE T inclusive_scan_update(const Group &group, Atomic &&to, T value, Operator combine = Operator()) {
  value = inclusive_scan(group, value, combine);
  const unsigned last = group.size() - 1;
  return combine(group.shfl(group.thread_rank() == last ? xlate_update(to, value, combine) : value, last), value);
}
template <class Group, class Atomic, class T, class Operator = plus<T>>
XLATE_DEVICE T exclusive_scan_update(const Group &group, Atomic &&to, T value, Operator combine = Operator()) {
  const T before = exclusive_scan(group, value, combine);
  const unsigned last = group.size() - 1;
  const T old = group.shfl(
      group.thread_rank() == last ? xlate_update(to, last ? combine(before, value) : value, combine) : value, last);
  return group.thread_rank() == 0 ? old : combine(old, before);
}

// The copy is made at once, so waiting for it is a barrier.
template <class Group>
XLATE_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  ::xlate::copy_together(to, from, bytes, group.thread_rank(), group.size());
}
template <class Group, class T>
XLATE_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  memcpy_async(group, to, from, (count < room ? count : room) * sizeof(T));
}
template <class Group>
XLATE_DEVICE void wait(const Group &group) {
  group.sync();
}
template <unsigned Stages, class Group>
XLATE_DEVICE void wait_prior(const Group &group) {
  group.sync();
}

}  // namespace XLATE_GROUPS

#endif  // XLATE_COMMON_GROUP_ALGORITHMS_H
