// nvcc gives host code a `min` and `max` for any two arithmetic types. clang has them for the device alone.
#ifndef XLATE_NVIDIA_CLANG_HOST_H
#define XLATE_NVIDIA_CLANG_HOST_H

#ifdef __CUDA__
#include <type_traits>

template <class A, class B>
using xlate_number =
    typename std::enable_if<std::is_scalar<A>::value && std::is_scalar<B>::value, decltype(A() * B())>::type;

// A NaN loses to a number.
template <class A, class B, class T = xlate_number<A, B>>
__host__ T min(A a, B b) {
  return T(b) < T(a) || a != a ? T(b) : T(a);
}
template <class A, class B, class T = xlate_number<A, B>>
__host__ T max(A a, B b) {
  return T(b) > T(a) || a != a ? T(b) : T(a);
}
#endif

#endif  // XLATE_NVIDIA_CLANG_HOST_H
