// The half-precision functions that HIP lacks. The templates take bfloat16 too.
#ifndef XLATE_HIP_HALF_H
#define XLATE_HIP_HALF_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>

#include "../common/cuda_dialect.h"
#include "../common/narrow.h"

XLATE_ANYWHERE __half xlate_double2half(double x) {
  return xlate::bits_as<__half>(xlate::rounding::narrow<5>(x, xlate::rounding::rn));
}

template <class T>
XLATE_DEVICE T xlate_htanh(T x) {
  return T(tanhf(float(x)));
}
template <class Pair>
XLATE_DEVICE Pair xlate_h2tanh(Pair x) {
  return Pair(xlate_htanh(__low2float(x)), xlate_htanh(__high2float(x)));
}

template <class T>
XLATE_DEVICE T xlate_hfma_relu(T a, T b, T c) {
  return __hmax_nan(__hfma(a, b, c), T(0.0f));
}

XLATE_DEVICE __half2 xlate_hmax2(__half2 a, __half2 b) {
  return __halves2half2(__hmax(__low2half(a), __low2half(b)), __hmax(__high2half(a), __high2half(b)));
}
XLATE_DEVICE __half2 xlate_hmin2(__half2 a, __half2 b) {
  return __halves2half2(__hmin(__low2half(a), __low2half(b)), __hmin(__high2half(a), __high2half(b)));
}
template <class Pair>
XLATE_DEVICE Pair xlate_hmax2(Pair a, Pair b) {
  return __hmax2(a, b);
}
template <class Pair>
XLATE_DEVICE Pair xlate_hmin2(Pair a, Pair b) {
  return __hmin2(a, b);
}
#endif

#endif  // XLATE_HIP_HALF_H
