// Memory that the work-items of a work-group share.
#ifndef XLATE_SYCL_LOCAL_MEMORY_H
#define XLATE_SYCL_LOCAL_MEMORY_H

#include "extensions.h"

// An object of the given type, one for each place where this is written: auto &tile = XLATE_LOCAL(float[16][16]).
#define XLATE_LOCAL(...) xlate::local_memory<__VA_ARGS__>([] {})

namespace xlate {
namespace detail {

template <class T, size_t Alignment, bool = std::is_trivial_v<T> && !std::is_const_v<T>>
struct alignas(Alignment) local_storage {
  std::remove_volatile_t<T> object;
};
// No constructor runs.
template <class T, size_t Alignment>
struct alignas(Alignment) local_storage<T, Alignment, false> {
  unsigned char object[sizeof(T)];
};

}  // namespace detail

// Programs read arrays of scalars as vectors, so arrays are aligned for that.
template <class T, size_t Alignment = sizeof(T) < 16 ? 1 : 16, class Place>
XLATE_DEVICE T &local_memory(Place) {
  using Storage = detail::local_storage<T, (Alignment > alignof(T) ? Alignment : alignof(T))>;
  return reinterpret_cast<T &>(vendor::work_group_object<Storage, Place>().object);
}

// The memory whose size the launch gave.
template <class T>
XLATE_DEVICE T *dynamic_local_memory() {
  return static_cast<T *>(vendor::work_group_scratch());
}

}  // namespace xlate

#endif  // XLATE_SYCL_LOCAL_MEMORY_H
