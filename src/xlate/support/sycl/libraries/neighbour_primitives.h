// CUB's primitives for a block that look at an item's neighbours, count items, or sort them by comparison.
#ifndef XLATE_SYCL_LIBRARIES_NEIGHBOUR_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_NEIGHBOUR_PRIMITIVES_H

#include "block_primitives.h"

namespace xlate::primitives {
namespace detail {

template <class T, int Threads>
struct neighbours : collective<cells<T, Threads>> {
  using collective<cells<T, Threads>>::collective;

 protected:
  // out[i] = op(item i, its neighbour on one `side`, that one's place in the tile). At the tile's end the neighbour is
  // `beyond`, and with none the result is `at_end(item)`.
  template <int Items, class Out, class Op, class End, class... Beyond>
  void combine(int side, const T (&in)[Items], Out (&out)[Items], Op op, End at_end, Beyond... beyond) {
    const int other = this->place + side, edge = side < 0 ? 0 : Items - 1;
    const bool is_inside = other >= 0 && other < Threads;
    this->shared[this->place] = in[Items - 1 - edge];
    barrier();
    T neighbour = this->shared[is_inside ? other : this->place];
    ((neighbour = is_inside ? neighbour : T(beyond)), ...);
    barrier();
    for (int step = 0, i = edge; step < Items; ++step, i -= side) {
      const T item = in[i];
      out[i] = step || is_inside || sizeof...(beyond) ? Out(op(item, neighbour, this->place * Items + i))
                                                      : Out(at_end(item));
      neighbour = item;
    }
  }
};

// An operator may take the place of its second operand.
template <class Op, class T>
bool differs(Op op, const T &a, const T &b, int place) {
  if constexpr (std::is_invocable_v<Op, T, T, int>)
    return op(a, b, place);
  else
    return op(a, b);
}

}  // namespace detail

template <class T, int Width, int Height = 1, int Depth = 1>
struct BlockAdjacentDifference : detail::neighbours<T, Width * Height * Depth> {
  using detail::neighbours<T, Width * Height * Depth>::neighbours;

#define XLATE_SUBTRACT(name, side)                                                                                    \
  template <int Items, class Out, class Op, class... Beyond>                                                          \
  void name(T(&in)[Items], Out(&out)[Items], Op op, Beyond... beyond) {                                               \
    this->combine(                                                                                                    \
        side, in, out, [&](T item, T neighbour, int) { return op(item, neighbour); }, dpl::identity<T>(), beyond...); \
  }
  XLATE_SUBTRACT(SubtractLeft, -1)
  XLATE_SUBTRACT(SubtractRight, 1)
};

template <class T, int Width, int Height = 1, int Depth = 1>
struct BlockDiscontinuity : detail::neighbours<T, Width * Height * Depth> {
  using detail::neighbours<T, Width * Height * Depth>::neighbours;

  template <int Items, class Flag, class Op, class... Beyond>
  void FlagHeads(Flag (&flags)[Items], T (&in)[Items], Op op, Beyond... beyond) {
    this->combine(
        -1, in, flags, [&](T item, T before, int place) { return detail::differs(op, before, item, place); },
        [](T) { return true; }, beyond...);
  }
  template <int Items, class Flag, class Op, class... Beyond>
  void FlagTails(Flag (&flags)[Items], T (&in)[Items], Op op, Beyond... beyond) {
    this->combine(
        1, in, flags, [&](T item, T after, int place) { return detail::differs(op, item, after, place + 1); },
        [](T) { return true; }, beyond...);
  }
  template <int Items, class Flag, class Op>
  void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], T (&in)[Items], Op op) {
    FlagHeads(heads, in, op), FlagTails(tails, in, op);
  }
};

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int Width, int Items, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT, int Height = 1,
          int Depth = 1>
struct BlockHistogram {
  struct TempStorage {};
  BlockHistogram() = default;
  BlockHistogram(TempStorage &) {}

  template <class Counter>
  void InitHistogram(Counter *bins) {
    for (int i = detail::thread(); i < Bins; i += Width * Height * Depth) bins[i] = 0;
  }
  template <class Counter>
  void Composite(T (&items)[Items], Counter *bins) {
    for (const T &item : items)
      ++sycl::atomic_ref<Counter, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[item]);
    barrier();
  }
  template <class Counter>
  void Histogram(T (&items)[Items], Counter *bins) {
    InitHistogram(bins), barrier(), Composite(items, bins);
  }
};

template <class Key, int Width, int Items, class Value = NullType, int Height = 1, int Depth = 1>
struct BlockMergeSort : detail::sorter<Key, Width * Height * Depth, Items, Value> {
  using detail::sorter<Key, Width * Height * Depth, Items, Value>::sorter;

#define XLATE_MERGE_SORT(name)                                                                                  \
  template <class Less>                                                                                         \
  void name(Key(&keys)[Items], Less less, int valid = detail::everything, Key = Key()) {                        \
    this->sort(less, valid, false, keys);                                                                       \
  }                                                                                                             \
  template <class Less>                                                                                         \
  void name(Key(&keys)[Items], Value(&values)[Items], Less less, int valid = detail::everything, Key = Key()) { \
    this->sort(less, valid, false, keys, values);                                                               \
  }
  XLATE_MERGE_SORT(Sort)
  XLATE_MERGE_SORT(StableSort)
};

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_NEIGHBOUR_PRIMITIVES_H
