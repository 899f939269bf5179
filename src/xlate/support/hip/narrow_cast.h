// static_cast, and also between half and bfloat16, which HIP's types do not allow.
#ifndef XLATE_HIP_NARROW_CAST_H
#define XLATE_HIP_NARROW_CAST_H

#if defined(__HIPCC__) || defined(__CUDACC__)
#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include "../common/cuda_dialect.h"
#include "../common/base.h"

namespace xlate {

template <class T>
using is_narrow =
    std::integral_constant<bool, std::is_same<T, __half>::value || std::is_same<T, __hip_bfloat16>::value>;
template <class To, class From>
using both_narrow =
    std::integral_constant<bool, is_narrow<To>::value && is_narrow<typename std::decay<From>::type>::value>;

}  // namespace xlate

template <class To, class From, xlate::require<xlate::both_narrow<To, From>::value> = 0>
XLATE_ANYWHERE To xlate_cast(From &&value) {
  return To(float(value));
}
template <class To, class From, xlate::require<!xlate::both_narrow<To, From>::value> = 0>
__host__ __device__ constexpr To xlate_cast(From &&value) {
  return static_cast<To>(static_cast<From &&>(value));
}
#endif

#endif  // XLATE_HIP_NARROW_CAST_H
