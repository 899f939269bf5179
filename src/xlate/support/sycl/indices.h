// A work-item's place, in CUDA's terms: 32-bit unsigned, with x as the dimension that varies fastest.
//
// Sub-groups do not span the rows of a work-group on every device. There, a kernel with warp operations is launched
// with its work-groups flattened to one row, and their true width and height travel as the range's offset.
// Level Zero's adapter takes an offset of zero to mean that of the kernel's last launch. So a kernel that is ever
// flattened has an offset in every launch, and any other never has one.
#ifndef XLATE_SYCL_INDICES_H
#define XLATE_SYCL_INDICES_H

#include "extensions.h"
#include "vectors.h"

namespace xlate {
namespace detail {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

inline sycl::nd_range<3> nd_range(dim3 groups, dim3 size, bool may_flatten) {
  const bool flatten = may_flatten && size.x % 32 != 0 && size.y * size.z > 1;
  const sycl::range<3> rows(size.z, size.y, size.x), local = flatten ? sycl::range<3>(1, 1, rows.size()) : rows;
  const sycl::id<3> offset = flatten ? sycl::id<3>(0, size.y, size.x) : sycl::id<3>(may_flatten, 0, 0);
  return {sycl::range<3>(groups.z, groups.y, groups.x) * local, local, offset};
}

// 0 unless the work-group is flattened.
XLATE_DEVICE unsigned flattened_extent([[maybe_unused]] int dimension) {
#ifdef XLATE_NATIVE_WORK_GROUPS
  return 0;
#else
  return unsigned(vendor::item().get_offset()[dimension]);
#endif
}

#pragma clang diagnostic pop

template <class Triple>
XLATE_DEVICE ::uint3 reversed(Triple triple) {
  return {unsigned(triple[2]), unsigned(triple[1]), unsigned(triple[0])};
}

}  // namespace detail

XLATE_DEVICE sycl::nd_item<3> work_item() { return vendor::item(); }
XLATE_DEVICE sycl::group<3> work_group() { return vendor::item().get_group(); }
XLATE_DEVICE ::uint3 group_id() { return detail::reversed(work_group().get_group_id()); }
XLATE_DEVICE dim3 group_range() { return detail::reversed(vendor::item().get_group_range()); }

XLATE_DEVICE ::uint3 local_id() {
  const ::uint3 id = detail::reversed(vendor::item().get_local_id());
  const unsigned width = detail::flattened_extent(2), height = detail::flattened_extent(1);
  return width ? ::uint3{id.x % width, id.x / width % height, id.x / width / height} : id;
}

XLATE_DEVICE dim3 local_range() {
  const dim3 size = detail::reversed(vendor::item().get_local_range());
  const unsigned width = detail::flattened_extent(2), height = detail::flattened_extent(1);
  return width ? dim3(width, height, size.x / width / height) : size;
}

}  // namespace xlate

#endif  // XLATE_SYCL_INDICES_H
