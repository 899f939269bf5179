// Launches whose kernel a macro names, and whose configuration its user gives:
//
//   #define FOR_FLOATS(kernel, ...) xlate::launcher(XLATE_KERNEL(kernel<float>)) __VA_ARGS__
//   FOR_FLOATS(reverse, (groups, group_size)(data, 7));
#ifndef XLATE_SYCL_SPLIT_LAUNCHES_H
#define XLATE_SYCL_SPLIT_LAUNCHES_H

#include "kernel_names.h"

namespace xlate {

template <layout Layout = any_sub_groups, uint64_t Unit = vendor::unit, class Kernel>
auto launcher(Kernel kernel) {
  return [=](dim3 groups, dim3 group_size, size_t local_bytes = 0, stream_t stream = default_stream) {
    return launch<Layout, Unit>(kernel, groups, group_size, local_bytes, stream);
  };
}

}  // namespace xlate

#endif  // XLATE_SYCL_SPLIT_LAUNCHES_H
