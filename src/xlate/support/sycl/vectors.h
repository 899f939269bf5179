// Vector types with CUDA's layout, in which a float3 has 12 bytes where a sycl::float3 has 16, and launch sizes.
#ifndef XLATE_SYCL_VECTORS_H
#define XLATE_SYCL_VECTORS_H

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

#endif  // XLATE_SYCL_VECTORS_H
