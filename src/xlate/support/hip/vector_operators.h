// HIP's vector types come with element-wise operators. These macros let a program's own operators, which may
// mean something else (complex multiplication, say), be the ones that are called.
#ifndef XLATE_HIP_VECTOR_OPERATORS_H
#define XLATE_HIP_VECTOR_OPERATORS_H

#include "preferred.h"

#if defined(__cplusplus) && \
    (defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIPCC__) || defined(__CUDACC__))
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

// `V{x}` as CUDA reads it: a scalar sets the first element and zeroes the rest.
template <class V, class T, xlate::require<std::is_arithmetic<T>::value> = 0>
XLATE_ANYWHERE V xlate_vector_from(T first) {
  V vector = V();
  vector.x = first;
  return vector;
}
template <class V>
XLATE_ANYWHERE V xlate_vector_from(typename xlate::identity<V>::type vector) {
  return vector;
}

// HIP's operators take a scalar of any type, so they would win whenever the program's needs a conversion.
#define XLATE_OTHER_SCALAR(T) \
  template <class S, xlate::require<std::is_arithmetic<S>::value && !std::is_same<S, T>::value> = 0>
#define XLATE_ANY_SCALAR_RIGHT(V, op, T)                                                                               \
  XLATE_OTHER_SCALAR(T) XLATE_ANYWHERE auto XLATE_PREFERRED operator op(V vector, S scalar)->decltype(vector op T()) { \
    return vector op static_cast<T>(scalar);                                                                           \
  }
#define XLATE_ANY_SCALAR_LEFT(T, op, V)                                                                                \
  XLATE_OTHER_SCALAR(T) XLATE_ANYWHERE auto XLATE_PREFERRED operator op(S scalar, V vector)->decltype(T() op vector) { \
    return static_cast<T>(scalar) op vector;                                                                           \
  }
#define XLATE_ANY_SCALAR_ASSIGN(V, op, T)                                                    \
  XLATE_OTHER_SCALAR(T) XLATE_ANYWHERE V &XLATE_PREFERRED operator op(V &vector, S scalar) { \
    return vector op static_cast<T>(scalar), vector;                                         \
  }
#else
#define XLATE_ANY_SCALAR_RIGHT(V, op, T)
#define XLATE_ANY_SCALAR_LEFT(T, op, V)
#define XLATE_ANY_SCALAR_ASSIGN(V, op, T)
#endif

#endif  // XLATE_HIP_VECTOR_OPERATORS_H
