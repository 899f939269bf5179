// libcu++'s function objects for the larger and the smaller of two values.
#ifndef XLATE_HIP_FUNCTIONAL_H
#define XLATE_HIP_FUNCTIONAL_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <functional>

#define XLATE_EXTREMUM(name, takes_b)                                                                              \
  template <class T = void>                                                                                        \
  struct name {                                                                                                    \
    template <class A, class B>                                                                                    \
    __host__ __device__ constexpr typename std::common_type<A, B>::type operator()(const A &a, const B &b) const { \
      return takes_b ? b : a;                                                                                      \
    }                                                                                                              \
  };
XLATE_EXTREMUM(xlate_maximum, a < b)
XLATE_EXTREMUM(xlate_minimum, b < a)
#endif

#endif  // XLATE_HIP_FUNCTIONAL_H
