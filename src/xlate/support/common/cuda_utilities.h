// libcu++'s function objects and integer helpers. The includer defines XLATE_LIBCU, the namespace.
#ifndef XLATE_COMMON_CUDA_UTILITIES_H
#define XLATE_COMMON_CUDA_UTILITIES_H

#include <functional>

#include "base.h"

namespace XLATE_LIBCU {

#define XLATE_EXTREMUM(name, takes_b)                                                                           \
  template <class T = void>                                                                                     \
  struct name {                                                                                                 \
    template <class A, class B>                                                                                 \
    XLATE_ANYWHERE constexpr typename ::std::common_type<A, B>::type operator()(const A &a, const B &b) const { \
      return takes_b ? b : a;                                                                                   \
    }                                                                                                           \
  };
XLATE_EXTREMUM(maximum, a < b)
XLATE_EXTREMUM(minimum, b < a)

// Only nvcc needs to be told what a lambda returns.
template <class Result, class Function>
XLATE_ANYWHERE Function proclaim_return_type(Function function) {
  return function;
}

template <class A, class B>
XLATE_ANYWHERE constexpr typename ::std::common_type<A, B>::type ceil_div(A a, B b) {
  return a / b + (a % b != 0);
}
template <class A, class B>
XLATE_ANYWHERE constexpr typename ::std::common_type<A, B>::type round_up(A a, B b) {
  return ceil_div(a, b) * b;
}
template <class A, class B>
XLATE_ANYWHERE constexpr typename ::std::common_type<A, B>::type round_down(A a, B b) {
  return a / b * b;
}

}  // namespace XLATE_LIBCU

#endif  // XLATE_COMMON_CUDA_UTILITIES_H
