// The books of a memory pool. Its memory is plain device memory, and nothing is kept back once it is freed.
#ifndef XLATE_COMMON_POOL_BOOKS_H
#define XLATE_COMMON_POOL_BOOKS_H

#include <cstdint>

namespace xlate {
namespace pools {

// With CUDA's numbers. The first three are of type int.
enum attribute { first_of_reuse = 1, threshold = 4, reserved, most_reserved, used, most_used };

struct pool {
  uint64_t values[most_used + 1] = {0, 1, 1, 1};

  // The caller holds the lock on its allocations.
  void count(int64_t bytes) {
    values[reserved] = values[used] += bytes;
    if (values[used] > values[most_used]) values[most_used] = values[used];
    if (values[reserved] > values[most_reserved]) values[most_reserved] = values[reserved];
  }
};

inline pool *standard() {
  static pool instance;
  return &instance;
}
inline pool *&current() {
  static pool *chosen = standard();
  return chosen;
}

}  // namespace pools
}  // namespace xlate

#endif  // XLATE_COMMON_POOL_BOOKS_H
