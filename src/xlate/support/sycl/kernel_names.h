// Launches of a kernel that its name alone does not settle: one that is overloaded, has default arguments or has
// template arguments to deduce, or that a macro is given:
//
//   xlate::launch(XLATE_KERNEL(reverse), groups, group_size)(data, 7);
#ifndef XLATE_SYCL_KERNEL_NAMES_H
#define XLATE_SYCL_KERNEL_NAMES_H

#include "kernel_pointers.h"

// The first lambda calls the kernel, and the second shows it to a function object.
#define XLATE_KERNEL(...)                                                                                              \
  xlate::detail::name_kernel(                                                                                          \
      [=](auto &...xlate_arguments) -> decltype(__VA_ARGS__(xlate_arguments...)) { __VA_ARGS__(xlate_arguments...); }, \
      [&](auto xlate_look) -> decltype(xlate_look(__VA_ARGS__)) { return xlate_look(__VA_ARGS__); })

// The address of such a kernel, for a pointer whose type picks the function.
#define XLATE_KERNEL_POINTER(layout, ...) \
  xlate::detail::name_pointer<layout>(    \
      [](auto xlate_type) { return xlate::kernel_pointer<static_cast<decltype(xlate_type)>(__VA_ARGS__), layout>(); })

namespace xlate {
namespace types {

template <class Pick>
struct pointer_name {
  Pick pick;
  template <class... Parameters>
  using pointer = void (*)(Parameters...);
  template <class... Parameters>
  operator pointer<Parameters...>() const {
    return pick(pointer<Parameters...>());
  }
};

}  // namespace types

namespace detail {

template <class Call, class Show>
struct kernel_name {
  Call call;
  Show show;
};
template <class Call, class Show>
kernel_name<Call, Show> name_kernel(Call call, Show show) {
  return {call, show};
}

template <layout, class Pick>
pointer_name<Pick> name_pointer(Pick pick) {
  return {pick};
}

struct as_object {
  template <class T, require<!std::is_function_v<std::remove_reference_t<T>>> = 0>
  void operator()(T &&) const {}
};
struct as_pointer {
  template <class... Parameters>
  auto operator()(void (*pointer)(Parameters...)) const {
    return pointer;
  }
};

// An object that a number or pointer parameter takes through its conversion operator is converted on the host.
template <class T>
struct only_as {
  operator T &() const;
};
template <class T, class = void>
struct scalar_of {
  using type = T;
};
template <class T>
struct scalar_of<T, std::enable_if_t<std::is_class_v<T> && std::is_scalar_v<decltype(+std::declval<T &>())>>> {
  using type = decltype(+std::declval<T &>());
};

// Only a parameter of type T takes this, or one whose type is deduced from it.
template <class T>
struct exactly {
  template <class U, require<std::is_same_v<U, T>> = 0>
  operator U() const;
};

template <class T>
constexpr bool is_double = std::is_same_v<std::remove_cv_t<T>, double>;

template <class Call, class... Arguments>
struct passing {
  template <size_t Place, class Instead, size_t... Other>
  static constexpr bool accepts(std::index_sequence<Other...>) {
    return std::is_invocable_v<Call, std::conditional_t<Place == Other, Instead, Arguments> &...>;
  }
  template <size_t Place, class T>
  static constexpr bool converts() {
    using Scalar = typename scalar_of<T>::type;
    constexpr std::index_sequence_for<Arguments...> all;
    if constexpr (std::is_same_v<Scalar, T>)
      return false;
    else
      return accepts<Place, Scalar>(all) && !accepts<Place, only_as<T>>(all);
  }

  // So is a double that a float or integer parameter takes, since the device may have no fp64.
  static constexpr bool needs_double() {
    return ((std::is_pointer_v<Arguments> && is_double<std::remove_pointer_t<Arguments>>) || ...) ||
           std::is_invocable_v<Call, std::conditional_t<is_double<Arguments>, exactly<double>, Arguments> &...>;
  }
  template <size_t Place, class First, class... Rest>
  static constexpr auto first_taken() {
    if constexpr (sizeof...(Rest) == 0)
      return First();
    else if constexpr (accepts<Place, exactly<First>>(std::index_sequence_for<Arguments...>()))
      return First();
    else
      return first_taken<Place, Rest...>();
  }

  template <size_t Place, class T>
  static constexpr auto passed_as() {
    if constexpr (!is_double<T>)
      return identity<std::conditional_t<converts<Place, T>(), typename scalar_of<T>::type, T>>();
    else if constexpr (needs_double())
      return identity<T>();
    else
      return identity<decltype(first_taken<Place, double, float, int, unsigned, long, unsigned long, long long,
                                           unsigned long long, double>())>();
  }
  template <size_t Place, class T>
  using type = typename decltype(passed_as<Place, T>())::type;
};

template <class T, class Given>
argument<T> stored_as(Given &given) {
  if constexpr (is_double<Given>)
    return {T(given)};
  else
    return argument<T>{given};
}

template <layout Layout, uint64_t Unit, class Call>
struct deduced_launch {
  launch_config config;
  Call call;

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    pass(std::index_sequence_for<Arguments...>(), arguments...);
  }
  template <size_t... Place, class... Arguments>
  void pass(std::index_sequence<Place...>, Arguments &...arguments) const {
    submit_kernel<Layout, Unit>(
        config, call, stored_as<typename passing<Call, Arguments...>::template type<Place, Arguments>>(arguments)...);
  }
};

// For one function: its parameter types apply, unless the launch leaves some to their defaults.
template <layout Layout, uint64_t Unit, class Call, class... Parameters>
struct flexible_launch : typed_launch<Layout, Unit, Call, Parameters...> {
  using typed_launch<Layout, Unit, Call, Parameters...>::operator();
  template <class... Arguments, require<sizeof...(Arguments) != sizeof...(Parameters)> = 0>
  void operator()(Arguments... arguments) const {
    deduced_launch<Layout, Unit, Call>{this->config, this->call}(arguments...);
  }
};
template <layout Layout, uint64_t Unit, class Call, class... Parameters>
flexible_launch<Layout, Unit, Call, Parameters...> flexibly(typed_launch<Layout, Unit, Call, Parameters...> typed) {
  return {typed};
}

}  // namespace detail

template <layout Layout = any_sub_groups, uint64_t Unit = vendor::unit, class Call, class Show>
auto launch(detail::kernel_name<Call, Show> kernel, dim3 groups, dim3 group_size, size_t local_bytes = 0,
            stream_t stream = default_stream) {
  const launch_config config(groups, group_size, local_bytes, stream);
  if constexpr (!std::is_invocable_v<Show, detail::as_pointer>)
    return detail::deduced_launch<Layout, Unit, Call>{config, kernel.call};
  else if constexpr (!std::is_invocable_v<Show, detail::as_object>)
    return detail::flexibly(
        detail::with_parameters<Layout, Unit>(config, kernel.call, decltype(kernel.show(detail::as_pointer()))()));
  else
    return launch(kernel.show(detail::as_pointer()), groups, group_size, local_bytes, stream);
}

}  // namespace xlate

#endif  // XLATE_SYCL_KERNEL_NAMES_H
