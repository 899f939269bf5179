// The copies that CUDA makes asynchronously within a kernel. Here they are made at once.
#ifndef XLATE_COMMON_COPIES_H
#define XLATE_COMMON_COPIES_H

#include <cstddef>

#include "base.h"

namespace xlate {

// The share of one thread among `threads`.
XLATE_DEVICE void copy_together(void *to, const void *from, size_t bytes, size_t rank, size_t threads) {
  typedef uint32_t __attribute__((may_alias)) Word;
  if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % sizeof(Word) == 0)
    for (size_t i = rank; i < bytes / sizeof(Word); i += threads)
      static_cast<Word *>(to)[i] = static_cast<const Word *>(from)[i];
  else
    for (size_t i = rank; i < bytes; i += threads) static_cast<char *>(to)[i] = static_cast<const char *>(from)[i];
}

// The last `zeros` of the bytes are not read, and become zero.
XLATE_DEVICE void copy_and_pad(void *to, const void *from, size_t bytes, size_t zeros) {
  copy_together(to, from, bytes - zeros, 0, 1);
  for (size_t i = bytes - zeros; i < bytes; ++i) static_cast<char *>(to)[i] = 0;
}

}  // namespace xlate

#endif  // XLATE_COMMON_COPIES_H
