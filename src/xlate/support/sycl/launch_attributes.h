// Launches with attributes, and cooperative ones.
#ifndef XLATE_SYCL_LAUNCH_ATTRIBUTES_H
#define XLATE_SYCL_LAUNCH_ATTRIBUTES_H

#include "kernel_pointers.h"
#include "kernel_queries.h"
#include "names.h"

namespace xlate::types {
#include "../common/launch_types.h"
}

namespace xlate {

// A grid's barrier needs all work-groups to run at once, and has one counter for the device. So such a kernel runs
// alone.
template <class Kernel>
error launch_cooperative_kernel(Kernel *kernel, dim3 groups, dim3 group_size, void **arguments, size_t local_bytes = 0,
                                stream_t stream = default_stream) {
  int each = 0;
  occupancy_max_active_blocks_per_multiprocessor(&each, kernel, group_size.x * group_size.y * group_size.z,
                                                 local_bytes);
  const size_t wanted = size_t(groups.x) * groups.y * groups.z, most = each * detail::limits().multiProcessorCount;
  if (wanted > most) {
    std::fprintf(stderr, "xlate: error: a cooperative launch has %zu work-groups, and the device runs %zu at once\n",
                 wanted, most);
    return detail::report(error_cooperative_launch_too_large);
  }
  device_synchronize();
  return launch_kernel(kernel, groups, group_size, arguments, local_bytes, stream);
}

template <class Kernel>
error launch_kernel_ex_c(const launch_config_t *config, Kernel *kernel, void **arguments) {
  const bool is_cooperative = std::any_of(config->attrs, config->attrs + config->numAttrs, [](const auto &each) {
    return each.id == launch_attribute_cooperative && each.val.cooperative;
  });
  return (is_cooperative ? launch_cooperative_kernel<Kernel>
                         : launch_kernel<Kernel>)(kernel, config->gridDim, config->blockDim, arguments,
                                                  config->dynamicSmemBytes, config->stream);
}

template <class... Parameters, class... Arguments>
error launch_kernel_ex(const launch_config_t *config, void (*kernel)(Parameters...), Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *addresses[] = {static_cast<void *>(std::addressof(converted))..., nullptr};
    return launch_kernel_ex_c(config, kernel, addresses);
  }(std::forward<Arguments>(arguments)...);
}

}  // namespace xlate

#endif  // XLATE_SYCL_LAUNCH_ATTRIBUTES_H
