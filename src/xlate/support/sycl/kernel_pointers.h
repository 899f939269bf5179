// Launches through pointers. A device cannot call through one, so the host looks up the kernel that it points to.
#ifndef XLATE_SYCL_KERNEL_POINTERS_H
#define XLATE_SYCL_KERNEL_POINTERS_H

#include "launch.h"

namespace xlate {
namespace detail {

struct launcher {
  error (*call)(const launch_config &, void **);
  std::vector<size_t> sizes;  // of the parameters, and then 0
};
using launchers = std::map<const void *, launcher>;

template <auto Kernel, layout Layout, uint64_t Unit, class... Parameters, size_t... Place>
error launch_listed(const launch_config &config, [[maybe_unused]] void **arguments, void (*)(Parameters...),
                    std::index_sequence<Place...>) {
  return submit_kernel<Layout, Unit>(
      config, direct_call<Kernel>(),
      argument<std::decay_t<Parameters>>{*static_cast<std::decay_t<Parameters> *>(arguments[Place])}...);
}

template <auto Kernel, layout Layout, uint64_t Unit, class... Parameters>
bool enter(void (*)(Parameters...)) {
  lasting<launchers>()[reinterpret_cast<const void *>(Kernel)] = {
      [](const launch_config &config, void **arguments) {
        return launch_listed<Kernel, Layout, Unit>(config, arguments, Kernel, std::index_sequence_for<Parameters...>());
      },
      {sizeof(Parameters)..., 0}};
  return true;
}

template <auto Kernel, layout Layout, uint64_t Unit>
inline const bool is_entered = enter<Kernel, Layout, Unit>(Kernel);

inline const launcher &known_kernel(const void *kernel) {
  const auto found = lasting<launchers>().find(kernel);
  if (found == lasting<launchers>().end())
    stop("a kernel was launched through a pointer that did not come from xlate::kernel_pointer");
  return found->second;
}
inline error launch_at(const void *kernel, const launch_config &config, void **arguments) {
  return known_kernel(kernel).call(config, arguments);
}

template <class... Parameters>
struct pointer_launch {
  launch_config config;
  void (*kernel)(Parameters...);
  void operator()(std::decay_t<Parameters>... arguments) const {
    void *addresses[] = {static_cast<void *>(std::addressof(arguments))..., nullptr};
    launch_at(reinterpret_cast<const void *>(kernel), config, addresses);
  }
};

}  // namespace detail

// The address of a kernel, made known to launches.
template <auto Kernel, layout Layout = any_sub_groups, uint64_t Unit = vendor::unit>
constexpr auto kernel_pointer() {
  static_cast<void>(&detail::is_entered<Kernel, Layout, Unit>);
  return Kernel;
}

template <class... Parameters>
detail::pointer_launch<Parameters...> launch(void (*kernel)(Parameters...), dim3 groups, dim3 group_size,
                                             size_t local_bytes = 0, stream_t stream = default_stream) {
  return {{groups, group_size, local_bytes, stream}, kernel};
}

template <class Kernel>
error launch_kernel(Kernel *kernel, dim3 groups, dim3 group_size, void **arguments, size_t local_bytes = 0,
                    stream_t stream = default_stream) {
  return detail::launch_at((const void *)kernel, {groups, group_size, local_bytes, stream}, arguments);
}

}  // namespace xlate

#endif  // XLATE_SYCL_KERNEL_POINTERS_H
