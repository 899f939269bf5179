// CUB's primitives for a whole block. They keep the order of an operator's operands. Where work-groups are made of
// warps, reductions and scans use shuffles, and only the warps' totals go through local memory.
#ifndef XLATE_SYCL_LIBRARIES_BLOCK_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_BLOCK_PRIMITIVES_H

#include "../local_memory.h"
#include "warp_primitives.h"

namespace xlate::primitives {
namespace detail {

template <class Storage>
struct collective {
  using TempStorage = Storage;
  collective() : shared(XLATE_LOCAL(Storage)) {}
  collective(Storage &given) : shared(given) {}
  Storage &shared;
  const int place = thread();
};

// Up to 32 threads each take a run of this many values.
constexpr int run_of(int threads) { return (threads + 31) / 32; }

#ifdef XLATE_NATIVE_WORK_GROUPS
constexpr bool has_whole_warps(int threads) { return threads % 32 == 0; }
#else
constexpr bool has_whole_warps(int) { return false; }
#endif

// A key as a number that sorts the same way.
template <class Key>
uint64_t radix_digits(Key key, int first_bit, int end_bit, bool descending) {
  const uint64_t top = uint64_t(1) << (8 * sizeof(Key) - 1);
  uint64_t bits = bits_as<uint64_t>(key);
  if constexpr (std::is_integral_v<Key>)
    bits ^= std::is_signed_v<Key> ? top : 0;
  else
    bits = bits > top ? ~bits : bits | top;
  return first_bit < end_bit ? (descending ? ~bits : bits) << (64 - end_bit) >> (64 - end_bit + first_bit) : 0;
}

}  // namespace detail

// Only thread 0 gets the result.
template <class T, int Width, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Height = 1, int Depth = 1>
struct BlockReduce : detail::collective<detail::cells<T, Width * Height * Depth>> {
  static constexpr int threads = Width * Height * Depth, run = detail::run_of(threads);
  using detail::collective<detail::cells<T, threads>>::collective;

  template <class Op>
  T Reduce(T value, Op op, int valid = threads) {
    auto &shared = this->shared;
    const int first = this->place * run, end = sycl::min(valid, int(threads));
    if constexpr (detail::has_whole_warps(threads)) {
      typename WarpReduce<T>::TempStorage none;
      value = WarpReduce<T>(none).Reduce(value, op, valid >= threads ? 32 : valid - this->place / 32 * 32);
      if (this->place % 32 == 0) shared[this->place / 32] = value;
      barrier();
      if (this->place == 0)
        for (int warp = 1; warp < threads / 32; ++warp)
          if (warp * 32 < end) value = op(value, shared[warp]);
      return value;
    }
    shared[this->place] = value;
    barrier();
    for (int i = first + 1; i < first + run && i < end; ++i) shared[first] = op(shared[first], shared[i]);
    barrier();
    if (this->place == 0) value = shared[0];
    for (int i = run; this->place == 0 && i < end; i += run) value = op(value, shared[i]);
    return barrier(), value;
  }
  template <int Items, class Op>
  T Reduce(T (&items)[Items], Op op) {
    return Reduce(detail::fold(items, op), op);
  }
  T Sum(T value, int valid = threads) { return Reduce(value, primitives::Sum(), valid); }
  template <int Items>
  T Sum(T (&items)[Items]) {
    return Reduce(items, primitives::Sum());
  }
};

// A call may end with a variable for the block's total, or with a function that turns that total into a prefix.
template <class T, int Width, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Height = 1, int Depth = 1>
struct BlockScan : detail::collective<detail::cells<T, Width * Height * Depth + 1>> {
  static constexpr int threads = Width * Height * Depth, run = detail::run_of(threads);
  using detail::collective<detail::cells<T, threads + 1>>::collective;

  template <class In, class Out, class Op, class... Last, class = std::invoke_result_t<Op, T, T>>
  void InclusiveScan(In &&in, Out &out, Op op, Last &...last) {
    scan<true>(in, out, nullptr, op, last...);
  }
  template <class In, class Out, class Op, class... Last, class = std::invoke_result_t<Op, T, T>>
  void InclusiveScan(In &&in, Out &out, T start, Op op, Last &...last) {
    scan<true>(in, out, &start, op, last...);
  }
  template <class In, class Out, class Op, class... Last, class = std::invoke_result_t<Op, T, T>>
  void ExclusiveScan(In &&in, Out &out, Op op, Last &...last) {
    scan<false>(in, out, nullptr, op, last...);
  }
  template <class In, class Out, class Op, class... Last, class = std::invoke_result_t<Op, T, T>>
  void ExclusiveScan(In &&in, Out &out, T start, Op op, Last &...last) {
    scan<false>(in, out, &start, op, last...);
  }
  template <class In, class Out, class... Last>
  void InclusiveSum(In &&in, Out &out, Last &...last) {
    InclusiveScan(in, out, Sum(), last...);
  }
  template <class In, class Out, class... Last>
  void ExclusiveSum(In &&in, Out &out, Last &...last) {
    ExclusiveScan(in, out, T(), Sum(), last...);
  }

 private:
  template <bool Inclusive, class In, class Op, class... Last>
  void scan(const In &value, T &result, const T *start, Op op, Last &...last) {
    T items[1] = {T(value)};
    scan<Inclusive>(items, items, start, op, last...);
    result = items[0];
  }

  template <bool Inclusive, int Items, class Op, class... Last>
  void scan(const T (&in)[Items], T (&out)[Items], const T *start, Op op, Last &...last) {
    const T before = total_before(detail::fold(in, op), op);
    T prefix = start ? *start : in[0];
    bool has_prefix = start;
    (conclude(last, prefix, has_prefix), ...);
    if (this->place > 0) prefix = has_prefix ? T(op(prefix, before)) : before, has_prefix = true;
    for (int i = 0; i < Items; ++i) {
      const T through = has_prefix ? T(op(prefix, in[i])) : in[i];
      out[i] = Inclusive ? through : prefix;
      prefix = through, has_prefix = true;
    }
    barrier();
  }

  // That of the threads before this one, if there are any. The last cell but one then has the block's.
  template <class Op>
  T total_before(T own, Op op) {
    if constexpr (!detail::has_whole_warps(threads)) {
      scan_totals(own, op);
      return total_through(sycl::max(this->place - 1, 0), op);
    } else {
      T *totals = &this->shared[threads - threads / 32];
      const int warp = this->place / 32, lane = this->place % 32;
      typename WarpScan<T>::TempStorage none;
      WarpScan<T>(none).InclusiveScan(own, own, op);
      if (lane == 31) totals[warp] = own;
      barrier();
      if (warp == 0) {
        T total = totals[sycl::min(lane, threads / 32 - 1)];
        WarpScan<T>(none).InclusiveScan(total, total, op);
        if (lane < threads / 32) totals[lane] = total;
      }
      barrier();
      const T in_warp = lanes::shfl_up_sync(~0u, own, 1);
      return warp == 0 ? in_warp : lane == 0 ? totals[warp - 1] : T(op(totals[warp - 1], in_warp));
    }
  }

  // Leaves a scan within each run, except that a run's last value covers the runs before it too.
  template <class Op>
  void scan_totals(T own, Op op) {
    auto &shared = this->shared;
    const int first = this->place * run;
    shared[this->place] = own;
    barrier();
    for (int i = first + 1; i < first + run && i < threads; ++i) shared[i] = op(shared[i - 1], shared[i]);
    barrier();
    for (int i = run; this->place == 0 && i < threads; i += run)
      shared[end_of_run(i)] = op(shared[i - 1], shared[end_of_run(i)]);
    barrier();
  }
  static int end_of_run(int index) { return sycl::min(index / run * run + run, int(threads)) - 1; }
  template <class Op>
  T total_through(int index, Op op) {
    auto &shared = this->shared;
    return index < run || index == end_of_run(index) ? shared[index]
                                                     : T(op(shared[index / run * run - 1], shared[index]));
  }

  void conclude(T &total, T &, bool &) { total = this->shared[threads - 1]; }
  template <class Callback>
  void conclude(Callback &callback, T &prefix, bool &has_prefix) {
    if (this->place < 32) prefix = callback(this->shared[threads - 1]);
    if (this->place == 0) this->shared[threads] = prefix;
    barrier();
    prefix = this->shared[threads], has_prefix = true;
  }
};

template <class T, int Width, int Items, bool TimeSliced = false, int Height = 1, int Depth = 1>
struct BlockExchange : detail::collective<detail::cells<T, Width * Height * Depth * Items>> {
  static constexpr int threads = Width * Height * Depth;
  using detail::collective<detail::cells<T, threads * Items>>::collective;

#define XLATE_EXCHANGE(name, from, to)               \
  template <class Out>                               \
  void name(const T(&in)[Items], Out(&out)[Items]) { \
    exchange(in, from(), out, to());                 \
  }                                                  \
  void name(T(&items)[Items]) { name(items, items); }
  XLATE_EXCHANGE(StripedToBlocked, striped, blocked)
  XLATE_EXCHANGE(BlockedToStriped, blocked, striped)
  XLATE_EXCHANGE(WarpStripedToBlocked, warp_striped, blocked)
  XLATE_EXCHANGE(BlockedToWarpStriped, blocked, warp_striped)

#define XLATE_SCATTER(name, to)                                           \
  template <class Out, class Rank>                                        \
  void name(const T(&in)[Items], Out(&out)[Items], Rank(&ranks)[Items]) { \
    exchange(in, ranks, out, to());                                       \
  }                                                                       \
  template <class Rank>                                                   \
  void name(T(&items)[Items], Rank(&ranks)[Items]) {                      \
    name(items, items, ranks);                                            \
  }
  XLATE_SCATTER(ScatterToBlocked, blocked)
  XLATE_SCATTER(ScatterToStriped, striped)

 private:
  detail::arrangement blocked() const { return detail::blocked(this->place, Items); }
  detail::arrangement striped() const { return detail::striped(this->place, threads); }
  detail::arrangement warp_striped() const { return detail::warp_striped(this->place, Items); }

  template <class Places, class Out>
  void exchange(const T (&in)[Items], const Places &from, Out (&out)[Items], detail::arrangement to) {
    for (int i = 0; i < Items; ++i) this->shared[from[i]] = in[i];
    barrier();
    detail::load(to, &this->shared[0], out);
    barrier();
  }
};

namespace detail {

// A stable merge sort. A thread keeps its keys, and follows their places as sorted runs are merged in pairs.
template <class Key, int Threads, int Items, class Value>
struct sorter : collective<cells<std::aligned_union_t<0, Key, Value>, Threads * Items>> {
  using collective<cells<std::aligned_union_t<0, Key, Value>, Threads * Items>>::collective;

 protected:
  // Only the first `valid` keys of the tile move.
  template <class Less, class... Values>
  void sort(Less less, int valid, bool stripes, Key (&keys)[Items], Values &...values) {
    Key *all = reinterpret_cast<Key *>(&this->shared[0]);
    const arrangement own = blocked(this->place, Items);
    const int end = sycl::min(valid, Threads * Items);
    int ranks[Items];
    for (int i = 0; i < Items; ++i) {
      ranks[i] = own[i] < end ? own[0] : own[i];
      for (int other = 0; other < Items; ++other)
        if (own[i] < end && own[other] < end && other != i) ranks[i] += precedes(less, keys[other], keys[i], other < i);
    }
    for (int length = Items; length < Threads * Items; length *= 2) {
      for (int i = 0; i < Items; ++i) all[ranks[i]] = keys[i];
      barrier();
      const int run = own[0] / length, partner = (run ^ 1) * length;
      const bool is_second = run % 2;
      for (int i = 0; i < Items && own[i] < end; ++i) {
        int low = partner, high = sycl::min(partner + length, end);
        while (low < high) {
          const int middle = (low + high) / 2;
          precedes(less, all[middle], keys[i], is_second) ? low = middle + 1 : high = middle;
        }
        ranks[i] += low - partner - (is_second ? length : 0);
      }
      barrier();
    }
    const arrangement to = stripes ? striped(this->place, Threads) : own;
    move(keys, ranks, to), (move(values, ranks, to), ...);
  }
  // Of two equal keys, the one that came first stays first.
  template <class Less>
  static bool precedes(Less &less, Key &one, Key &other, bool came_first) {
    return came_first ? !less(other, one) : bool(less(one, other));
  }
  template <class T>
  void move(T (&items)[Items], const int (&ranks)[Items], arrangement to) {
    T *all = reinterpret_cast<T *>(&this->shared[0]);
    for (int i = 0; i < Items; ++i) all[ranks[i]] = items[i];
    barrier();
    load(to, all, items);
    barrier();
  }
};

inline auto by_digits(int first_bit, int end_bit, bool descending) {
  return [=](auto a, auto b) {
    return radix_digits(a, first_bit, end_bit, descending) < radix_digits(b, first_bit, end_bit, descending);
  };
}

}  // namespace detail

template <class Key, int Width, int Items, class Value = NullType, int RadixBits = 4>
struct BlockRadixSort : detail::sorter<Key, Width, Items, Value> {
  using detail::sorter<Key, Width, Items, Value>::sorter;

#define XLATE_SORT(name, descending, stripes)                                                                 \
  void name(Key(&keys)[Items], int first_bit = 0, int end_bit = 8 * sizeof(Key)) {                            \
    this->sort(detail::by_digits(first_bit, end_bit, descending), detail::everything, stripes, keys);         \
  }                                                                                                           \
  void name(Key(&keys)[Items], Value(&values)[Items], int first_bit = 0, int end_bit = 8 * sizeof(Key)) {     \
    this->sort(detail::by_digits(first_bit, end_bit, descending), detail::everything, stripes, keys, values); \
  }
  XLATE_SORT(Sort, false, false)
  XLATE_SORT(SortDescending, true, false)
  XLATE_SORT(SortBlockedToStriped, false, true)
  XLATE_SORT(SortDescendingBlockedToStriped, true, true)
};

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_BLOCK_PRIMITIVES_H
