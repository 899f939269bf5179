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

}  // namespace xlate

// A NaN loses to a number. The parentheses keep a macro of the same name from expanding.
template <class A, class B, class T = xlate::arithmetic<A, B>>
XLATE_ON_HOST XLATE_ON_DEVICE XLATE_PREFERRED constexpr T(min)(A a, B b) {
  return T(b) < T(a) || a != a ? T(b) : T(a);
}
template <class A, class B, class T = xlate::arithmetic<A, B>>
XLATE_ON_HOST XLATE_ON_DEVICE XLATE_PREFERRED constexpr T(max)(A a, B b) {
  return T(b) > T(a) || a != a ? T(b) : T(a);
}

XLATE_ANYWHERE unsigned(umin)(unsigned a, unsigned b) { return a < b ? a : b; }
XLATE_ANYWHERE unsigned(umax)(unsigned a, unsigned b) { return a > b ? a : b; }
XLATE_ANYWHERE long long(llmin)(long long a, long long b) { return a < b ? a : b; }
XLATE_ANYWHERE long long(llmax)(long long a, long long b) { return a > b ? a : b; }
XLATE_ANYWHERE unsigned long long(ullmin)(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
XLATE_ANYWHERE unsigned long long(ullmax)(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

#endif

#endif  // XLATE_COMMON_MINMAX_H
