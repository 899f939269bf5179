// CUB's operators and its loads and stores by one thread. These and the other primitives keep CUB's names.
#ifndef XLATE_SYCL_LIBRARIES_THREAD_PRIMITIVES_H
#define XLATE_SYCL_LIBRARIES_THREAD_PRIMITIVES_H

#include <limits>

#include "../barriers.h"
#include "../errors.h"
#include "functional.h"

namespace xlate::primitives {

using Sum = std::plus<>;
using Equality = std::equal_to<>;
using Inequality = std::not_equal_to<>;
using Difference = std::minus<>;
using Max = dpl::maximum<>;
using Min = dpl::minimum<>;
struct NullType {};

template <class Key, class Value>
struct KeyValuePair {
  Key key;
  Value value;
  KeyValuePair() = default;
  KeyValuePair(Key k, Value v) : key(k), value(v) {}
};

// Among equal values the lower key wins.
struct ArgMax {
  template <class Pair>
  Pair operator()(const Pair &a, const Pair &b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};
struct ArgMin {
  template <class Pair>
  Pair operator()(const Pair &a, const Pair &b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

// These choose how a result is computed, and not what it is.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

inline error check(error status) {
  if (status) xlate::detail::stop(get_error_string(status));
  return status;
}

namespace detail {

constexpr int everything = std::numeric_limits<int>::max();

// Room for values that no constructor has run on.
template <class T, int Count>
struct cells {
  alignas(T) unsigned char bytes[Count * sizeof(T)];
  T &operator[](int index) { return reinterpret_cast<T *>(bytes)[index]; }
};

XLATE_DEVICE int thread() {
  const ::uint3 id = local_id();
  const dim3 size = local_range();
  return (id.z * size.y + id.y) * size.x + id.x;
}

// Which items of a tile a thread has: item i is at first + i * step.
struct arrangement {
  int first, step;
  int operator[](int item) const { return first + item * step; }
};
inline arrangement blocked(int thread, int items) { return {thread * items, 1}; }
inline arrangement striped(int thread, int threads) { return {thread, threads}; }
inline arrangement warp_striped(int thread, int items) { return {thread / 32 * 32 * items + thread % 32, 32}; }

template <class In, class T, int Items, class... Default>
void load(arrangement places, In in, T (&items)[Items], int valid = everything, Default... beyond) {
  for (int i = 0; i < Items; ++i) {
    if (places[i] < valid)
      items[i] = in[places[i]];
    else
      ((items[i] = beyond), ...);
  }
}
template <class Out, class T, int Items>
void store(arrangement places, Out out, T (&items)[Items], int valid = everything) {
  for (int i = 0; i < Items; ++i)
    if (places[i] < valid) out[places[i]] = items[i];
}

template <class T, int Items, class Op>
auto fold(T (&items)[Items], Op op) {
  std::remove_const_t<T> total = items[0];
  for (int i = 1; i < Items; ++i) total = op(total, items[i]);
  return total;
}

}  // namespace detail

#define XLATE_DIRECT(Verb, verb)                                                                                       \
  template <class Memory, class T, int Items, class... Limits>                                                         \
  void Verb##DirectBlocked(int thread, Memory memory, T(&items)[Items], Limits... limits) {                            \
    detail::verb(detail::blocked(thread, Items), memory, items, limits...);                                            \
  }                                                                                                                    \
  template <int Threads, class Memory, class T, int Items, class... Limits>                                            \
  void Verb##DirectStriped(int thread, Memory memory, T(&items)[Items], Limits... limits) {                            \
    detail::verb(detail::striped(thread, Threads), memory, items, limits...);                                          \
  }                                                                                                                    \
  template <class Memory, class T, int Items, class... Limits>                                                         \
  void Verb##DirectWarpStriped(int thread, Memory memory, T(&items)[Items], Limits... limits) {                        \
    detail::verb(detail::warp_striped(thread, Items), memory, items, limits...);                                       \
  }                                                                                                                    \
                                                                                                                       \
  template <class T, int Width, int Items, Block##Verb##Algorithm How = Block##Verb##Algorithm(), int Height = 1,      \
            int Depth = 1>                                                                                             \
  struct Block##Verb {                                                                                                 \
    struct TempStorage {};                                                                                             \
    Block##Verb() = default;                                                                                           \
    Block##Verb(TempStorage &) {}                                                                                      \
    template <class Memory, class... Limits>                                                                           \
    void Verb(Memory memory, T (&items)[Items], Limits... limits) {                                                    \
      const int thread = detail::thread();                                                                             \
      const bool stripes = int(How) == int(BLOCK_LOAD_STRIPED);                                                        \
      detail::verb(stripes ? detail::striped(thread, Width * Height * Depth) : detail::blocked(thread, Items), memory, \
                   items, limits...);                                                                                  \
    }                                                                                                                  \
  };
XLATE_DIRECT(Load, load)
XLATE_DIRECT(Store, store)

}  // namespace xlate::primitives

#endif  // XLATE_SYCL_LIBRARIES_THREAD_PRIMITIVES_H
