// CUDA's overload of sincos for float.
#ifndef XLATE_HIP_SINCOS_H
#define XLATE_HIP_SINCOS_H

#ifdef __HIP__
#include <hip/hip_runtime.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

template <class T, xlate::require<std::is_same<T, float>::value> = 0>
XLATE_ANYWHERE void sincos(typename xlate::identity<T>::type x, T *sine, T *cosine) {
  sincosf(x, sine, cosine);
}
#endif

#endif  // XLATE_HIP_SINCOS_H
