// Thrust's pairs, tuples and function objects, which kernels can use too.
#ifndef XLATE_SYCL_LIBRARIES_FUNCTIONAL_H
#define XLATE_SYCL_LIBRARIES_FUNCTIONAL_H

#include <algorithm>
#include <functional>
#include <iterator>
#include <tuple>
#include <utility>

#include "placeholders.h"

namespace xlate::dpl {

using std::advance, std::distance, std::iterator_traits, std::max, std::min, std::next, std::prev, std::swap;
using std::bit_and, std::bit_or, std::bit_xor, std::logical_and, std::logical_not, std::logical_or, std::not_fn;
using std::divides, std::minus, std::modulus, std::multiplies, std::negate, std::plus;
using std::equal_to, std::greater, std::greater_equal, std::less, std::less_equal, std::not_equal_to;
using std::get, std::make_pair, std::make_tuple, std::pair, std::tie, std::tuple, std::tuple_element, std::tuple_size;

template <class Argument, class Result>
struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};
template <class First, class Second, class Result>
struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

#define XLATE_CHOICE(name, second_wins)                                                               \
  template <class T = void>                                                                           \
  struct name {                                                                                       \
    template <class A, class B>                                                                       \
    constexpr auto operator()(const A &first, const B &second) const {                                \
      using Value = std::conditional_t<std::is_void_v<T>, std::common_type<A, B>, std::remove_cv<T>>; \
      const typename Value::type a = first, b = second;                                               \
      return second_wins ? b : a;                                                                     \
    }                                                                                                 \
  };
XLATE_CHOICE(maximum, a < b)
XLATE_CHOICE(minimum, b < a)

template <class T>
struct identity {
  constexpr T operator()(const T &x) const { return x; }
};
template <class T>
struct square {
  constexpr T operator()(const T &x) const { return x * x; }
};

}  // namespace xlate::dpl

#endif  // XLATE_SYCL_LIBRARIES_FUNCTIONAL_H
