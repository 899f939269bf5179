// What a kernel calls that runs once for a whole block. See xlate.emulator.stretches.
#ifndef XLATE_EMU_STRETCHES_H
#define XLATE_EMU_STRETCHES_H

#include "vectors.h"

namespace xlate {
namespace emu {

// Each thread's copy of a variable. As on a GPU, none is destroyed.
template <class T>
class Kept {
 public:
  explicit Kept(decltype(::blockDim) size)
      : count_(size_t(size.x) * size.y * size.z),
        copies_(static_cast<Copy *>(aligned_alloc(alignof(Copy), count_ * sizeof(Copy)))) {
    if (!copies_) fatal("no memory for a block's local variables");
  }
  Kept(decltype(::blockDim) size, const T &value) : Kept(size) {
    for (size_t rank = 0; rank < count_; ++rank) set(rank, value);
  }
  Kept(const Kept &) = delete;
  ~Kept() { free(copies_); }

  T &operator[](size_t rank) const { return copies_[rank].value; }
  T &set(size_t rank, const T &value) const {
    __builtin_memcpy(static_cast<void *>(copies_ + rank), (const void *)&value, sizeof(T));
    return (*this)[rank];
  }

 private:
  // g++ 12 cannot cast to a pointer to a `__restrict__` pointer.
  struct Copy {
    T value;
  };
  const size_t count_;
  Copy *const copies_;
};

// The threads of a block, of a kernel in which they `MayReturn` before its end.
template <bool MayReturn>
class Threads {
 public:
  explicit Threads(decltype(::blockDim) size) : size_(size), live_(size.x * size.y * size.z) {}

  // Runs a stretch for those that have not returned. False once all have.
  template <class Stretch>
  __attribute__((always_inline)) bool each(Stretch stretch) {
    size_t rank = 0;
    for (unsigned z = 0; z < size_.z; ++z)
      for (unsigned y = 0; y < size_.y; ++y)
        for (unsigned x = 0; x < size_.x; ++x, ++rank) {
          if (MayReturn && has_returned_[rank]) continue;
          if (!stretch({x, y, z}, rank)) has_returned_[rank] = true, --live_;
        }
    return live_ != 0;
  }

 private:
  const decltype(::blockDim) size_;
  unsigned live_;
  bool has_returned_[MayReturn ? max_block_threads : 1] = {};
};

}  // namespace emu
}  // namespace xlate

#endif  // XLATE_EMU_STRETCHES_H
