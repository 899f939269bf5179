// How a call of Thrust's becomes one of oneDPL's: where it runs, and what its arguments turn into.
#ifndef XLATE_SYCL_LIBRARIES_DISPATCH_H
#define XLATE_SYCL_LIBRARIES_DISPATCH_H

#include "iterators.h"

namespace xlate::dpl {

struct host_policy {};
struct device_policy {
  stream_t stream = default_stream;
  device_policy on(stream_t chosen) const { return {chosen}; }
  // oneDPL finds its own scratch memory, so an allocator for that is not asked.
  template <class Allocator>
  device_policy operator()(Allocator &&) const {
    return *this;
  }
};
constexpr host_policy host, seq;
constexpr device_policy device;

namespace cuda {
constexpr device_policy par, par_nosync;
}

namespace detail {

// Where an argument can be used. Iterators that compute their values run anywhere.
enum side { anywhere, on_host, on_device };

template <class T, class = void>
constexpr bool is_iterator = false;
template <class T>
constexpr bool is_iterator<T, std::void_t<typename std::iterator_traits<T>::iterator_category>> =
    !std::is_function_v<std::remove_pointer_t<T>>;

struct has_call {
  void operator()();
};
template <class T>
struct call_probe : T, has_call {};
// The name is ambiguous in the probe if T has it too, whether as a template or not.
template <class T, class = void>
struct is_callable : std::true_type {};
template <class T>
struct is_callable<T, std::void_t<decltype(&call_probe<T>::operator())>> : std::false_type {};

// oneDPL has faster ways for the operations that it knows.
template <class T>
constexpr bool is_known = false;
template <class T>
constexpr bool is_known<plus<T>> = true;
template <class T>
constexpr bool is_known<less<T>> = true;
template <class T>
constexpr bool is_known<greater<T>> = true;

template <class T>
struct argument {
  static constexpr side where = is_iterator<T> ? on_host : anywhere;
  static auto lower(const T &given) {
    if constexpr (std::conjunction_v<std::is_class<T>, std::negation<std::is_final<T>>, is_callable<T>> && !is_known<T>)
      return callable<T>(given);
    else
      return given;
  }
};

template <class T>
auto lower(const T &given) {
  return argument<T>::lower(given);
}
// There a function object is called in order, and may keep state from one call to the next.
template <class T>
auto lower_for_host(const T &given) {
  if constexpr (std::is_same_v<decltype(lower(given)), callable<T>>)
    return given;
  else
    return lower(given);
}
template <class... Arguments>
constexpr side side_of = std::max({anywhere, argument<Arguments>::where...});

template <class T>
struct computed {
  static constexpr side where = anywhere;
  static T lower(const T &given) { return given; }
};
template <class T>
struct argument<counting_iterator<T>> : computed<counting_iterator<T>> {};
template <>
struct argument<discard_iterator<>> : computed<discard_iterator<>> {};
template <class T>
struct argument<constant_iterator<T>> : computed<typename constant_iterator<T>::Base> {};
template <class T>
struct argument<device_reference<T>> : computed<std::remove_const_t<T>> {};

template <class T>
struct argument<device_ptr<T>> {
  static constexpr side where = on_device;
  static T *lower(device_ptr<T> given) { return given.get(); }
};
template <class Base>
struct argument<reverse_iterator<Base>> {
  static constexpr side where = side_of<Base>;
  static auto lower(const reverse_iterator<Base> &given) {
    return std::make_reverse_iterator(detail::lower(given.base()));
  }
};
template <class Base, class F>
struct argument<oneapi::dpl::transform_iterator<Base, F>> {
  static constexpr side where = side_of<Base>;
  static auto lower(const oneapi::dpl::transform_iterator<Base, F> &given) {
    return oneapi::dpl::make_transform_iterator(detail::lower(given.base()), given.functor());
  }
};
template <class Values, class Indices>
struct argument<permutation_iterator<Values, Indices>> {
  static constexpr side where = side_of<Values, Indices>;
  static auto lower(const permutation_iterator<Values, Indices> &given) {
    const permutation_iterator<Values, Indices> start(given.base(), given.map());
    return oneapi::dpl::make_permutation_iterator(detail::lower(given.base()),
                                                  detail::lower(given.map()) + (given - start));
  }
};
template <class... Iterators>
struct argument<oneapi::dpl::zip_iterator<Iterators...>> {
  static constexpr side where = side_of<Iterators...>;
  static auto lower(const oneapi::dpl::zip_iterator<Iterators...> &given) {
    const auto zip = [](auto... each) { return oneapi::dpl::make_zip_iterator(detail::lower(each)...); };
    return std::apply(zip, tuple<Iterators...>(given.base()));
  }
};

// What an algorithm returns: a value, or a place in its first range, in its last, in its last two, or in both.
enum result { value, in_first, in_last, in_last_two, in_keys_and_values };

template <size_t Skip, class... Arguments>
constexpr size_t last_iterator() {
  const bool flags[] = {is_iterator<Arguments>...};
  size_t place = sizeof...(Arguments);
  for (size_t left = Skip + 1; left;) left -= flags[--place];
  return place;
}

template <class Given, class Lowered>
auto raise(const Given &given, const Lowered &found) {
  if constexpr (is_iterator<Lowered>)
    return given + (found - lower(given));
  else
    return std::pair(raise(given, found.first), raise(given, found.second));
}

template <result Result, class Call, class... Arguments>
auto finish(Call call, const Arguments &...arguments) {
  const tuple<const Arguments &...> given(arguments...);
  if constexpr (Result == value) {
    return call();
  } else if constexpr (Result == in_first) {
    return raise(std::get<0>(given), call());
  } else if constexpr (Result == in_last) {
    return raise(std::get<last_iterator<0, Arguments...>()>(given), call());
  } else {
    const auto found = call();
    return std::pair(raise(std::get<Result == in_last_two ? last_iterator<1, Arguments...>() : 0>(given), found.first),
                     raise(std::get<last_iterator<0, Arguments...>()>(given), found.second));
  }
}

template <result Result, class Algorithm, class First, class... Rest>
auto run(Algorithm algorithm, const First &first, const Rest &...rest) {
  if constexpr (std::is_same_v<First, host_policy>) {
    return finish<Result>([&] { return algorithm(oneapi::dpl::execution::seq, lower_for_host(rest)...); }, rest...);
  } else if constexpr (std::is_same_v<First, device_policy>) {
    return xlate::detail::in_stream(first.stream, [&](sycl::queue &queue) {
      return finish<Result>(
          [&] { return algorithm(oneapi::dpl::execution::make_device_policy(queue), lower(rest)...); }, rest...);
    });
  } else {
    using Policy = std::conditional_t<side_of<First, Rest...> == on_host, host_policy, device_policy>;
    return run<Result>(algorithm, Policy(), first, rest...);
  }
}

}  // namespace detail
}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_DISPATCH_H
