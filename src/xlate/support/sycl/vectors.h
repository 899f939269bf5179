// Vector types with CUDA's layout, in which a float3 has 12 bytes where a sycl::float3 has 16, and launch sizes.
#ifndef XLATE_SYCL_VECTORS_H
#define XLATE_SYCL_VECTORS_H

#include <memory>
#include <type_traits>
#include <utility>

#include "dialect.h"

#include "../common/vectors.h"

namespace xlate::types {

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {}
  constexpr dim3(::uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator ::uint3() const { return {x, y, z}; }
};

}  // namespace xlate::types

namespace xlate {

// The value of a place in memory. One that is aligned to 16 bytes is read, and later stored, 16 bytes at a time.
// For NVIDIA, DPC++ would copy it in halves, and keep a copy of it on the stack.
template <class Place, class T = std::remove_const_t<std::remove_reference_t<Place>>>
XLATE_DEVICE decltype(auto) at_once(Place &&place) {
  constexpr bool is_wide = alignof(T) >= 16 && (sizeof(T) == 16 || sizeof(T) == 32 || sizeof(T) == 64);
  if constexpr (is_wide && std::is_class_v<T> && std::is_trivially_copyable_v<T> && !std::is_volatile_v<T>) {
    typedef int Bits __attribute__((vector_size(sizeof(T)), aligned(16), may_alias));
    const Bits bits = *reinterpret_cast<const Bits *>(std::addressof(place));
    return __builtin_bit_cast(T, bits);
  } else {
    return std::forward<Place>(place);
  }
}

}  // namespace xlate

#endif  // XLATE_SYCL_VECTORS_H
