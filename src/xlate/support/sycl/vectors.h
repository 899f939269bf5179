// Vector types with CUDA's layout, in which a float3 has 12 bytes where a sycl::float3 has 16, and launch sizes.
#ifndef XLATE_SYCL_VECTORS_H
#define XLATE_SYCL_VECTORS_H

#include <type_traits>
#include <utility>

#include "../common/vectors.h"
#include "dialect.h"

namespace xlate::types {

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {}
  constexpr dim3(::uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator ::uint3() const { return {x, y, z}; }
};

}  // namespace xlate::types

namespace xlate {

template <class T, class... Listed>
constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);
template <class T>
constexpr bool is_wide_vector =
    is_one_of<T, ::int4, ::uint4, ::float4, ::long2, ::ulong2, ::longlong2, ::ulonglong2, ::double2>;

template <class T>
struct wide_destination {
  T &place;
  T &operator=(const T &value) {
    typedef int bits __attribute__((vector_size(16), may_alias));
    *reinterpret_cast<bits *>(&place) = *reinterpret_cast<const bits *>(&value);
    return place;
  }
};

// `at_once(place) = value` copies a vector of 16 bytes with one load and one store. Anything else is assigned as usual.
template <class Place, class T = std::remove_reference_t<Place>>
decltype(auto) at_once(Place &&place) {
  if constexpr (std::is_lvalue_reference_v<Place> && is_wide_vector<T>)
    return wide_destination<T>{place};
  else
    return std::forward<Place>(place);
}

}  // namespace xlate

#endif  // XLATE_SYCL_VECTORS_H
