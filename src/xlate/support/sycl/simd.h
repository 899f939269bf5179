// Intrinsics on the bytes or half-words of a 32-bit word.
#ifndef XLATE_SYCL_SIMD_H
#define XLATE_SYCL_SIMD_H

#include "vectors.h"

#include "../common/simd.h"

#endif  // XLATE_SYCL_SIMD_H
