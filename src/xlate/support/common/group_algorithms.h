// Reductions, scans and copies over cooperative groups.
#ifndef XLATE_COMMON_GROUP_ALGORITHMS_H
#define XLATE_COMMON_GROUP_ALGORITHMS_H

#include "groups.h"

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

template <class Group, class T, class Operator = plus<T>>
XLATE_DEVICE T inclusive_scan(const Group &group, T value, Operator combine = Operator()) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, before);
  }
  return value;
}

template <class Group, class T, class Operator = plus<T>>
XLATE_DEVICE T exclusive_scan(const Group &group, T value, Operator combine = Operator()) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

// The order of operations is CUDA's, which matters in floating point.
template <unsigned Size, class Parent, class T, class Operator>
XLATE_DEVICE auto reduce(const thread_block_tile<Size, Parent> &tile, T first, Operator combine) ->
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

// The copy is made at once, so waiting for it is a barrier.
template <class Group>
XLATE_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes; i += group.size())
    static_cast<char *>(to)[i] = static_cast<const char *>(from)[i];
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
