// Launches. A kernel is a plain function, which a parallel_for calls with the launch's arguments:
//
//   xlate::launch<scale>(groups, group_size, local_bytes, stream)(data, 2.5f);
//
// The arguments are evaluated once, on the host, and converted to the kernel's parameter types there.
#ifndef XLATE_SYCL_LAUNCH_H
#define XLATE_SYCL_LAUNCH_H

#include "indices.h"
#include "queues.h"

namespace xlate {
namespace types {

// A kernel that has warp operations is launched with `warps`: its sub-groups are then CUDA's warps.
enum layout { any_sub_groups, warps };

struct launch_config {
  dim3 groups, group_size;
  size_t local_bytes;
  stream_t stream;
  launch_config(dim3 count, dim3 size, size_t bytes = 0, stream_t where = default_stream)
      : groups(count), group_size(size), local_bytes(bytes), stream(where) {}
};

}  // namespace types

namespace detail {

// An argument on its way to the device. It travels as its bytes, whatever constructors and destructor it has.
template <class T, bool = std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T>>
struct argument {
  T value;
  T &get() { return value; }
};
template <class T>
struct argument<T, false> {
  alignas(T) unsigned char bytes[sizeof(T)];
  argument(const T &value) { __builtin_memcpy(bytes, static_cast<const void *>(std::addressof(value)), sizeof(T)); }
  T &get() { return *reinterpret_cast<T *>(bytes); }
};

// Numbers and pointers become parameters of the kernel itself. Only then does the compiler know that a pointer is to
// global memory, and so cannot reach local memory.
template <class T>
constexpr bool is_bare =
    std::is_arithmetic_v<T> || (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>);
template <class T, bool Copyable>
auto for_capture(const argument<T, Copyable> &given) {
  if constexpr (is_bare<T>)
    return given.value;
  else
    return given;
}
template <class Stored>
XLATE_DEVICE auto &value_of(Stored &stored) {
  if constexpr (is_bare<Stored>)
    return stored;
  else
    return stored.get();
}

inline bool is_valid(const launch_config &config) {
  const dim3 groups = config.groups, size = config.group_size;
  const bool fits = size.x <= 1024 && size.y <= 1024 && size.z <= 64 && size.x * size.y * size.z <= 1024;
  return fits && size.x && size.y && size.z && groups.x - 1 < 0x7fffffffu && groups.y - 1 < 65535 &&
         groups.z - 1 < 65535;
}

// Each work-item gets copies of its own.
template <class Call, class... Stored>
XLATE_DEVICE void run(const Call &call, Stored... stored) {
  vendor::provide_scratch();
  call(detail::value_of(stored)...);
}

// Unit keeps the kernels of two files apart, should both have a static function of one name.
template <layout Layout, uint64_t Unit, class Call, class... Stored>
void add_kernel(sycl::handler &handler, sycl::nd_range<3> range, size_t local_bytes, Call call, Stored... stored) {
  if constexpr (Layout == warps) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-attributes"  // the scratch size is no conflicting property
    vendor::parallel_for(handler, range, local_bytes,
                         [=](sycl::nd_item<3>) XLATE_WARP_KERNEL { detail::run(call, stored...); });
#pragma clang diagnostic pop
  } else {
    // The test always holds. It lets the compiler drop the index arithmetic of flattened work-groups.
    vendor::parallel_for(handler, range, local_bytes, [=](sycl::nd_item<3>) {
      if (!flattened_extent(2)) detail::run(call, stored...);
    });
  }
}

// Intel's GPUs take 2,048 bytes of arguments, of which the runtime needs some. CUDA takes 32 KB.
constexpr size_t most_argument_bytes = 2048 - 64;

template <layout Layout, uint64_t Unit, class Call, class... Stored>
error submit_kernel(const launch_config &config, Call call, Stored... stored) {
  if (!is_valid(config)) return report(error_invalid_configuration);
  if (config.local_bytes > 227 << 10) return report(error_invalid_value);
  current_device();
  const bool may_flatten = Layout == warps && !vendor::has_native_work_groups(resolve(config.stream).device->device);
  const sycl::nd_range<3> range = nd_range(config.groups, config.group_size, may_flatten);
  const size_t local_bytes = config.local_bytes;
  const auto whole = [=] { detail::run(call, stored...); };
  if constexpr (sizeof whole <= most_argument_bytes) {
    return submit(config.stream, graphs::kernel, [=](sycl::handler &handler) {
      add_kernel<Layout, Unit>(handler, range, local_bytes, call, detail::for_capture(stored)...);
    });
  } else {
    // A buffer that is made from iterators has its own copy, and lasts while a graph or a kernel needs it.
    using Copy = argument<std::remove_const_t<decltype(whole)>, false>;
    const Copy copy(whole);
    sycl::buffer<Copy> buffer(&copy, &copy + 1);
    return submit(config.stream, graphs::kernel, [=](sycl::handler &handler) mutable {
      const sycl::accessor source(buffer, handler, sycl::read_only);
      add_kernel<Layout, Unit>(handler, range, local_bytes, [=] { const_cast<Copy &>(source[0]).get()(); });
    });
  }
}

// By reference: where DPC++ allows function pointers, it refuses the address of a function that is not marked for that.
template <auto &Kernel, class... Arguments>
XLATE_DEVICE void call_directly(Arguments &...arguments) {
  Kernel(arguments...);
}
template <auto Kernel>
struct direct_call {
  template <class... Arguments>
  XLATE_DEVICE void operator()(Arguments &...arguments) const {
    detail::call_directly<*Kernel>(arguments...);
  }
};

template <layout Layout, uint64_t Unit, class Call, class... Parameters>
struct typed_launch {
  launch_config config;
  Call call;
  void operator()(std::decay_t<Parameters>... arguments) const {
    submit_kernel<Layout, Unit>(config, call, argument<std::decay_t<Parameters>>{arguments}...);
  }
};

template <layout Layout, uint64_t Unit, class Call, class... Parameters>
typed_launch<Layout, Unit, Call, Parameters...> with_parameters(const launch_config &config, Call call,
                                                                void (*)(Parameters...)) {
  return {config, call};
}

}  // namespace detail

template <auto Kernel, layout Layout = any_sub_groups, uint64_t Unit = vendor::unit>
auto launch(dim3 groups, dim3 group_size, size_t local_bytes = 0, stream_t stream = default_stream) {
  return detail::with_parameters<Layout, Unit>({groups, group_size, local_bytes, stream}, detail::direct_call<Kernel>(),
                                               Kernel);
}

}  // namespace xlate

#endif  // XLATE_SYCL_LAUNCH_H
