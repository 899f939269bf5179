// CUDA's `min` and `max` take any two arithmetic types, on the host too. HIP's convert unequal types to double on the
// device, and everything to int on the host.
#ifndef XLATE_COMMON_MINMAX_H
#define XLATE_COMMON_MINMAX_H

#include "base.h"

#ifndef XLATE_NVCC
#ifndef XLATE_PREFERRED
#define XLATE_PREFERRED
#endif

namespace xlate {

template <class A, class B>
using arithmetic = typename std::enable_if<(std::is_arithmetic<A>::value || std::is_enum<A>::value) &&
                                               (std::is_arithmetic<B>::value || std::is_enum<B>::value),
                                           decltype(A() + B())>::type;

// A NaN loses to a number. GPUs have one instruction for that.
template <class T>
XLATE_ON_HOST XLATE_ON_DEVICE constexpr T smaller_of(T a, T b) {
  return b < a || a != a ? b : a;
}
template <class T>
XLATE_ON_HOST XLATE_ON_DEVICE constexpr T larger_of(T a, T b) {
  return b > a || a != a ? b : a;
}
#ifdef XLATE_FOR_GPU
XLATE_ANYWHERE constexpr float smaller_of(float a, float b) { return __builtin_fminf(a, b); }
XLATE_ANYWHERE constexpr double smaller_of(double a, double b) { return __builtin_fmin(a, b); }
XLATE_ANYWHERE constexpr float larger_of(float a, float b) { return __builtin_fmaxf(a, b); }
XLATE_ANYWHERE constexpr double larger_of(double a, double b) { return __builtin_fmax(a, b); }
#endif

}  // namespace xlate

// The parentheses keep a macro of the same name from expanding.
template <class A, class B, class T = xlate::arithmetic<A, B>>
XLATE_ON_HOST XLATE_ON_DEVICE XLATE_PREFERRED constexpr T(min)(A a, B b) {
  return xlate::smaller_of(T(a), T(b));
}
template <class A, class B, class T = xlate::arithmetic<A, B>>
XLATE_ON_HOST XLATE_ON_DEVICE XLATE_PREFERRED constexpr T(max)(A a, B b) {
  return xlate::larger_of(T(a), T(b));
}

XLATE_ANYWHERE unsigned(umin)(unsigned a, unsigned b) { return a < b ? a : b; }
XLATE_ANYWHERE unsigned(umax)(unsigned a, unsigned b) { return a > b ? a : b; }
XLATE_ANYWHERE long long(llmin)(long long a, long long b) { return a < b ? a : b; }
XLATE_ANYWHERE long long(llmax)(long long a, long long b) { return a > b ? a : b; }
XLATE_ANYWHERE unsigned long long(ullmin)(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
XLATE_ANYWHERE unsigned long long(ullmax)(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

#endif

#endif  // XLATE_COMMON_MINMAX_H
